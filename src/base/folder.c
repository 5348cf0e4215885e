/* Lists folders and identifies files. */
#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"

pb_file_id pb_identify_file(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return (pb_file_id){PB_FILE_MISSING, 0, 0, 0};
    pb_file_kind kind = S_ISREG(facts.st_mode)   ? PB_FILE_REGULAR
                        : S_ISDIR(facts.st_mode) ? PB_FILE_FOLDER
                                                 : PB_FILE_OTHER;
    return (pb_file_id){kind, (uint64_t)facts.st_dev, (uint64_t)facts.st_ino,
                        (uint64_t)facts.st_size};
}

pb_status pb_make_folder(const char *path, pb_error *error) {
    int failure = mkdir(path, 0777) == 0 ? 0 : errno;
    return pb_identify_file(path).kind == PB_FILE_FOLDER
               ? PB_OK
               : pb_fail_errno(error, failure == EEXIST ? ENOTDIR : failure, path,
                               "make the folder");
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* alphasort would follow the locale. */
static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

pb_status pb_list_folder(const char *path, pb_entry_fn visit, void *context, pb_error *error) {
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, compare_names);
    if (count < 0)
        return pb_fail_errno(error, errno, path, "list the folder");
    pb_status status = PB_OK;
    for (int i = 0; i < count; i++) {
        if (status == PB_OK)
            status = visit(entries[i]->d_name, context);
        free(entries[i]);
    }
    free(entries);
    return status;
}
