/* Filling in a caller's pb_error. */
#ifndef PB_BASE_ERROR_H
#define PB_BASE_ERROR_H

#include <pathbake/status.h>

#if defined(__MINGW32__) && !defined(__clang__) /* there `printf` means that of C89 */
#define PB_PRINTF(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#elif defined(__GNUC__)
#define PB_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PB_PRINTF(format_at)
#endif

void pb_set_error(pb_error *error, pb_status status, const char *format, ...) PB_PRINTF(3);

/* Formats into `error`, if any, and yields `status`. A macro, so that analysers see the result;
 * it evaluates `status` twice. */
#define pb_fail(error, status, ...) (pb_set_error(error, status, __VA_ARGS__), (status))

#define pb_fail_memory(error) pb_fail(error, PB_ERR_MEMORY, "out of memory")

/* Puts "PREFIX: " before the message that a failed call left. */
void pb_prefix_error(pb_error *error, const char *format, ...) PB_PRINTF(2);

/* Fails with "PATH: cannot ACTION: CAUSE" and the status that suits `error_number`, an errno. */
pb_status pb_fail_errno(pb_error *error, int error_number, const char *path, const char *action);

#endif
