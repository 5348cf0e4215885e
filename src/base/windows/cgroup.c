/* Windows has job objects in place of control groups. */
#include "base/cgroup.h"

#include <limits.h>

#include "base/windows/win32.h"

unsigned pb_cpu_quota(const char *root) {
    (void)root;
    return UINT_MAX;
}

uint64_t pb_memory_quota(const char *root) {
    (void)root;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job;
    bool limited = QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job,
                                             sizeof job, NULL) &&
                   job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY;
    return limited ? job.JobMemoryLimit : UINT64_MAX;
}
