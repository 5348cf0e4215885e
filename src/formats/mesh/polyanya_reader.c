/* Reads the .mesh files of Polyanya (Cui, Harabor and Grastien), versions 2 and 3, and the costs
 * and links that we add after their faces. */
#include <inttypes.h>

#include "formats/mesh/builder.h"

/* The format is a stream of words, in which line ends mean nothing. */
typedef struct reader {
    pb_text *text;
    pb_span rest; /* of the current line */
    int64_t version, vertices, faces;
    int64_t first_id;
    pb_mesh_builder *builder;
    pb_list kept_as; /* uint32_t: by face of the file, its index in the mesh or PB_NO_FACE */
    pb_error *error;
} reader;

/* The word is empty at the end of the file. */
static pb_status next_word(reader *in, pb_span *word) {
    for (;;) {
        *word = pb_next_word(&in->rest);
        if (word->size && word->bytes[0] != '#')
            return PB_OK;
        *word = (pb_span){"", 0};
        pb_status status = pb_text_filled_line(in->text, &in->rest, in->error);
        if (status != PB_OK || !in->rest.bytes) {
            in->rest = *word;
            return status;
        }
    }
}

static pb_status next_integer(reader *in, const char *what, int64_t least, int64_t most,
                              int64_t *value) {
    pb_span word;
    pb_status status = next_word(in, &word);
    if (status == PB_OK && !word.size)
        return pb_text_fail(in->text, in->error, "the file ends before %s", what);
    if (status == PB_OK)
        status = pb_text_integer(in->text, word, what, value, in->error);
    if (status == PB_OK && (*value < least || *value > most))
        return pb_text_fail(in->text, in->error,
                            "%s is %" PRId64 "; expected %" PRId64 " to %" PRId64, what, *value,
                            least, most);
    return status;
}

/* Adds what was being read to the message of a bad value. */
static pb_status blame(const reader *in, pb_status status, const char *noun, int64_t index) {
    if (status == PB_ERR_FORMAT && in->error) {
        size_t used = strlen(in->error->message);
        snprintf(in->error->message + used, sizeof in->error->message - used,
                 " (in %s %" PRId64 ")", noun, index + in->first_id);
    }
    return status;
}

static pb_status read_header(reader *in) {
    pb_span word;
    pb_status status = next_word(in, &word);
    if (status == PB_OK && !pb_span_is(word, "mesh"))
        return pb_text_fail(in->text, in->error,
                            "expected 'mesh', which starts a Polyanya mesh, but found %s",
                            word.size ? pb_quoted(word).text : "the end of the file");
    if (status == PB_OK)
        status = next_integer(in, "the version", 2, 3, &in->version);
    if (status == PB_OK)
        status = next_integer(in, "the number of vertices", 0, PB_MAX_MESH_CORNERS, &in->vertices);
    if (status == PB_OK)
        status = next_integer(in, "the number of faces", 0, PB_MAX_MESH_CORNERS / 3, &in->faces);
    in->first_id = in->version == 3;
    return status;
}

/* Version 2 also lists the faces around a vertex, which the faces themselves tell. */
static pb_status read_vertex(reader *in) {
    pb_span words[2];
    pb_status status = next_word(in, &words[0]);
    if (status == PB_OK && !words[0].size)
        return pb_text_fail(in->text, in->error, "the file ends before its last vertex");
    words[1] = pb_next_word(&in->rest);
    if (status == PB_OK)
        status = pb_mesh_builder_vertex(in->text, words, 2, in->builder, in->error);
    int64_t count = 0, face;
    if (status == PB_OK && in->version == 2)
        status =
            next_integer(in, "the number of faces at a vertex", 0, PB_MAX_MESH_CORNERS, &count);
    for (int64_t i = 0; status == PB_OK && i < count; i++)
        status = next_integer(in, "a face at a vertex", -1, in->faces - 1, &face);
    return status;
}

/* Both arrays are NULL for a face that is left out. */
static pb_status read_sides(reader *in, int64_t size, uint32_t *corners, uint32_t *neighbours) {
    pb_status status = PB_OK;
    int64_t id = 0, first = in->first_id;
    for (int64_t i = 0; status == PB_OK && i < size; i++) {
        status = next_integer(in, "a face's vertex", first, first + in->vertices - 1, &id);
        if (corners)
            corners[i] = (uint32_t)(id - first);
    }
    for (int64_t i = 0; status == PB_OK && i < size; i++) {
        status = next_integer(in, "a face's neighbour", first ? -in->faces : -1,
                              first + in->faces - 1, &id);
        if (neighbours) /* the file's neighbour i is across the edge that ends at vertex i */
            neighbours[(i + size - 1) % size] = id < first ? PB_NO_FACE : (uint32_t)(id - first);
    }
    return status;
}

