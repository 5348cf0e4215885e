#include <criterion/criterion.h>
#include <limits.h>
#include <sys/stat.h>

#include "base/cgroup.h"
#include "support/scratch_dir.h"

static scratch_dir *root;

static void create_root(void) {
    static const char *const folders[] = {"proc",
                                          "proc/self",
                                          "sys",
                                          "sys/fs",
                                          "sys/fs/cgroup",
                                          "sys/fs/cgroup/cpu",
                                          "sys/fs/cgroup/memory",
                                          "sys/fs/cgroup/memory/slurm",
                                          "sys/fs/cgroup/memory/slurm/job_7",
                                          "sys/fs/cgroup/pod",
                                          "sys/fs/cgroup/pod/a:b"};
    root = scratch_dir_create();
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        cr_assert_eq(mkdir(scratch_dir_path(root, folders[i]), 0700), 0);
}

static void remove_root(void) {
    scratch_dir_remove(root);
}

TestSuite(cgroup, .init = create_root, .fini = remove_root);

static unsigned quota_with(const char *file, const char *text) {
    scratch_dir_write_text(root, file, text);
    return pb_cpu_quota(scratch_dir_path(root, "."));
}

Test(cgroup, the_tightest_version_2_quota_on_the_path_counts) {
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/a:b/cpu.max", "max 100000\n"), UINT_MAX);
    cr_assert_eq(quota_with("proc/self/cgroup", "nonsense\n0::/pod/a:b\n"), UINT_MAX);
    cr_assert_eq(quota_with("sys/fs/cgroup/cpu.max", "800000 100000\n"), 8);
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/cpu.max", "250000 100000\n"), 3);
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/a:b/cpu.max", "400000 100000\n"), 3);
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/a:b/cpu.max", "1000 100000\n"), 1);
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/a:b/cpu.max", "1000 0\n"), 3);
    cr_assert_eq(quota_with("proc/self/cgroup", "0::/\n"), 8);
}

Test(cgroup, a_version_1_quota_is_found_at_the_top_of_a_container) {
    scratch_dir_write_text(root, "proc/self/cgroup", "3:cpuacct,cpu:/docker/1f\n0::/\n");
    scratch_dir_write_text(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    cr_assert_eq(quota_with("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"), UINT_MAX);
    cr_assert_eq(quota_with("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n"), 4);
    cr_assert_eq(quota_with("proc/self/cgroup", "3:cpuset:/\n"), UINT_MAX);
}

static uint64_t memory_with(const char *file, const char *text) {
    scratch_dir_write_text(root, file, text);
    return pb_memory_quota(scratch_dir_path(root, "."));
}

Test(cgroup, the_tightest_version_2_memory_limit_on_the_path_counts) {
    cr_assert_eq(memory_with("proc/self/cgroup", "0::/pod/a:b\n"), UINT64_MAX);
    cr_assert_eq(memory_with("sys/fs/cgroup/pod/a:b/memory.max", "max\n"), UINT64_MAX);
    cr_assert_eq(memory_with("sys/fs/cgroup/memory.max", "8589934592\n"), UINT64_C(8) << 30);
    cr_assert_eq(memory_with("sys/fs/cgroup/pod/memory.max", "268435456\n"), 256 << 20);
    cr_assert_eq(memory_with("sys/fs/cgroup/pod/a:b/memory.max", "536870912\n"), 256 << 20);
    cr_assert_eq(memory_with("sys/fs/cgroup/pod/a:b/memory.high", "134217728\n"), 128 << 20);
    cr_assert_eq(memory_with("proc/self/cgroup", "0::/\n"), UINT64_C(8) << 30);
}

Test(cgroup, a_version_1_job_binds_the_memory_of_its_steps) {
    scratch_dir_write_text(root, "proc/self/cgroup", "4:memory:/slurm/job_7/step_0\n0::/\n");
    cr_assert_eq(memory_with("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"),
                 UINT64_MAX);
    cr_assert_eq(memory_with("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "1048576\n"),
                 1 << 20);
    cr_assert_eq(memory_with("proc/self/cgroup", "4:cpu:/slurm/job_7\n"), UINT64_MAX);
}
