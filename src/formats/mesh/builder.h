/* What the readers and writers of mesh files share. */
#ifndef PB_FORMATS_MESH_BUILDER_H
#define PB_FORMATS_MESH_BUILDER_H

#include <pathbake/mesh_file.h>

#include "base/list.h"
#include "text/printer.h"
#include "text/text.h"

/* A mesh as its file has it. Starts as all zero. */
typedef struct pb_mesh_builder {
    pb_list vertices;   /* pb_point */
    pb_list corners;    /* uint32_t */
    pb_list neighbours; /* uint32_t, by corner; empty if the format has none */
    pb_list sizes;      /* uint32_t, by face */
    pb_list numbers;    /* uint32_t, by face and rising: what the file calls it */
    pb_list lines;      /* uint64_t, by face */
    pb_list costs;      /* double, by face; empty if the file has none */
    pb_list links;      /* pb_mesh_link */
    pb_list link_lines; /* uint64_t */
} pb_mesh_builder;

void pb_mesh_builder_free(pb_mesh_builder *builder);

/* Its faces, without the links. */
pb_mesh_source pb_mesh_builder_source(const pb_mesh_builder *builder, pb_up up);

/* Puts the file and line before a message that may start "face N". Returns the reader's status. */
pb_status pb_mesh_builder_blame(const pb_text *text, const pb_mesh_builder *builder,
                                const pb_error *cause, pb_error *error);

/* Reads `axes` coordinates from the words. */
pb_status pb_mesh_builder_vertex(pb_text *text, const pb_span *words, size_t axes,
                                 pb_mesh_builder *builder, pb_error *error);

/* Notes a face on the current line, and sets *corners to room for its vertices. */
pb_status pb_mesh_builder_face(const pb_text *text, uint32_t number, uint32_t size,
                               pb_mesh_builder *builder, uint32_t **corners, pb_error *error);

/* Notes a link on the current line. */
pb_status pb_mesh_builder_link(const pb_text *text, pb_mesh_link link, pb_mesh_builder *builder,
                               pb_error *error);

/* Adds links to a mesh, and blames a bad one on its line. */
pb_status pb_add_links_of_file(const char *path, const pb_mesh_link *links, const uint64_t *lines,
                               size_t count, double snap, pb_mesh *mesh, pb_error *error);

/* Adds those of the options' `links_path`. */
pb_status pb_read_mesh_links(const pb_mesh_read_options *options, pb_mesh *mesh, pb_error *error);

/* Makes the mesh, without its links, and blames a bad face on its line. */
pb_status pb_mesh_builder_finish(const pb_text *text, const pb_mesh_builder *builder, pb_up up,
                                 pb_mesh **mesh, pb_error *error);

/* The first and last steps of a public reader. One checks the arguments and fills in the options.
 * The other adds the options' links, and frees the mesh if the status is then a failure. */
pb_status pb_begin_mesh_read(const char *path, const pb_mesh_read_options *given,
                             pb_mesh_read_options *options, pb_mesh **mesh, pb_error *error);
pb_status pb_end_mesh_read(pb_status status, const pb_mesh_read_options *options, pb_mesh **mesh,
                           pb_error *error);

/* Reads a file of either format, by its extension. */
pb_status pb_read_mesh_text(pb_text *text, pb_up up, const char *terrain, pb_mesh **mesh,
                            pb_error *error);

/* The builder is the readers' work space, which their caller frees. */
pb_status pb_read_polyanya(pb_text *text, pb_mesh_builder *builder, pb_mesh **mesh,
                           pb_error *error);
/* With NULL for `mesh`, it only fills the builder, in which blocked faces then stay at a cost of 0.
 */
pb_status pb_read_obj(pb_text *text, pb_up up, const char *terrain, pb_mesh_builder *builder,
                      pb_mesh **mesh, pb_error *error);

/* Prints `before`, and then digits enough to read the same value back. */
void pb_print_coordinate(pb_printer *printer, const char *before, double value);

/* Prints `before`, and then an integer. */
void pb_print_index(pb_printer *printer, const char *before, int64_t value);

void pb_print_polyanya(pb_printer *printer, const pb_mesh *flat);
void pb_print_obj(pb_printer *printer, const pb_mesh *mesh);

#endif
