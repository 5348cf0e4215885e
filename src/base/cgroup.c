/* Reads the limits of Linux's control groups. */
#include "base/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The limit that a group's own folder sets; UINT64_MAX for none. */
typedef uint64_t (*limit_fn)(const char *folder, bool version_2);

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s/%s", folder, name) >= sizeof path)
        return NULL;
    return fopen(path, "re");
}

/* Reads up to `count` numbers. Those that are missing, or words such as "max", give 0. */
static void read_numbers(const char *folder, const char *name, long long *numbers, size_t count) {
    char line[64] = "";
    FILE *file = open_in(folder, name);
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    char *next = line;
    for (size_t i = 0; i < count; i++)
        numbers[i] = strtoll(next, &next, 10);
}

static uint64_t cpus_of_group(const char *folder, bool version_2) {
    long long share[2]; /* the time allowed, and the period that it is allowed in */
    if (version_2) {
        read_numbers(folder, "cpu.max", share, 2);
    } else {
        read_numbers(folder, "cpu.cfs_quota_us", &share[0], 1);
        read_numbers(folder, "cpu.cfs_period_us", &share[1], 1);
    }
    if (share[0] <= 0 || share[1] <= 0)
        return UINT64_MAX;
    return (uint64_t)((share[0] - 1) / share[1] + 1);
}

/* Version 1 writes "none" as a number near 2^63. */
static uint64_t bytes_in(const char *folder, const char *name) {
    long long bytes;
    read_numbers(folder, name, &bytes, 1);
    return bytes > 0 && bytes < 1LL << 62 ? (uint64_t)bytes : UINT64_MAX;
}

/* Past memory.high a process is not killed, but it is slowed to a crawl. */
static uint64_t memory_of_group(const char *folder, bool version_2) {
    return version_2 ? smaller(bytes_in(folder, "memory.max"), bytes_in(folder, "memory.high"))
                     : bytes_in(folder, "memory.limit_in_bytes");
}

/* A parent's limit binds its children. Climbing also finds the limit of a container that has its
 * own group mounted at the top, where the path in the host's terms does not exist.
 * `controller` is "" for version 2. */
static uint64_t limit_along(const char *root, const char *controller, char *group,
                            limit_fn limit_of) {
    uint64_t least = UINT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        int length =
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controller, group);
        if ((size_t)length < sizeof folder)
            least = smaller(least, limit_of(folder, !*controller));
    }
    return least;
}

static bool lists(char *controllers, const char *controller) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, controller) == 0)
            return true;
    return false;
}

static uint64_t tightest_limit(const char *root, const char *controller, limit_fn limit_of) {
    uint64_t least = UINT64_MAX;
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return least;
    char line[PATH_MAX]; /* ID:CONTROLLERS:PATH, with no controllers in version 2 */
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && !*controllers)
            least = smaller(least, limit_along(root, "", rest, limit_of));
        else if (rest && lists(controllers, controller))
            least = smaller(least, limit_along(root, controller, rest, limit_of));
    }
    fclose(groups);
    return least;
}

unsigned pb_cpu_quota(const char *root) {
    return (unsigned)smaller(tightest_limit(root, "cpu", cpus_of_group), UINT_MAX);
}

uint64_t pb_memory_quota(const char *root) {
    return tightest_limit(root, "memory", memory_of_group);
}
