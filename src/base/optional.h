/* For what a build can't do because it lacks a library: PB_WITHOUT_NAME is then defined. */
#ifndef PB_BASE_OPTIONAL_H
#define PB_BASE_OPTIONAL_H

#include "base/error.h"

#define pb_fail_without(error, library, task)                                                      \
    pb_fail(error, PB_ERR_FORMAT, "this pathbake was built without %s, which %s needs", library,   \
            task)

#endif
