#include <criterion/criterion.h>
#include <sys/stat.h>

#include "base/cpus.h"
#include "support/scratch_dir.h"

static scratch_dir *root;

static void create_root(void) {
    static const char *const folders[] = {"proc",
                                          "proc/self",
                                          "sys",
                                          "sys/fs",
                                          "sys/fs/cgroup",
                                          "sys/fs/cgroup/cpu",
                                          "sys/fs/cgroup/pod",
                                          "sys/fs/cgroup/pod/a:b"};
    root = scratch_dir_create();
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        cr_assert_eq(mkdir(scratch_dir_path(root, folders[i]), 0700), 0);
}

static void remove_root(void) {
    scratch_dir_remove(root);
}

TestSuite(cpus, .init = create_root, .fini = remove_root);

static unsigned quota_with(const char *file, const char *text) {
    scratch_dir_write_text(root, file, text);
    return pb_cpu_quota(scratch_dir_path(root, "."));
}

Test(cpus, the_tightest_version_2_quota_on_the_path_counts) {
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/a:b/cpu.max", "max 100000\n"), UINT_MAX);
    cr_assert_eq(quota_with("proc/self/cgroup", "nonsense\n0::/pod/a:b\n"), UINT_MAX);
    cr_assert_eq(quota_with("sys/fs/cgroup/cpu.max", "800000 100000\n"), 8);
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/cpu.max", "250000 100000\n"), 3);
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/a:b/cpu.max", "400000 100000\n"), 3);
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/a:b/cpu.max", "1000 100000\n"), 1);
    cr_assert_eq(quota_with("sys/fs/cgroup/pod/a:b/cpu.max", "1000 0\n"), 3);
    cr_assert_eq(quota_with("proc/self/cgroup", "0::/\n"), 8);
}

Test(cpus, a_version_1_quota_is_found_at_the_top_of_a_container) {
    scratch_dir_write_text(root, "proc/self/cgroup", "3:cpuacct,cpu:/docker/1f\n0::/\n");
    scratch_dir_write_text(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    cr_assert_eq(quota_with("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"), UINT_MAX);
    cr_assert_eq(quota_with("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n"), 4);
    cr_assert_eq(quota_with("proc/self/cgroup", "3:cpuset:/\n"), UINT_MAX);
}
