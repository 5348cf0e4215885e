/* Statuses, and the messages that go with them. */
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *pb_version(void) {
    return PB_VERSION;
}

const char *pb_status_name(pb_status status) {
    switch (status) {
    case PB_OK:
        return "success";
    case PB_ERR_ARGUMENT:
        return "invalid argument";
    case PB_ERR_PATH:
        return "unusable path";
    case PB_ERR_FORMAT:
        return "malformed file";
    case PB_ERR_DAMAGED:
        return "damaged table";
    case PB_ERR_VERSION:
        return "table from a newer release";
    case PB_ERR_LIMIT:
        return "past a limit";
    case PB_ERR_MEMORY:
        return "out of memory";
    case PB_ERR_SYSTEM:
        return "system failure";
    case PB_ERR_CANCELLED:
        return "cancelled";
    }
    return "unknown status";
}

void pb_set_error(pb_error *error, pb_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* Names come from users' files and go to terminals, on one line. */
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7F')
            *c = '?';
}

void pb_prefix_error(pb_error *error, const char *format, ...) {
    if (!error)
        return;
    /* Half the room at most, so that a very long path does not push the cause out. */
    char prefix[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    pb_error cause = *error;
    pb_set_error(error, cause.status, "%s: %s", prefix, cause.message);
}

static pb_status status_of_errno(int error_number) {
    switch (error_number) {
    case ENOENT:
    case ENOTDIR:
    case EISDIR:
    case EACCES:
    case EPERM:
    case EROFS:
    case ELOOP:
    case ENAMETOOLONG:
        return PB_ERR_PATH;
    case ENOMEM:
        return PB_ERR_MEMORY;
    default:
        return PB_ERR_SYSTEM;
    }
}

pb_status pb_fail_errno(pb_error *error, int error_number, const char *path, const char *action) {
    pb_status status = status_of_errno(error_number);
    pb_set_error(error, status, "cannot %s: %s", action, strerror(error_number));
    pb_prefix_error(error, "%s", path);
    return status;
}
