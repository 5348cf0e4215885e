/* Reads a Tiled map's tilesets, inline or external, for their tiles' classes and properties. */
#include <inttypes.h>

#include "base/file_size.h"
#include "formats/editor/tiled.h"

enum { MOST_FILES = 4096 };

typedef struct named_file {
    const pb_tree *owner;
    const char *name;
    pb_tree tree;
} named_file;

/* Properties are a list of names and values, or before Tiled 1.2 a JSON object. */
const pb_node *pb_tiled_property(const pb_tree *tree, const pb_node *owner, const char *name) {
    const pb_node *list = pb_child(owner, "properties");
    for (const pb_node *property = tree->is_xml ? pb_child(list, "property") : list; property;
         property = pb_namesake(property)) {
        const char *own = pb_child_text(property, "name");
        if (own && pb_same_name(pb_span_of(own), name))
            return pb_child(property, "value") ? pb_child(property, "value") : property;
    }
    bool is_bare = owner && owner->parent && strcmp(owner->parent->name, "tileproperties") == 0;
    return tree->is_xml ? NULL : pb_child(is_bare ? owner : list, name);
}

const char *pb_tiled_solidity(pb_editor_scene *scene, const pb_tree *tree, const pb_node *owner) {
    const char *chosen = scene->options->solid;
    const pb_node *value = pb_tiled_property(tree, owner, chosen ? chosen : "collides");
    const pb_node *solid = chosen ? NULL : pb_tiled_property(tree, owner, "solid");
    if (solid && (!value || pb_is_true(solid->text)))
        value = solid;
    scene->solid_is_known |= value != NULL;
    return value ? value->text : NULL;
}

const char *pb_tiled_class(const pb_node *node) {
    const char *name = pb_child_text(node, pb_child(node, "class") ? "class" : "type");
    return name && *name ? name : NULL;
}

static pb_status read_file(pb_tiled_map *map, named_file *file, const char *what) {
    pb_editor_scene *scene = map->scene;
    bool json = pb_has_extension(file->name, ".json") || pb_has_extension(file->name, ".tsj") ||
                pb_has_extension(file->name, ".tj");
    pb_text text;
    pb_status status = pb_open_named_file(scene->source->reading, file->owner->path, file->name,
                                          what, &text, scene->error);
    map->file_bytes += status == PB_OK ? pb_file_size(text.file) : 0;
    if (status == PB_OK && map->file_bytes > PB_TREE_BYTES)
        status = pb_fail_at(scene->error, PB_ERR_LIMIT, map->tree->path, 0,
                            "its %ss are past the limit of %zu MiB", what, PB_TREE_BYTES >> 20);
    if (status == PB_OK) {
        status = (json ? pb_read_json : pb_read_xml)(&text, &file->tree, scene->error);
        file->tree.path = pb_scene_text(scene, "%s", text.path);
    }
    pb_text_close(&text);
    map->file_nodes += file->tree.nodes;
    if (status == PB_OK && map->file_nodes > PB_TREE_NODES)
        return pb_fail_at(scene->error, PB_ERR_LIMIT, map->tree->path, 0,
                          "its %ss are past the limit of %d elements and values", what,
                          PB_TREE_NODES);
    return status;
}

pb_status pb_tiled_open(pb_tiled_map *map, const pb_tree *owner, const char *name, const char *what,
                        const pb_tree **tree) {
    pb_error *error = map->scene->error;
    for (size_t i = 0; i < map->files.count; i++) {
        const named_file *file = ((named_file **)map->files.items)[i];
        *tree = &file->tree;
        if (file->owner == owner && strcmp(file->name, name) == 0)
            return PB_OK;
    }
    if (map->files.count == MOST_FILES)
        return pb_fail_at(error, PB_ERR_LIMIT, map->tree->path, 0,
                          "the map is past the limit of %d tilesets and templates", MOST_FILES);
    named_file *file = calloc(1, sizeof *file);
    if (!file)
        return pb_fail_memory(error);
    *file = (named_file){.owner = owner, .name = name};
    pb_status status = read_file(map, file, what);
    named_file **kept =
        status == PB_OK ? pb_list_extend(&map->files, 1, sizeof(named_file *)) : NULL;
    if (kept) {
        *kept = file;
        *tree = &file->tree;
        return PB_OK;
    }
    pb_tree_free(&file->tree);
    free(file);
    if (status != PB_OK)
        return status;
    return pb_fail_memory(error);
}

