/* Windows has no fork, so no child ever starts, and nothing calls the rest. */
#include "base/child.h"

#include "base/error.h"

static pb_status refuse(pb_error *error) {
    return pb_fail(error, PB_ERR_ARGUMENT, "an outside solver can be run only on Linux");
}

pb_status pb_child_start(pb_child_fn *run, void *context, pb_child **child, pb_error *error) {
    (void)run, (void)context;
    *child = NULL;
    return refuse(error);
}

bool pb_child_send(pb_child *child, const void *bytes, size_t size) {
    (void)child, (void)bytes, (void)size;
    return false;
}

ptrdiff_t pb_child_receive(pb_child *child, void *bytes, size_t size, double seconds) {
    (void)child, (void)bytes, (void)size, (void)seconds;
    return -1;
}

volatile uint64_t *pb_child_mark(pb_child *child) {
    return (volatile uint64_t *)child;
}

size_t pb_child_memory(const pb_child *child) {
    (void)child;
    return 0;
}

pb_child_fate pb_child_stop(pb_child *child) {
    (void)child;
    return (pb_child_fate){""};
}

void *pb_load_library(const char *path, pb_error *error) {
    (void)path, (void)refuse(error);
    return NULL;
}

pb_any_fn *pb_library_function(void *library, const char *symbol) {
    (void)library, (void)symbol;
    return NULL;
}

pb_status pb_make_temporary_folder(char path[PB_TEMPORARY_PATH_SIZE], pb_error *error) {
    *path = '\0';
    return refuse(error);
}

uint64_t pb_remove_temporary_folder(const char *path) {
    (void)path;
    return 0;
}
