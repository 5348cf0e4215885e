/* Asks the system how much room there is. */
#include "base/free_space.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static uint64_t space_at(const char *path) {
    struct statvfs disk;
    /* Some network file systems report no size at all. */
    if (statvfs(path, &disk) != 0 || disk.f_blocks == 0)
        return UINT64_MAX;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}

uint64_t pb_free_space(const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0)
        return S_ISREG(facts.st_mode) ? space_at(path) : UINT64_MAX;
    char folder[PATH_MAX];
    /* A link to a file that does not exist yet may lead to any disk. */
    if (lstat(path, &facts) == 0 ||
        (size_t)snprintf(folder, sizeof folder, "%s", path) >= sizeof folder)
        return UINT64_MAX;
    return space_at(dirname(folder));
}

uint64_t pb_physical_memory(void) {
    long pages = sysconf(_SC_PHYS_PAGES), size = sysconf(_SC_PAGESIZE);
    return pages > 0 && size > 0 ? (uint64_t)pages * (uint64_t)size : UINT64_MAX;
}

bool pb_address_space_is_limited(void) {
    struct rlimit all, data;
    return getrlimit(RLIMIT_AS, &all) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
           (all.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}
