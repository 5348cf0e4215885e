/* Gathers the vertices and faces that a reader finds, and prints numbers for a writer. */
#include "formats/mesh/builder.h"

#include <math.h>
#include <pathbake/query_file.h>

pb_status pb_mesh_builder_vertex(pb_text *text, const pb_span *words, size_t axes,
                                 pb_mesh_builder *builder, pb_error *error) {
    static const char *const names[] = {"a vertex's x", "a vertex's y", "a vertex's z"};
    double values[3] = {0};
    for (size_t axis = 0; axis < axes && axis < 3; axis++) {
        pb_number number;
        pb_status status = pb_text_number(text, words[axis], names[axis], &number, error);
        if (status != PB_OK)
            return status;
        if (!(fabs(number.value) <= PB_MAX_COORDINATE))
            return pb_text_fail(text, error, "%s is %s; coordinates must be within %g", names[axis],
                                pb_quoted(words[axis]).text, PB_MAX_COORDINATE);
        values[axis] = number.value;
    }
    if (builder->vertices.count == PB_MAX_MESH_CORNERS)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "a mesh may have at most %u vertices", PB_MAX_MESH_CORNERS);
    pb_point *vertex = pb_list_extend(&builder->vertices, 1, sizeof *vertex);
    if (!vertex)
        return pb_fail_memory(error);
    *vertex = (pb_point){values[0], values[1], values[2]};
    return PB_OK;
}

pb_status pb_mesh_builder_face(const pb_text *text, uint32_t number, uint32_t size,
                               pb_mesh_builder *builder, uint32_t **corners, pb_error *error) {
    if (size > PB_MAX_MESH_CORNERS - builder->corners.count)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "a mesh's faces may have at most %u corners in all", PB_MAX_MESH_CORNERS);
    uint32_t *its_size = pb_list_extend(&builder->sizes, 1, sizeof *its_size);
    uint32_t *its_number = pb_list_extend(&builder->numbers, 1, sizeof *its_number);
    uint64_t *its_line = pb_list_extend(&builder->lines, 1, sizeof *its_line);
    *corners = pb_list_extend(&builder->corners, size, sizeof **corners);
    if (!its_size || !its_number || !its_line || !*corners)
        return pb_fail_memory(error);
    *its_size = size;
    *its_number = number;
    *its_line = text->line;
    return PB_OK;
}

pb_status pb_mesh_builder_link(const pb_text *text, pb_mesh_link link, pb_mesh_builder *builder,
                               pb_error *error) {
    pb_mesh_link *added = pb_list_extend(&builder->links, 1, sizeof *added);
    uint64_t *line = pb_list_extend(&builder->link_lines, 1, sizeof *line);
    if (!added || !line)
        return pb_fail_memory(error);
    *added = link;
    *line = text->line;
    return PB_OK;
}

/* The line of the face that a message of pb_mesh_create begins with, or 0. */
static uint64_t blamed_line(const pb_mesh_builder *builder, const char *message) {
    pb_span words[2];
    int64_t number;
    if (pb_split_words(pb_span_of(message), words, 2) < 2 || !pb_span_is(words[0], "face") ||
        !pb_parse_integer(words[1], &number))
        return 0;
    const uint32_t *numbers = builder->numbers.items;
    const uint64_t *lines = builder->lines.items;
    for (size_t face = 0; face < builder->numbers.count; face++)
        if (numbers[face] == number)
            return lines[face];
    return 0;
}

pb_status pb_mesh_builder_blame(const pb_text *text, const pb_mesh_builder *builder,
                                const pb_error *cause, pb_error *error) {
    pb_status status = cause->status == PB_ERR_ARGUMENT ? PB_ERR_FORMAT : cause->status;
    return pb_fail_at(error, status, text->path, blamed_line(builder, cause->message), "%s",
                      cause->message);
}

pb_mesh_source pb_mesh_builder_source(const pb_mesh_builder *builder, pb_up up) {
    return (pb_mesh_source){.size = sizeof(pb_mesh_source),
                            .up = up,
                            .vertex_count = (uint32_t)builder->vertices.count,
                            .face_count = (uint32_t)builder->sizes.count,
                            .vertices = builder->vertices.items,
                            .corners = builder->corners.items,
                            .face_sizes = builder->sizes.items,
                            .neighbours = builder->neighbours.items,
                            .face_numbers = builder->numbers.items,
                            .face_costs = builder->costs.items};
}

pb_status pb_mesh_builder_finish(const pb_text *text, const pb_mesh_builder *builder, pb_up up,
                                 pb_mesh **mesh, pb_error *error) {
    pb_status status = pb_text_settle_mark(text, error);
    if (status != PB_OK)
        return status;
    pb_mesh_source source = pb_mesh_builder_source(builder, up);
    pb_error cause;
    status = pb_mesh_create(&source, mesh, &cause);
    return status == PB_OK ? PB_OK : pb_mesh_builder_blame(text, builder, &cause, error);
}

void pb_mesh_builder_free(pb_mesh_builder *builder) {
    free(builder->vertices.items);
    free(builder->corners.items);
    free(builder->neighbours.items);
    free(builder->sizes.items);
    free(builder->numbers.items);
    free(builder->lines.items);
    free(builder->costs.items);
    free(builder->links.items);
    free(builder->link_lines.items);
}

void pb_print_coordinate(pb_printer *printer, const char *before, double value) {
    char text[PB_COST_TEXT_SIZE + 32];
    pb_number number;
    pb_format_cost(value, text);
    for (int digits = 15; !pb_parse_number(pb_span_of(text), &number) || number.value != value;
         digits++) {
        char local[sizeof text], *out = text;
        snprintf(local, sizeof local, "%.*g", digits, value);
        for (const char *at = local; *at; at++) /* the locale's mark may take several bytes */
            if (pb_is_digit(*at) || strchr("e+-", *at))
                *out++ = *at;
            else if (out > text && out[-1] != '.')
                *out++ = '.';
        *out = '\0';
        if (digits == 17)
            break;
    }
    pb_print(printer, before);
    pb_print(printer, text);
}

void pb_print_index(pb_printer *printer, const char *before, int64_t value) {
    char text[PB_INTEGER_TEXT_SIZE];
    pb_print(printer, before);
    pb_print_bytes(printer, text, (size_t)(pb_put_integer(text, value) - text));
}
