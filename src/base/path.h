/* The parts of a path. */
#ifndef PB_BASE_PATH_H
#define PB_BASE_PATH_H

#include <string.h>

/* What follows the last folder; empty if the path ends with a separator. */
static inline const char *pb_last_name(const char *path) {
#ifdef _WIN32
    static const char separators[] = "/\\:";
#else
    static const char separators[] = "/";
#endif
    const char *name = path + strlen(path);
    while (name > path && !strchr(separators, name[-1]))
        name--;
    return name;
}

#endif
