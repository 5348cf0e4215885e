/* Reads and writes Wavefront .obj meshes.
 *
 * Faces are joined wherever they meet, so they can't tell of a wall without thickness. Such walls
 * are line elements in a group of their own, which other programs show as edges or pass over.
 * So are links. */
#include <inttypes.h>

#include "formats/mesh/materials.h"
#include "mesh/flatten.h"
#include "mesh/geometry/signs.h"
#include "mesh/mesh.h"
#include "mesh/seams.h"

#define HEADING                                                                                    \
    "# A navigation mesh" /* vouches for a file, which is then not checked for cliffs              \
                           */
#define WALL_GROUP "pathbake_walls"
#define LINK_GROUP "pathbake_links_" /* and then their cost */

/* An edge, with the lesser end first. */
typedef struct wall {
    pb_point ends[2];
} wall;

typedef struct reader {
    pb_text *text;
    pb_up up;
    pb_mesh_builder *builder;
    pb_list joined; /* char: a statement that backslashes continue */
    pb_list walls;  /* wall */
    pb_materials materials;
    enum { OTHER_LINES, WALL_LINES, LINK_LINES } lines; /* of the current group */
    double link_cost;
    bool has_heading;
    pb_error *error;
} reader;

static int compare_points(pb_point a, pb_point b) {
    if (a.x != b.x)
        return a.x < b.x ? -1 : 1;
    if (a.y != b.y)
        return a.y < b.y ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_walls(const void *left, const void *right) {
    const wall *a = left, *b = right;
    int order = compare_points(a->ends[0], b->ends[0]);
    return order ? order : compare_points(a->ends[1], b->ends[1]);
}

static wall wall_between(pb_point a, pb_point b) {
    return compare_points(a, b) < 0 ? (wall){{a, b}} : (wall){{b, a}};
}

static wall wall_after(const pb_mesh *mesh, uint32_t face, uint32_t corner) {
    return wall_between(mesh->vertices[mesh->corners[corner]],
                        mesh->vertices[mesh->corners[pb_mesh_next_corner(mesh, face, corner)]]);
}

/* The next statement, without its comment. Its bytes are NULL at the end. */
static pb_status next_statement(reader *in, pb_span *line) {
    for (in->joined.count = 0;;) {
        pb_status status = pb_text_filled_line(in->text, line, in->error);
        if (status != PB_OK)
            return status;
        const char *comment = line->bytes ? memchr(line->bytes, '#', line->size) : NULL;
        in->has_heading |= comment && line->size >= strlen(HEADING) &&
                           memcmp(line->bytes, HEADING, strlen(HEADING)) == 0;
        if (comment)
            line->size = (size_t)(comment - line->bytes);
        bool continues = line->bytes && line->size && line->bytes[line->size - 1] == '\\';
        if (!continues && !in->joined.count)
            return PB_OK;
        if (in->joined.count > PB_TEXT_LIMIT)
            return pb_fail_at(in->error, PB_ERR_LIMIT, in->text->path, in->text->line,
                              "a statement may have at most %zu bytes", PB_TEXT_LIMIT);
        size_t size = line->bytes ? line->size - continues : 0;
        char *added = pb_list_extend(&in->joined, size + 1, 1);
        if (!added)
            return pb_fail_memory(in->error);
        if (size)
            memcpy(added, line->bytes, size);
        added[size] = ' ';
        *line = (pb_span){in->joined.items, in->joined.count};
        if (!continues)
            return PB_OK;
    }
}

/* Reads the `v` of v, v/vt, v//vn or v/vt/vn. A negative one counts back from the latest vertex. */
static pb_status read_index(reader *in, pb_span word, const char *owner, uint32_t *index) {
    const char *slash = memchr(word.bytes, '/', word.size);
    pb_span digits = {word.bytes, slash ? (size_t)(slash - word.bytes) : word.size};
    int64_t number, count = (int64_t)in->builder->vertices.count;
    if (!pb_parse_integer(digits, &number) || number == 0 || number < -count ||
        number > PB_MAX_MESH_CORNERS)
        return pb_text_fail(in->text, in->error,
                            "%s has the vertex %s; expected 1 to %" PRId64
                            ", or a negative number that counts back",
                            owner, pb_quoted(word).text, count);
    *index = (uint32_t)(number < 0 ? count + number : number - 1);
    return PB_OK;
}

static pb_status read_face(reader *in, pb_span rest) {
    uint32_t number = (uint32_t)in->builder->sizes.count + 1, *corners;
    size_t size = pb_split_words(rest, NULL, 0);
    char name[sizeof "face " + PB_INTEGER_TEXT_SIZE] = "face ";
    pb_put_unsigned(name + strlen(name), number);
    if (size < 3)
        return pb_text_fail(in->text, in->error, "%s is degenerate: it has %zu corners", name,
                            size);
    pb_status status =
        pb_mesh_builder_face(in->text, number, (uint32_t)size, in->builder, &corners, in->error);
    for (size_t i = 0; status == PB_OK && i < size; i++)
        status = read_index(in, pb_next_word(&rest), name, &corners[i]);
    if (status == PB_OK && !pb_materials_add_face(&in->materials))
        return pb_fail_memory(in->error);
    return status;
}

static pb_status add_line(reader *in, pb_point from, pb_point to) {
    if (in->lines == LINK_LINES)
        return pb_mesh_builder_link(in->text, (pb_mesh_link){from, to, in->link_cost}, in->builder,
                                    in->error);
    wall *added = pb_list_extend(&in->walls, 1, sizeof *added);
    if (!added)
        return pb_fail_memory(in->error);
    *added = wall_between(from, to);
    return PB_OK;
}

static pb_status read_lines(reader *in, pb_span rest) {
    const pb_point *vertices = in->builder->vertices.items;
    const char *owner = in->lines == LINK_LINES ? "a link" : "a wall";
    uint32_t from = UINT32_MAX, to;
    for (pb_span word = pb_next_word(&rest); word.size; word = pb_next_word(&rest), from = to) {
        pb_status status = read_index(in, word, owner, &to);
        if (status != PB_OK)
            return status;
        if (to >= in->builder->vertices.count)
            return pb_text_fail(in->text, in->error,
                                "%s has the vertex %s, but only %zu come before it", owner,
                                pb_quoted(word).text, in->builder->vertices.count);
        if (from != UINT32_MAX && (status = add_line(in, vertices[from], vertices[to])) != PB_OK)
            return status;
    }
    return PB_OK;
}

static pb_status read_group(reader *in, pb_span name) {
    size_t prefix = strlen(LINK_GROUP);
    in->lines = pb_span_is(name, WALL_GROUP) ? WALL_LINES : OTHER_LINES;
    if (name.size < prefix || memcmp(name.bytes, LINK_GROUP, prefix) != 0)
        return PB_OK;
    pb_number cost;
    if (!pb_parse_number(pb_span_after(name, prefix), &cost))
        return pb_text_fail(in->text, in->error, "the group %s should end in its links' cost",
                            pb_quoted(name).text);
    in->lines = LINK_LINES;
    in->link_cost = cost.value;
    return PB_OK;
}

static pb_status read_vertex(reader *in, pb_span rest) {
    pb_span words[3] = {{"", 0}, {"", 0}, {"", 0}};
    pb_split_words(rest, words, 3); /* a weight or a colour may follow */
    return pb_mesh_builder_vertex(in->text, words, in->up == PB_UP_FLAT ? 2 : 3, in->builder,
                                  in->error);
}

static bool is_keyword(pb_span word) {
    for (size_t i = 0; i < word.size; i++)
        if (!pb_is_letter(word.bytes[i]) &&
            (!i || (!pb_is_digit(word.bytes[i]) && word.bytes[i] != '_')))
            return false;
    return true;
}

static pb_status read_statement(reader *in, pb_span rest) {
    pb_span keyword = pb_next_word(&rest);
    if (pb_span_is(keyword, "v"))
        return read_vertex(in, rest);
    if (pb_span_is(keyword, "f"))
        return read_face(in, rest);
    if (pb_span_is(keyword, "l") && in->lines != OTHER_LINES)
        return read_lines(in, rest);
    if (pb_span_is(keyword, "g") || pb_span_is(keyword, "o"))
        return read_group(in, pb_next_word(&rest));
    if (pb_span_is(keyword, "usemtl") && !pb_materials_use(&in->materials, pb_span_trim(rest)))
        return pb_fail_memory(in->error);
    if (!is_keyword(keyword))
        return pb_text_fail(in->text, in->error,
                            "expected a statement such as 'v' or 'f', but found %s",
                            pb_quoted(keyword).text);
    return PB_OK;
}

/* A face may come before its vertices, so this waits for the end. */
static pb_status check_indices(const reader *in) {
    const pb_mesh_builder *builder = in->builder;
    const uint32_t *corner = builder->corners.items, *sizes = builder->sizes.items;
    const uint64_t *lines = builder->lines.items;
    for (size_t face = 0; face < builder->sizes.count; face++)
        for (uint32_t i = 0; i < sizes[face]; i++, corner++)
            if (*corner >= builder->vertices.count)
                return pb_fail_at(in->error, PB_ERR_FORMAT, in->text->path, lines[face],
                                  "face %zu has the vertex %" PRIu32 ", but there are %zu vertices",
                                  face + 1, *corner + 1, builder->vertices.count);
    if (!builder->sizes.count)
        return pb_fail_at(in->error, PB_ERR_FORMAT, in->text->path, 0,
                          "found no faces; expected lines such as 'f 1 2 3'");
    return PB_OK;
}

/* Parts the faces along the listed walls, and joins them along all other seams. */
static pb_status settle_edges(reader *in, pb_mesh **mesh) {
    pb_mesh *read = *mesh, *joined = NULL;
    bool *walls = calloc(read->info.corners, sizeof *walls);
    if (walls && in->walls.count) {
        qsort(in->walls.items, in->walls.count, sizeof(wall), compare_walls);
        for (uint32_t face = 0, corner = 0; face < read->info.faces; face++)
            for (; corner < read->first_corner[face + 1]; corner++) {
                wall edge = wall_after(read, face, corner);
                walls[corner] =
                    bsearch(&edge, in->walls.items, in->walls.count, sizeof edge, compare_walls);
            }
    }
    pb_status status = walls && pb_mesh_add_walls(read, walls)
                           ? pb_mesh_close_seams(read, walls, &joined, in->error)
                           : (pb_status)pb_fail_memory(in->error);
    free(walls);
    if (status != PB_OK || joined) {
        pb_mesh_destroy(read);
        *mesh = joined;
    }
    if (status != PB_ERR_ARGUMENT)
        return status;
    pb_prefix_error(in->error, "%s: once its seams are joined", in->text->path);
    return PB_ERR_FORMAT;
}

/* A bad face in 3D most often means that the file is level geometry. */
static pb_status make_floor(reader *in, pb_mesh **mesh) {
    pb_drop_blocked_faces(in->builder);
    pb_status status = pb_mesh_builder_finish(in->text, in->builder, in->up, mesh, in->error);
    bool doubted = in->up != PB_UP_FLAT && !in->has_heading;
    pb_error cause;
    if (status == PB_OK && doubted &&
        pb_check_is_floor(*mesh, in->builder->numbers.items, &cause) != PB_OK)
        status = pb_mesh_builder_blame(in->text, in->builder, &cause, in->error);
    if (status == PB_ERR_FORMAT && doubted && in->error) {
        cause = *in->error;
        pb_set_error(in->error, status,
                     "%s; if this is level geometry, make a navigation mesh of it with "
                     "`pb_mesh_read_geometry`",
                     cause.message);
    }
    return status == PB_OK ? settle_edges(in, mesh) : status;
}

pb_status pb_read_obj(pb_text *text, pb_up up, const char *terrain, pb_mesh_builder *builder,
                      pb_mesh **mesh, pb_error *error) {
    reader in = {.text = text, .up = up, .builder = builder, .error = error};
    pb_span line;
    pb_status status = next_statement(&in, &line);
    while (status == PB_OK && line.bytes) {
        status = read_statement(&in, line);
        if (status == PB_OK)
            status = next_statement(&in, &line);
    }
    if (status == PB_OK)
        status = check_indices(&in);
    if (status == PB_OK)
        status = pb_materials_price(&in.materials, text->path, terrain, builder, error);
    if (status == PB_OK && mesh)
        status = make_floor(&in, mesh);
    pb_materials_free(&in.materials);
    free(in.joined.items);
    free(in.walls.items);
    return status;
}

/* Lists the walls that reading would open: those that two faces share, or all if there are seams.
 */
static void print_walls(pb_printer *printer, const pb_mesh *mesh) {
    pb_mesh *open = NULL;
    if (printer->status == PB_OK)
        printer->status =
            pb_mesh_remake(mesh, mesh->info.up, mesh->vertices, NULL, &open, printer->error);
    if (printer->status != PB_OK)
        return;
    pb_mesh *joined;
    pb_status seams = pb_mesh_close_seams(open, NULL, &joined, NULL);
    if (seams == PB_ERR_MEMORY)
        printer->status = pb_fail_memory(printer->error);
    bool all = seams != PB_OK || joined;
    pb_mesh_destroy(joined);
    const char *heading = "g " WALL_GROUP "\n";
    for (uint32_t face = 0; face < mesh->info.faces; face++)
        for (uint32_t corner = mesh->first_corner[face]; corner < mesh->first_corner[face + 1];
             corner++) {
            if (mesh->neighbours[corner] != PB_NO_FACE || (!all && open->neighbours[corner] > face))
                continue;
            pb_print(printer, heading);
            heading = "";
            pb_print_index(printer, "l ", mesh->corners[corner] + 1);
            pb_print_index(printer, " ",
                           mesh->corners[pb_mesh_next_corner(mesh, face, corner)] + 1);
            pb_print(printer, "\n");
        }
    pb_mesh_destroy(open);
}

static void print_vertex(pb_printer *printer, const pb_mesh *mesh, pb_point at) {
    bool flat = mesh->info.up == PB_UP_FLAT;
    pb_print_coordinate(printer, "v ", at.x);
    pb_print_coordinate(printer, " ", flat ? 0 : at.y);
    pb_print_coordinate(printer, " ", flat ? at.y : at.z);
    pb_print(printer, "\n");
}

static void print_links(pb_printer *printer, const pb_mesh *mesh) {
    double cost = -1;
    for (uint32_t i = 0; i < mesh->info.links; i++) {
        const pb_mesh_link *link = &mesh->links[i];
        if (link->cost == INFINITY)
            continue;
        if (link->cost != cost) {
            pb_print_coordinate(printer, "g " LINK_GROUP, cost = link->cost);
            pb_print(printer, "\n");
        }
        print_vertex(printer, mesh, link->from);
        print_vertex(printer, mesh, link->to);
        pb_print(printer, "l -2 -1\n");
    }
}

void pb_print_obj(pb_printer *printer, const pb_mesh *mesh) {
    bool flat = mesh->info.up == PB_UP_FLAT;
    pb_printf(printer, HEADING ", with %c up\n", mesh->info.up == PB_UP_Z ? 'z' : 'y');
    for (uint32_t i = 0; i < mesh->info.vertices; i++)
        print_vertex(printer, mesh, mesh->vertices[i]);
    for (uint32_t index = 0; index < mesh->info.faces; index++) {
        pb_face face = pb_mesh_face(mesh, index);
        if (mesh->costs && (index == 0 || mesh->costs[index] != mesh->costs[index - 1])) {
            pb_print_coordinate(printer, "usemtl " PB_COST_MATERIAL, mesh->costs[index]);
            pb_print(printer, "\n");
        }
        /* Turning y into z is a mirroring, after which the faces must still look up. */
        for (uint32_t i = 0; i < face.corner_count; i++)
            pb_print_index(printer, i ? " " : "f ",
                           face.vertices[flat && i ? face.corner_count - i : i] + 1);
        pb_print(printer, "\n");
    }
    print_walls(printer, mesh);
    print_links(printer, mesh);
}
