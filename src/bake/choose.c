/* Chooses a table's method. */
#include "bake/choose.h"

#include "bake/corners/bake.h"
#include "bake/cuts/cuts.h"
#include "base/error.h"

static const pb_label_baker *const bakers[] = {&pb_corners_baker, &pb_cuts_baker, NULL};

pb_status pb_choose_method(pb_bake_job *job, const pb_label_baker **baker, pb_error *error) {
    pb_table_method method = job->options.method;
    job->report.method = method == PB_TABLE_AUTO ? PB_TABLE_MOVES : method;
    *baker = NULL;
    for (size_t i = 0; bakers[i]; i++)
        if (bakers[i]->method == method)
            *baker = bakers[i];
    if (!*baker && method > PB_TABLE_MOVES)
        return pb_fail(error, PB_ERR_ARGUMENT, "this build has no method %s",
                       pb_table_method_name(method));
    return *baker && (*baker)->check ? (*baker)->check(job->map, error) : PB_OK;
}
