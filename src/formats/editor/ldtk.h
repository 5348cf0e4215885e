/* The parts of the LDtk reader. */
#ifndef PB_FORMATS_EDITOR_LDTK_H
#define PB_FORMATS_EDITOR_LDTK_H

#include "formats/editor/choice.h"
#include "formats/editor/scene.h"

/* Adds a level to the scene, with the name, position and depth of `level`. `node` is in `tree`,
 * which is the project or the level's own file. */
pb_status pb_ldtk_add_level(pb_editor_scene *scene, const pb_tree *project, const pb_tree *tree,
                            const pb_node *node, pb_level level, bool last);

/* Gives the scene the markers of a layer's entities, and counts those that it blocks. */
pb_status pb_ldtk_read_entities(pb_editor_scene *scene, const pb_tree *tree, const pb_node *layer,
                                bool is_wall, size_t *blockers, bool *has_markers);

/* Where a layer's top left lies in its level, and the side of its cells. Both are in pixels. */
pb_status pb_ldtk_measure_layer(const pb_tree *tree, const pb_node *layer, pb_xy *offset,
                                double *side, pb_error *error);

#endif