void pb_tiled_free_files(pb_tiled_map *map) {
    for (size_t i = 0; i < map->tilesets.count; i++)
        free(((pb_tileset *)map->tilesets.items)[i].tiles.items);
    for (size_t i = 0; i < map->files.count; i++) {
        named_file *file = ((named_file **)map->files.items)[i];
        pb_tree_free(&file->tree);
        free(file);
    }
    free(map->tilesets.items);
    free(map->files.items);
}

static void note_image(const pb_tiled_map *map, const pb_tree *tree, const pb_node *owner) {
    const pb_node *image = pb_child(owner, "image");
    pb_note_named_file(map->scene->source->reading, tree->path,
                       tree->is_xml || !image ? pb_child_text(image, "source") : image->text);
}

/* A point only marks a spot on a tile, such as where a lamp shines. */
static const pb_node *shapes_of(const pb_tree *tree, const pb_node *tile) {
    const pb_node *first = pb_tiled_first(tree, pb_child(tile, "objectgroup"), "object", "objects");
    for (const pb_node *shape = first; shape; shape = pb_namesake(shape))
        if (!pb_child(shape, "point") || pb_child_is(shape, "point", "false"))
            return first;
    return NULL;
}

static bool add_tile(pb_tiled_map *map, pb_tileset *set, const char *id, const pb_node *node,
                     bool is_bare) {
    pb_tile tile = {.node = is_bare ? NULL : node, .old_properties = is_bare ? node : NULL};
    note_image(map, set->tree, tile.node);
    if (!id || !pb_parse_integer(pb_span_of(id), &tile.id) || tile.id < 0 || tile.id > PB_GID_BITS)
        return true;
    tile.shapes = shapes_of(set->tree, tile.node);
    tile.is_solid = pb_is_true(pb_tiled_solidity(map->scene, set->tree, node)) || tile.shapes;
    map->has_solid_tiles |= tile.is_solid;
    pb_tile *added = pb_list_extend(&set->tiles, 1, sizeof *added);
    if (added)
        *added = tile;
    return added != NULL;
}

/* For tiles and tilesets, which both start with their number. */
static int compare_numbers(const void *a, const void *b) {
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static void merge_tiles(pb_list *list) {
    pb_tile *tiles = list->items;
    size_t kept = 0;
    if (list->count)
        qsort(tiles, list->count, sizeof *tiles, compare_numbers);
    for (size_t i = 0; i < list->count; i++) {
        if (!kept || tiles[kept - 1].id != tiles[i].id) {
            tiles[kept++] = tiles[i];
            continue;
        }
        pb_tile *last = &tiles[kept - 1];
        last->is_solid |= tiles[i].is_solid;
        if (tiles[i].node) {
            last->node = tiles[i].node;
            last->shapes = tiles[i].shapes;
        } else {
            last->old_properties = tiles[i].old_properties;
        }
    }
    list->count = kept;
}

static pb_status read_tiles(pb_tiled_map *map, pb_tileset *set) {
    const char *name = pb_child_text(set->node, "name");
    set->name = pb_scene_text(map->scene, "%s", name ? name : "");
    note_image(map, set->tree, set->node);
    bool done = true;
    for (const pb_node *tile = pb_tiled_first(set->tree, set->node, "tile", "tiles"); tile && done;
         tile = pb_namesake(tile))
        done = add_tile(map, set, pb_child_text(tile, "id"), tile, false);
    static const char *const keyed_by_id[] = {"tiles", "tileproperties"}; /* JSON before 1.2 */
    for (size_t i = 0; i < 2; i++) {
        const pb_node *old = pb_child(set->node, keyed_by_id[i]);
        for (const pb_node *tile = old ? old->first : NULL; tile && done; tile = tile->next)
            done = add_tile(map, set, tile->name, tile, i == 1);
    }
    merge_tiles(&set->tiles);
    if (!done)
        return pb_fail_memory(map->scene->error);
    return pb_scene_spend(map->scene, 64 * (uint64_t)set->tiles.count);
}

pb_status pb_tiled_read_tileset(pb_tiled_map *map, const pb_tree *owner, const pb_node *entry,
                                pb_tileset *set) {
    pb_error *error = map->scene->error;
    *set = (pb_tileset){.tree = owner, .node = entry};
    pb_status status =
        pb_child_integer(owner, entry, "firstgid", 1, PB_GID_BITS, &set->first_gid, error);
    const char *source = pb_child_text(entry, "source");
    if (status == PB_OK && source && !pb_span_starts(pb_span_of(source), ":/")) { /* built in */
        status = pb_tiled_open(map, owner, source, "tileset", &set->tree);
        if (status != PB_OK)
            return status;
        set->node = set->tree->root;
        if (set->tree->is_xml ? strcmp(set->node->name, "tileset") != 0
                              : pb_child(set->node, "layers") != NULL)
            return pb_node_fail(set->tree, set->node, error, "this is not a Tiled tileset");
    }
    return status == PB_OK ? read_tiles(map, set) : status;
}

pb_status pb_tiled_read_tilesets(pb_tiled_map *map) {
    const pb_tree *tree = map->tree;
    pb_status status = PB_OK;
    for (const pb_node *entry = pb_tiled_first(tree, tree->root, "tileset", "tilesets");
         entry && status == PB_OK; entry = pb_namesake(entry)) {
        if (map->tilesets.count == MOST_FILES)
            return pb_fail_at(map->scene->error, PB_ERR_LIMIT, tree->path, entry->line,
                              "the map is past the limit of %d tilesets", MOST_FILES);
        pb_tileset *set = pb_list_extend(&map->tilesets, 1, sizeof *set);
        if (!set)
            return pb_fail_memory(map->scene->error);
        status = pb_tiled_read_tileset(map, tree, entry, set);
    }
    if (map->tilesets.count)
        qsort(map->tilesets.items, map->tilesets.count, sizeof(pb_tileset), compare_numbers);
    return status;
}

/* A gid belongs to the tileset with the largest first gid that is not above it. */
const pb_tileset *pb_tiled_tileset_of(const pb_tiled_map *map, uint32_t gid) {
    const pb_tileset *sets = map->tilesets.items;
    size_t low = 0, high = map->tilesets.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sets[middle].first_gid <= (gid & PB_GID_BITS))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &sets[low - 1] : NULL;
}

