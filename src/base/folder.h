/* Listing folders, and telling when two paths name one file. */
#ifndef PB_BASE_FOLDER_H
#define PB_BASE_FOLDER_H

#include <pathbake/status.h>

typedef enum pb_file_kind {
    PB_FILE_MISSING,
    PB_FILE_REGULAR,
    PB_FILE_FOLDER,
    PB_FILE_OTHER
} pb_file_kind;

typedef struct pb_file_id {
    pb_file_kind kind;
    uint64_t device, number, bytes;
} pb_file_id;

/* Follows symbolic links. A file that can't be reached is missing. */
pb_file_id pb_identify_file(const char *path);

static inline bool pb_same_file(pb_file_id a, pb_file_id b) {
    return a.kind != PB_FILE_MISSING && a.kind == b.kind && a.device == b.device &&
           a.number == b.number;
}

/* Unless it exists. Its parent must. */
pb_status pb_make_folder(const char *path, pb_error *error);

typedef pb_status (*pb_entry_fn)(const char *name, void *context);

/* Calls `visit` on each name that does not start with a dot, in the order of their bytes, until it
 * fails. Otherwise returns PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY, before any call. */
pb_status pb_list_folder(const char *path, pb_entry_fn visit, void *context, pb_error *error);

#endif
