#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output_file.h"
#include "support/random.h"
#include "support/scratch_dir.h"

static scratch_dir *dir;

static void create_dir(void) {
    dir = scratch_dir_create();
}

static void remove_dir(void) {
    scratch_dir_remove(dir);
}

TestSuite(output_file, .init = create_dir, .fini = remove_dir);

static pb_output *begin(const char *path, const char *text) {
    pb_output *output;
    pb_error error;
    cr_assert_eq(pb_output_open(path, &output, &error), PB_OK, "%s", error.message);
    cr_assert_eq(pb_output_write(output, text, strlen(text), NULL), PB_OK);
    return output;
}

static void save(const char *path, const char *text) {
    cr_assert_eq(pb_output_commit(begin(path, text), NULL), PB_OK);
}

static mode_t mode_of(const char *path) {
    struct stat info;
    cr_assert_eq(lstat(path, &info), 0);
    return info.st_mode;
}

Test(output_file, the_old_content_stays_until_a_commit) {
    const char *path = scratch_dir_write_text(dir, "out", "old and long");
    pb_output_discard(begin(path, "dropped"));
    pb_output *output = begin(path, "new");
    cr_assert_str_eq(scratch_dir_read(dir, "out", NULL), "old and long");
    cr_assert_eq(pb_output_commit(output, NULL), PB_OK);
    cr_assert_str_eq(scratch_dir_read(dir, "out", NULL), "new");
    cr_assert_eq(scratch_dir_count(dir), 1);
}

Test(output_file, appends_and_offsets_give_the_same_bytes) {
    enum { SIZE = 1 << 20 };
    static unsigned char bytes[SIZE];
    uint64_t seed = 1;
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = (unsigned char)random_next(&seed);
    pb_output *appended = begin(scratch_dir_path(dir, "appended"), "");
    pb_output *placed = begin(scratch_dir_path(dir, "placed"), "");
    for (size_t done = 0, piece; done < SIZE; done += piece) {
        piece = random_below(&seed, 1U << random_below(&seed, 19));
        piece = piece < SIZE - done ? piece : SIZE - done;
        size_t offset = SIZE - done - piece;
        cr_assert_eq(pb_output_write(appended, bytes + done, piece, NULL), PB_OK);
        cr_assert_eq(pb_output_write_at(placed, offset, bytes + offset, piece, NULL), PB_OK);
    }
    cr_assert(pb_output_commit(appended, NULL) == PB_OK && pb_output_commit(placed, NULL) == PB_OK);
    for (int i = 0; i < 2; i++) {
        size_t size;
        const char *saved = scratch_dir_read(dir, i ? "placed" : "appended", &size);
        cr_assert(size == SIZE && memcmp(saved, bytes, SIZE) == 0);
    }
}

Test(output_file, a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode) {
    const char *path = scratch_dir_path(dir, "out");
    umask(027);
    save(path, "first");
    cr_assert_eq(mode_of(path) & 0777, 0640);
    cr_assert_eq(chmod(path, 0606), 0);
    save(path, "second");
    cr_assert_eq(mode_of(path) & 0777, 0606);
}

Test(output_file, links_are_written_through_even_when_they_dangle) {
    const char *link = scratch_dir_path(dir, "link");
    cr_assert_eq(mkdir(scratch_dir_path(dir, "sub"), 0700), 0);
    cr_assert(symlink("sub/hop", link) == 0 &&
              symlink("real", scratch_dir_path(dir, "sub/hop")) == 0);
    save(link, "first");
    save(link, "second");
    cr_assert(S_ISLNK(mode_of(link)));
    cr_assert_str_eq(scratch_dir_read(dir, "sub/real", NULL), "second");
}

Test(output_file, unusable_paths_fail_at_once_and_are_named) {
    char long_name[300] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    const char *names[] = {".", "", "missing/out", "missing/", "file/out", "loop", long_name};
    scratch_dir_write_text(dir, "file", "");
    cr_assert_eq(symlink("loop", scratch_dir_path(dir, "loop")), 0);
    pb_output *output;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *path = scratch_dir_path(dir, names[i]);
        pb_error error;
        cr_assert_eq(pb_output_open(path, &output, &error), PB_ERR_PATH, "%s", path);
        cr_assert(!output && strstr(error.message, path));
    }
    cr_assert_eq(pb_output_open("", &output, NULL), PB_ERR_PATH);
    cr_assert_eq(scratch_dir_count(dir), 2);
}

Test(output_file, a_failed_write_cannot_be_committed) {
    const char *path = scratch_dir_write_text(dir, "out", "old");
    struct rlimit limit;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    signal(SIGXFSZ, SIG_IGN);
    pb_output *output = begin(path, "");
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
    pb_status status = pb_output_write_at(output, 0, "cut short", 9, NULL);
    setrlimit(RLIMIT_FSIZE, &limit);
    cr_assert_eq(status, PB_ERR_SYSTEM);
    cr_assert_eq(pb_output_commit(output, NULL), PB_ERR_SYSTEM);
    cr_assert_str_eq(scratch_dir_read(dir, "out", NULL), "old");
    cr_assert_eq(scratch_dir_count(dir), 1);
}

Test(output_file, a_pipe_is_fed_and_not_replaced) {
    const char *path = scratch_dir_path(dir, "pipe");
    cr_assert_eq(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    save(path, "through");
    char text[16] = "";
    cr_assert(read(reader, text, sizeof text - 1) == 7 && S_ISFIFO(mode_of(path)));
    cr_assert_str_eq(text, "through");

    pb_output *output = begin(path, "");
    pb_error error;
    cr_assert_eq(pb_output_write_at(output, 0, "x", 1, &error), PB_ERR_PATH);
    cr_assert_not_null(strstr(error.message, "needs a file"));
    pb_output_discard(output);
    close(reader);
}

Test(output_file, a_redirected_descriptor_keeps_what_came_before_and_after) {
    int descriptor = open(scratch_dir_path(dir, "log"), O_WRONLY | O_CREAT, 0600);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    cr_assert_eq(write(descriptor, "a", 1), 1);
    save(path, "b");
    cr_assert_eq(write(descriptor, "c", 1), 1);
    close(descriptor);
    cr_assert_str_eq(scratch_dir_read(dir, "log", NULL), "abc");
}
