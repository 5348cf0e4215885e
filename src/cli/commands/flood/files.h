/* The files that `pathbake flood` writes. All are opened before the work, and named after it. */
#ifndef PB_CLI_COMMANDS_FLOOD_FILES_H
#define PB_CLI_COMMANDS_FLOOD_FILES_H

#include <pathbake/array_file.h>
#include <pathbake/draw.h>
#include <pathbake/flow.h>

#include "cli/pictures.h"
#include "draw/picture.h"
#include "formats/array_writer.h"

extern const pb_option pb_flood_output_option, pb_directions_option, pb_next_option,
    pb_labels_option;

#define PB_FLOOD_FILE_OPTIONS                                                                      \
    &pb_flood_output_option, &pb_directions_option, &pb_next_option, &pb_labels_option,            \
        &pb_picture_scale_option

typedef struct pb_flood_file {
    const pb_value *value;
    pb_array_writer *array; /* one of the two */
    pb_picture_writer *picture;
} pb_flood_file;

/* Starts as all zero. */
typedef struct pb_flood_files {
    const pb_layout *layout;
    pb_flood_file *files;
    size_t count;
    pb_picture *picture; /* NULL unless one is wanted; the command may add paths and marks */
    void *room;          /* a double for each site */
    double seconds;      /* spent on directions and labels */
} pb_flood_files;

/* With `planes` above 0, each array gets a first dimension of that size. Close also on failure. */
pb_status pb_flood_files_open(pb_cli *cli, const pb_input *input, size_t planes,
                              pb_flood_files *files);

/* Writes a flood, or its plane, to every file. */
pb_status pb_flood_files_add(pb_cli *cli, pb_flood_files *files, const pb_flood *flood);

pb_status pb_flood_files_commit(pb_cli *cli, pb_flood_files *files);

/* Discards what was not committed. */
void pb_flood_files_close(pb_flood_files *files);

#endif