const pb_tile *pb_tiled_tile_of(const pb_tileset *set, uint32_t gid) {
    if (!set || !set->tiles.count)
        return NULL;
    int64_t id = (gid & PB_GID_BITS) - set->first_gid;
    return bsearch(&id, set->tiles.items, set->tiles.count, sizeof(pb_tile), compare_numbers);
}

static pb_status name_kind(const pb_tiled_map *map, const pb_tileset *set, const pb_tile *tile,
                           pb_palette *palette) {
    pb_error *error = map->scene->error;
    const char *name = pb_tiled_class(tile->node);
    const pb_node *cost = pb_tiled_property(set->tree, tile->old_properties, "cost");
    cost = cost ? cost : pb_tiled_property(set->tree, tile->node, "cost");
    int64_t gid = set->first_gid + tile->id;
    if ((!name && !cost) || gid > PB_GID_BITS || pb_tiled_tileset_of(map, (uint32_t)gid) != set)
        return PB_OK;
    pb_kind *kind;
    pb_status status = pb_palette_kind(palette, set->tree->path, (uint32_t)gid, &kind, error);
    if (status != PB_OK)
        return status;
    kind->name = name;
    /* A tile that no layer uses may mean something else by its cost. */
    if (!cost || !kind->cells)
        return PB_OK;
    pb_span text = pb_span_of(cost->text ? cost->text : "");
    kind->priced = true;
    if (!pb_parse_terrain_cost(text, &kind->cost))
        return pb_node_fail(set->tree, cost, error,
                            "tile %" PRId64 " has the cost %s; write a positive number, or 0 or "
                            "'blocked' for a wall",
                            tile->id, pb_quoted(text).text);
    return PB_OK;
}

pb_status pb_tiled_name_kinds(const pb_tiled_map *map, pb_palette *palette) {
    pb_status status = PB_OK;
    for (size_t i = 0; i < map->tilesets.count; i++) {
        const pb_tileset *set = (const pb_tileset *)map->tilesets.items + i;
        for (size_t at = 0; status == PB_OK && at < set->tiles.count; at++)
            status = name_kind(map, set, (const pb_tile *)set->tiles.items + at, palette);
    }
    for (size_t i = 0; status == PB_OK && i < palette->kinds.count; i++) {
        pb_kind *kind = (pb_kind *)palette->kinds.items + i;
        const pb_tileset *set = pb_tiled_tileset_of(map, kind->value);
        if (!set && map->tilesets.count && kind->value)
            return pb_fail_at(map->scene->error, PB_ERR_FORMAT, map->tree->path, 0,
                              "a layer has the gid %" PRIu32 ", which is in no tileset",
                              kind->value);
        kind->id = kind->value - (set ? set->first_gid : 1);
        kind->set = set ? set->name : NULL;
    }
    return status;
}
