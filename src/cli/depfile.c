/* Writes the rule that says which files an output depends on. */
#include "cli/depfile.h"

#include <stdlib.h>

#include "formats/reading.h"

const pb_option pb_depfile_option = {
    .name = "--depfile",
    .value_name = "FILE",
    .help = "write a Make rule with every file that the output depends on",
    .kind = PB_OPTION_OUTPUT,
};

pb_status pb_cli_write_depfile(pb_cli *cli, const pb_input *input, const char *target) {
    const char *path = pb_option_text(&cli->arguments, &pb_depfile_option);
    if (!path)
        return PB_OK;
    size_t count = 1;
    while (pb_reading_file(input->reading, count))
        count++;
    const char **files = calloc(count + 1, sizeof *files);
    if (!files)
        return pb_cli_out_of_memory(&cli->error);
    for (size_t i = 0; i < count; i++)
        files[i] = i ? pb_reading_file(input->reading, i) : input->path;
    if (input->links_path)
        files[count++] = input->links_path;
    pb_status status = pb_write_depfile(path, target, files, count, &cli->error);
    free(files);
    return status;
}
