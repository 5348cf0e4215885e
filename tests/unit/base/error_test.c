#include <criterion/criterion.h>
#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"

Test(error, a_long_path_leaves_room_for_the_cause) {
    char path[3000] = {0};
    memset(path, 'x', sizeof path - 1);
    pb_error error;
    cr_assert_eq(pb_fail_errno(&error, ENOSPC, path, "write"), PB_ERR_SYSTEM);
    cr_assert_not_null(strstr(error.message, "x: cannot write: No space left on device"));
    cr_assert_eq(pb_fail_errno(NULL, ENOENT, path, "open"), PB_ERR_PATH);
}

Test(sized, an_older_caller_gets_defaults_and_is_not_overrun) {
    struct {
        size_t size, old_field, new_field;
    } defaults = {sizeof defaults, 1, 2}, older = {0, 0, 77};
    pb_fill_defaults(&older, 2 * sizeof(size_t), &defaults);
    cr_assert(older.size == 2 * sizeof(size_t) && older.old_field == 1 && older.new_field == 77);
    older.old_field = 5;
    pb_copy_sized(&defaults, &older);
    cr_assert(defaults.size == sizeof defaults && defaults.old_field == 5);
    cr_assert_eq(defaults.new_field, 2);
}
