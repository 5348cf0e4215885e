/* Prices an .obj's faces by their materials, with the terrain text that prices an editor's tiles.
 */
#include "formats/mesh/materials.h"

#include <math.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/grid/palette.h"

bool pb_materials_use(pb_materials *materials, pb_span name) {
    if (!pb_hash_table_reserve(&materials->by_name, materials->names.count + 1))
        return false;
    pb_lookup lookup = pb_hash_table_find(&materials->by_name, XXH3_64bits(name.bytes, name.size));
    while (pb_lookup_next(&lookup)) {
        const char *known = ((char **)materials->names.items)[lookup.item];
        materials->current = lookup.item + 1;
        if (strlen(known) == name.size && memcmp(known, name.bytes, name.size) == 0)
            return true;
    }
    char *copy = calloc(name.size + 1, 1);
    char **added = copy ? pb_list_extend(&materials->names, 1, sizeof *added) : NULL;
    if (!added) {
        free(copy);
        return false;
    }
    *added = memcpy(copy, name.bytes, name.size);
    materials->current = (uint32_t)materials->names.count;
    pb_lookup_add(&lookup, materials->current - 1);
    return true;
}

bool pb_materials_add_face(pb_materials *materials) {
    uint32_t *added = pb_list_extend(&materials->of_faces, 1, sizeof *added);
    if (added)
        *added = materials->current;
    return added;
}

/* Kind i is what `of_faces` calls i. */
static pb_status list_kinds(const pb_materials *materials, const char *path, pb_palette *palette,
                            pb_error *error) {
    for (uint32_t i = 0; i <= materials->names.count; i++) {
        pb_kind *kind;
        pb_status status = pb_palette_kind(palette, path, i + 1, &kind, error);
        if (status != PB_OK)
            return status;
        kind->name = i ? ((char **)materials->names.items)[i - 1] : "default";
        kind->id = -1;
        kind->cost = 1;
        size_t prefix = strlen(PB_COST_MATERIAL);
        kind->priced = strncmp(kind->name, PB_COST_MATERIAL, prefix) == 0;
        if (kind->priced && !pb_parse_terrain_cost(pb_span_of(kind->name + prefix), &kind->cost))
            return pb_fail_at(error, PB_ERR_FORMAT, path, 0,
                              "the material %s should end in a positive cost",
                              pb_quoted(pb_span_of(kind->name)).text);
    }
    const uint32_t *of_faces = materials->of_faces.items;
    for (size_t face = 0; face < materials->of_faces.count; face++)
        ((pb_kind *)palette->kinds.items)[of_faces[face]].cells++;
    return PB_OK;
}

/* A number names no material, so what is a warning for tiles is an error here. */
static pb_status apply_terrain(pb_palette *palette, const char *path, const char *terrain,
                               pb_error *error) {
    pb_reading *notes = calloc(1, sizeof *notes);
    if (!notes)
        return pb_fail_memory(error);
    pb_status status = pb_palette_price(palette, terrain, notes, error);
    if (status == PB_OK && pb_reading_warning(notes, 0))
        status = pb_fail(error, PB_ERR_ARGUMENT, "%s", pb_reading_warning(notes, 0));
    if (status != PB_OK)
        pb_locate_error(error, path, 0);
    pb_reading_destroy(notes);
    return status;
}

void pb_drop_blocked_faces(pb_mesh_builder *builder) {
    uint32_t *corners = builder->corners.items, *sizes = builder->sizes.items,
             *numbers = builder->numbers.items;
    uint64_t *lines = builder->lines.items;
    double *costs = builder->costs.items;
    size_t kept = 0, kept_corners = 0;
    for (size_t face = 0, corner = 0; face < builder->sizes.count; face++) {
        uint32_t size = sizes[face];
        if ((costs[kept] = costs[face]) > 0) {
            memmove(corners + kept_corners, corners + corner, size * sizeof *corners);
            sizes[kept] = size;
            numbers[kept] = numbers[face];
            lines[kept++] = lines[face];
            kept_corners += size;
        }
        corner += size;
    }
    builder->sizes.count = builder->numbers.count = builder->lines.count = builder->costs.count =
        kept;
    builder->corners.count = kept_corners;
}

pb_status pb_materials_price(const pb_materials *materials, const char *path, const char *terrain,
                             pb_mesh_builder *builder, pb_error *error) {
    pb_palette palette = {0};
    pb_status status = list_kinds(materials, path, &palette, error);
    if (status == PB_OK && terrain)
        status = apply_terrain(&palette, path, terrain, error);
    if (status == PB_OK && !pb_list_extend(&builder->costs, builder->sizes.count, sizeof(double)))
        status = pb_fail_memory(error);
    const uint32_t *of_faces = materials->of_faces.items;
    double *costs = builder->costs.items, dearest = 0;
    for (size_t face = 0; status == PB_OK && face < builder->sizes.count; face++)
        dearest =
            fmax(dearest, costs[face] = ((pb_kind *)palette.kinds.items)[of_faces[face]].cost);
    pb_palette_free(&palette);
    if (status == PB_OK && dearest == 0)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, "every face's material is blocked");
    return status;
}

void pb_materials_free(pb_materials *materials) {
    for (size_t i = 0; i < materials->names.count; i++)
        free(((char **)materials->names.items)[i]);
    free(materials->names.items);
    free(materials->by_name.slots);
    free(materials->of_faces.items);
}
