/* Affinity masks and control groups' CPU quotas, on Linux. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for affinity */
#include "base/cpus.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void pb_get_affinity(pb_cpu_set *set) {
    *set = (pb_cpu_set){0};
    if (sched_getaffinity(0, sizeof *set, (cpu_set_t *)set) == 0)
        return;
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    for (long cpu = 0; cpu == 0 || cpu < online; cpu++)
        pb_cpu_set_add(set, (unsigned)cpu);
}

void pb_set_affinity(const pb_cpu_set *set) {
    sched_setaffinity(0, sizeof *set, (const cpu_set_t *)set);
}

unsigned pb_current_cpu(void) {
    int cpu = sched_getcpu();
    return cpu >= 0 && cpu < PB_MAX_CPUS ? (unsigned)cpu : 0;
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

static unsigned quota_of_group(const char *folder, bool version_2) {
    long long share[2]; /* the time allowed, and the period that it is allowed in */
    if (version_2) {
        read_numbers(folder, "cpu.max", share, 2);
    } else {
        read_numbers(folder, "cpu.cfs_quota_us", &share[0], 1);
        read_numbers(folder, "cpu.cfs_period_us", &share[1], 1);
    }
    if (share[0] <= 0 || share[1] <= 0)
        return UINT_MAX;
    long long cpus = (share[0] - 1) / share[1] + 1;
    return cpus < UINT_MAX ? (unsigned)cpus : UINT_MAX;
}

/* A parent's quota binds its children. Climbing also finds the quota of a container that has its
 * own group mounted at the top, where the path in the host's terms does not exist. */
static unsigned quota_along(const char *root, char *group, bool version_2) {
    unsigned least = UINT_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        int length = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root,
                              version_2 ? "" : "/cpu", group);
        if ((size_t)length >= sizeof folder)
            continue;
        unsigned quota = quota_of_group(folder, version_2);
        least = quota < least ? quota : least;
    }
    return least;
}

static bool lists_cpu(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

unsigned pb_cpu_quota(const char *root) {
    unsigned least = UINT_MAX;
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return least;
    char line[PATH_MAX]; /* ID:CONTROLLERS:PATH, with no controllers in version 2 */
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (!rest)
            continue;
        bool version_2 = !*controllers;
        if (!version_2 && !lists_cpu(controllers))
            continue;
        unsigned quota = quota_along(root, rest, version_2);
        least = quota < least ? quota : least;
    }
    fclose(groups);
    return least;
}