static pb_status read_face(reader *in, int64_t index) {
    int64_t traversable = 1, size = 0;
    pb_status status = PB_OK;
    if (in->version == 3)
        status = next_integer(in, "a face's traversable flag", 0, 1, &traversable);
    if (status == PB_OK)
        status = next_integer(in, "a face's number of corners", 3, PB_MAX_FACE_CORNERS, &size);
    if (status != PB_OK)
        return status;
    uint32_t *kept_as = pb_list_extend(&in->kept_as, 1, sizeof *kept_as);
    if (!kept_as)
        return pb_fail_memory(in->error);
    *kept_as = traversable ? (uint32_t)in->builder->sizes.count : PB_NO_FACE;
    if (!traversable)
        return read_sides(in, size, NULL, NULL);
    uint32_t *corners,
        *neighbours = pb_list_extend(&in->builder->neighbours, (size_t)size, sizeof *neighbours);
    if (!neighbours)
        return pb_fail_memory(in->error);
    status = pb_mesh_builder_face(in->text, (uint32_t)(index + in->first_id), (uint32_t)size,
                                  in->builder, &corners, in->error);
    return status == PB_OK ? read_sides(in, size, corners, neighbours) : status;
}

static pb_status next_real(reader *in, const char *what, double *value) {
    pb_span word;
    pb_number number = {0};
    pb_status status = next_word(in, &word);
    if (status == PB_OK && !word.size)
        return pb_text_fail(in->text, in->error, "the file ends before %s", what);
    if (status == PB_OK)
        status = pb_text_number(in->text, word, what, &number, in->error);
    *value = number.value;
    return status;
}

static pb_status read_costs(reader *in) {
    const uint32_t *kept_as = in->kept_as.items;
    double *costs = pb_list_extend(&in->builder->costs, in->builder->sizes.count, sizeof *costs);
    if (!costs)
        return pb_fail_memory(in->error);
    pb_status status = PB_OK;
    for (size_t face = 0; status == PB_OK && face < in->kept_as.count; face++) {
        double cost = 0;
        status = blame(in, next_real(in, "a face's cost", &cost), "face", (int64_t)face);
        if (kept_as[face] != PB_NO_FACE)
            costs[kept_as[face]] = cost;
    }
    return status;
}

static pb_status read_links(reader *in) {
    int64_t count = 0;
    pb_status status = next_integer(in, "the number of links", 0, PB_MAX_MESH_CORNERS, &count);
    for (int64_t i = 0; status == PB_OK && i < count; i++) {
        double values[5] = {0};
        for (size_t k = 0; status == PB_OK && k < 5; k++)
            status = next_real(in, k < 4 ? "a link's coordinate" : "a link's cost", &values[k]);
        pb_mesh_link link = {{values[0], values[1], 0}, {values[2], values[3], 0}, values[4]};
        if (status == PB_OK)
            status = pb_mesh_builder_link(in->text, link, in->builder, in->error);
    }
    return status;
}

static pb_status read_end(reader *in) {
    pb_span word;
    pb_status status = next_word(in, &word);
    if (status == PB_OK && pb_span_is(word, "costs") && (status = read_costs(in)) == PB_OK)
        status = next_word(in, &word);
    if (status == PB_OK && pb_span_is(word, "links") && (status = read_links(in)) == PB_OK)
        status = next_word(in, &word);
    if (status == PB_OK && word.size)
        return pb_text_fail(in->text, in->error,
                            "found %s after the %" PRId64 " faces that the header gives",
                            pb_quoted(word).text, in->faces);
    return status;
}

pb_status pb_read_polyanya(pb_text *text, pb_mesh_builder *builder, pb_mesh **mesh,
                           pb_error *error) {
    reader in = {.text = text, .rest = {"", 0}, .builder = builder, .error = error};
    pb_status status = read_header(&in);
    for (int64_t i = 0; status == PB_OK && i < in.vertices; i++)
        status = blame(&in, read_vertex(&in), "vertex", i);
    for (int64_t i = 0; status == PB_OK && i < in.faces; i++)
        status = blame(&in, read_face(&in, i), "face", i);
    if (status == PB_OK)
        status = read_end(&in);
    const uint32_t *kept_as = in.kept_as.items;
    uint32_t *neighbours = builder->neighbours.items;
    for (size_t i = 0; status == PB_OK && kept_as && i < builder->neighbours.count; i++)
        if (neighbours[i] != PB_NO_FACE)
            neighbours[i] = kept_as[neighbours[i]];
    free(in.kept_as.items);
    return status == PB_OK ? pb_mesh_builder_finish(text, builder, PB_UP_FLAT, mesh, error)
                           : status;
}
