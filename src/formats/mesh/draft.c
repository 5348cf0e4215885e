/* Gathers the vertices and faces that a reader finds, and prints numbers for a writer. */
#include "formats/mesh/draft.h"

#include <math.h>
#include <pathbake/query_file.h>

pb_status pb_mesh_draft_vertex(pb_text *text, const pb_span *words, size_t axes,
                               pb_mesh_draft *draft, pb_error *error) {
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
    if (draft->vertices.count == PB_MAX_MESH_CORNERS)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "a mesh may have at most %u vertices", PB_MAX_MESH_CORNERS);
    pb_point *vertex = pb_list_extend(&draft->vertices, 1, sizeof *vertex);
    if (!vertex)
        return pb_fail_memory(error);
    *vertex = (pb_point){values[0], values[1], values[2]};
    return PB_OK;
}

pb_status pb_mesh_draft_face(const pb_text *text, uint32_t number, uint32_t size,
                             pb_mesh_draft *draft, uint32_t **corners, pb_error *error) {
    if (size > PB_MAX_MESH_CORNERS - draft->corners.count)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "a mesh's faces may have at most %u corners in all", PB_MAX_MESH_CORNERS);
    uint32_t *its_size = pb_list_extend(&draft->sizes, 1, sizeof *its_size);
    uint32_t *its_number = pb_list_extend(&draft->numbers, 1, sizeof *its_number);
    uint64_t *its_line = pb_list_extend(&draft->lines, 1, sizeof *its_line);
    *corners = pb_list_extend(&draft->corners, size, sizeof **corners);
    if (!its_size || !its_number || !its_line || !*corners)
        return pb_fail_memory(error);
    *its_size = size;
    *its_number = number;
    *its_line = text->line;
    return PB_OK;
}

/* The line of the face that a message of pb_mesh_create begins with, or 0. */
static uint64_t blamed_line(const pb_mesh_draft *draft, const char *message) {
    pb_span words[2];
    int64_t number;
    if (pb_split_words(pb_span_of(message), words, 2) < 2 || !pb_span_is(words[0], "face") ||
        !pb_parse_integer(words[1], &number))
        return 0;
    const uint32_t *numbers = draft->numbers.items;
    const uint64_t *lines = draft->lines.items;
    for (size_t face = 0; face < draft->numbers.count; face++)
        if (numbers[face] == number)
            return lines[face];
    return 0;
}

pb_status pb_mesh_draft_finish(const pb_text *text, const pb_mesh_draft *draft, pb_up up,
                               pb_mesh **mesh, pb_error *error) {
    pb_status status = pb_text_settle_mark(text, error);
    if (status != PB_OK)
        return status;
    pb_mesh_source source = {.size = sizeof source,
                             .up = up,
                             .vertex_count = (uint32_t)draft->vertices.count,
                             .face_count = (uint32_t)draft->sizes.count,
                             .vertices = draft->vertices.items,
                             .corners = draft->corners.items,
                             .face_sizes = draft->sizes.items,
                             .neighbours = draft->neighbours.items,
                             .face_numbers = draft->numbers.items};
    pb_error cause;
    status = pb_mesh_create(&source, mesh, &cause);
    if (status == PB_OK)
        return PB_OK;
    status = status == PB_ERR_ARGUMENT ? PB_ERR_FORMAT : status;
    return pb_fail_at(error, status, text->path, blamed_line(draft, cause.message), "%s",
                      cause.message);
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
