/* Records a simulation: as rows of CSV here, or as an animation. */
#include <pathbake/placement.h>
#include <pathbake/query_file.h>
#include <stdlib.h>

#include "base/number.h"
#include "draw/animation.h"
#include "draw/recording.h"
#include "formats/query/places.h"
#include "text/writer.h"

struct pb_recording {
    const pb_simulation *simulation;
    pb_printer printer;
    pb_error error; /* the printer's */
    pb_pose *poses;
    pb_animation *animation; /* NULL for CSV */
    bool has_ticks;
};

static pb_status report(const pb_recording *recording, pb_error *error) {
    if (recording->printer.status != PB_OK && error)
        *error = recording->error;
    return recording->printer.status;
}

pb_status pb_recording_open(const char *path, const pb_simulation *simulation, const char *title,
                            pb_recording **recording, pb_error *error) {
    if (recording)
        *recording = NULL;
    if (!path || !simulation || !recording)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the path, simulation and recording must not be NULL");
    bool animated = pb_has_extension(path, ".html");
    if (!animated && !pb_has_extension(path, ".csv"))
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: a recording's name must end in .csv or .html",
                       path);
    pb_recording *made = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    pb_printer *printer = &made->printer;
    printer->error = &made->error;
    made->simulation = simulation;
    made->poses = malloc(simulation->agents * sizeof *made->poses);
    if (made->poses)
        printer->status = pb_output_open(path, &printer->output, printer->error);
    else
        printer->status = pb_fail_memory(printer->error);
    if (animated)
        made->animation = pb_animation_begin(printer, simulation, title);
    else if (simulation->map->layout.kind == PB_MAP_GRID)
        pb_print(printer, "tick,agent,x,y\n");
    else
        pb_print(printer, "tick,agent,x,y,node\n");
    pb_status status = report(made, error);
    if (status == PB_OK)
        *recording = made;
    else
        pb_recording_discard(made);
    return status;
}

/* Thousandths are rounded down, because rounding up could cross into the next cell. */
static char *put_cell_coordinate(char *out, double value, bool with_fraction) {
    uint32_t whole = (uint32_t)value;
    out = pb_put_unsigned(out, whole);
    if (!with_fraction)
        return out;
    unsigned thousandths = (unsigned)((value - whole) * 1000);
    *out++ = '.';
    for (unsigned unit = 100; unit; unit /= 10)
        *out++ = (char)('0' + thousandths / unit % 10);
    return out;
}

static void put_pose(pb_json *row, const pb_simulation *simulation, const pb_pose *pose) {
    const pb_layout *layout = &simulation->map->layout;
    pb_point at = {pose->x, pose->y, 0};
    if (layout->in_metres)
        at = pb_agent_metres(layout, at);
    const double xy[] = {at.x, at.y};
    for (size_t axis = 0; axis < 2; axis++) {
        if (layout->kind == PB_MAP_GRID && !layout->in_metres)
            pb_json_end_value(row, put_cell_coordinate(pb_json_begin_value(row, NULL), xy[axis],
                                                       simulation->kind->continuous));
        else
            pb_json_number(row, NULL, xy[axis]);
    }
    if (layout->kind != PB_MAP_GRID)
        pb_json_node(row, NULL, layout,
                     layout->mesh ? (pb_place){.x = pose->site}
                                  : pb_site_place(layout, pose->site));
}

static void print_rows(pb_recording *recording) {
    const pb_simulation *simulation = recording->simulation;
    pb_json rows = {.printer = &recording->printer, .syntax = PB_CSV_ROWS};
    for (uint32_t agent = 0; agent < simulation->agents; agent++) {
        pb_json_begin_object(&rows, NULL);
        pb_json_count(&rows, NULL, simulation->ticks);
        pb_json_count(&rows, NULL, agent);
        put_pose(&rows, simulation, &recording->poses[agent]);
        pb_json_end_object(&rows);
    }
    pb_json_flush(&rows);
}

pb_status pb_recording_add(pb_recording *recording, pb_error *error) {
    pb_simulation_read_poses(recording->simulation, recording->poses);
    if (recording->animation)
        pb_animation_add(recording->animation, recording->poses);
    else
        print_rows(recording);
    recording->has_ticks = true;
    return report(recording, error);
}

pb_status pb_recording_commit(pb_recording *recording, pb_error *error) {
    if (recording->animation)
        pb_animation_end(recording->animation);
    pb_status status = report(recording, error);
    if (status == PB_OK && !recording->has_ticks)
        status = pb_fail(error, PB_ERR_ARGUMENT, "the recording has no tick");
    if (status == PB_OK && pb_printer_close(&recording->printer) != PB_OK)
        status = report(recording, error);
    pb_recording_discard(recording);
    return status;
}

void pb_recording_discard(pb_recording *recording) {
    if (!recording)
        return;
    pb_animation_free(recording->animation);
    pb_output_discard(recording->printer.output);
    free(recording->poses);
    free(recording);
}
