/* Reads a Tiled map's tilesets, inline or external, for their tiles' ids, classes and costs. */
#include <inttypes.h>

#include "base/file_size.h"
#include "formats/editor/tiled.h"

enum { MOST_TILESETS = 4096, LAST_GID = 0x0FFFFFFF };

typedef struct tileset {
    int64_t first_gid;
    const pb_node *entry; /* in the map */
    char *name;
} tileset;

typedef struct pricing {
    const pb_tree *map;
    pb_palette *palette;
    pb_reading *reading;
    pb_list sets;  /* tileset, by rising first_gid */
    pb_list names; /* char *: copies, which outlive an external tileset's tree */
    uint64_t external_bytes, external_nodes;
    pb_error *error;
} pricing;

static char *keep_name(pricing *job, const char *name) {
    char **kept = pb_list_extend(&job->names, 1, sizeof *kept);
    if (!kept)
        return NULL;
    *kept = malloc(strlen(name) + 1);
    return *kept ? memcpy(*kept, name, strlen(name) + 1) : NULL;
}

static int compare_sets(const void *a, const void *b) {
    int64_t left = ((const tileset *)a)->first_gid, right = ((const tileset *)b)->first_gid;
    return (left > right) - (left < right);
}

static pb_status list_sets(pricing *job) {
    const pb_tree *map = job->map;
    for (const pb_node *entry = pb_tiled_first(map, map->root, "tileset", "tilesets"); entry;
         entry = pb_namesake(entry)) {
        if (job->sets.count == MOST_TILESETS)
            return pb_fail_at(job->error, PB_ERR_LIMIT, map->path, entry->line,
                              "the map is past the limit of %d tilesets", MOST_TILESETS);
        tileset *set = pb_list_extend(&job->sets, 1, sizeof *set);
        if (!set)
            return pb_fail_memory(job->error);
        *set = (tileset){.entry = entry};
        pb_status status =
            pb_child_integer(map, entry, "firstgid", 1, LAST_GID, &set->first_gid, job->error);
        if (status != PB_OK)
            return status;
    }
    if (job->sets.count)
        qsort(job->sets.items, job->sets.count, sizeof(tileset), compare_sets);
    return PB_OK;
}

/* Properties are a list of names and values, or before Tiled 1.2 a JSON object. */
static const pb_node *find_cost(const pb_tree *tree, const pb_node *tile) {
    const pb_node *list = pb_child(tile, "properties");
    for (const pb_node *property = tree->is_xml ? pb_child(list, "property") : list; property;
         property = pb_namesake(property)) {
        const char *name = pb_child_text(property, "name");
        if (name && pb_span_is(pb_span_trim(pb_span_of(name)), "cost"))
            return pb_child(property, "value") ? pb_child(property, "value") : property;
    }
    return pb_child(tree->is_xml ? NULL : list ? list : tile, "cost");
}

static pb_status read_tile(pricing *job, const pb_tree *tree, const pb_node *tile, int64_t id,
                           const tileset *set, int64_t end_gid) {
    const char *name = pb_child_text(tile, pb_child(tile, "class") ? "class" : "type");
    const pb_node *cost = find_cost(tree, tile);
    if (id < 0 || id >= end_gid - set->first_gid || (!name && !cost))
        return PB_OK;
    pb_kind *kind;
    pb_status status = pb_palette_kind(job->palette, tree->path, (uint32_t)(set->first_gid + id),
                                       &kind, job->error);
    if (status != PB_OK)
        return status;
    if (name && *name) {
        kind->name = keep_name(job, name);
        if (!kind->name)
            return pb_fail_memory(job->error);
    }
    /* A tile that the layer does not use may mean something else by its cost. */
    if (!cost || !kind->cells)
        return PB_OK;
    pb_span text = pb_span_of(cost->text ? cost->text : "");
    kind->priced = true;
    if (!pb_parse_terrain_cost(text, &kind->cost))
        return pb_node_fail(tree, cost, job->error,
                            "tile %" PRId64 " has the cost %s; write a positive number, or 0 or "
                            "'blocked' for a wall",
                            id, pb_quoted(text).text);
    return PB_OK;
}

static void note_image(pricing *job, const pb_tree *tree, const pb_node *owner) {
    const pb_node *image = pb_child(owner, "image");
    pb_note_named_file(job->reading, tree->path,
                       tree->is_xml || !image ? pb_child_text(image, "source") : image->text);
}

static pb_status read_tiles(pricing *job, const pb_tree *tree, const pb_node *content, tileset *set,
                            int64_t end_gid) {
    const char *name = pb_child_text(content, "name");
    set->name = keep_name(job, name ? name : "");
    if (!set->name)
        return pb_fail_memory(job->error);
    note_image(job, tree, content);
    pb_status status = PB_OK;
    int64_t id;
    for (const pb_node *tile = pb_tiled_first(tree, content, "tile", "tiles");
         tile && status == PB_OK; tile = pb_namesake(tile)) {
        const char *text = pb_child_text(tile, "id");
        note_image(job, tree, tile);
        if (text && pb_parse_integer(pb_span_of(text), &id))
            status = read_tile(job, tree, tile, id, set, end_gid);
    }
    static const char *const keyed_by_id[] = {"tileproperties", "tiles"}; /* JSON before 1.2 */
    for (size_t i = 0; i < 2; i++) {
        const pb_node *old = pb_child(content, keyed_by_id[i]);
        for (const pb_node *tile = old ? old->first : NULL; tile && status == PB_OK;
             tile = tile->next) {
            if (!pb_parse_integer(pb_span_of(tile->name), &id))
                continue;
            note_image(job, tree, tile);
            status = read_tile(job, tree, tile, id, set, end_gid);
        }
    }
    return status;
}

static pb_status read_set(pricing *job, tileset *set, int64_t end_gid) {
    const char *source = pb_child_text(set->entry, "source");
    if (!source || pb_span_starts(pb_span_of(source), ":/")) /* that one is built into Tiled */
        return read_tiles(job, job->map, set->entry, set, end_gid);
    pb_text text;
    pb_tree tree = {0};
    bool json = pb_has_extension(source, ".json") || pb_has_extension(source, ".tsj");
    pb_status status =
        pb_open_named_file(job->reading, job->map->path, source, "tileset", &text, job->error);
    job->external_bytes += status == PB_OK ? pb_file_size(text.file) : 0;
    if (status == PB_OK && job->external_bytes > PB_TREE_BYTES)
        status = pb_fail_at(job->error, PB_ERR_LIMIT, job->map->path, 0,
                            "its tilesets are past the limit of %zu MiB", PB_TREE_BYTES >> 20);
    if (status == PB_OK)
        status = (json ? pb_read_json : pb_read_xml)(&text, &tree, job->error);
    job->external_nodes += tree.nodes;
    if (status == PB_OK && job->external_nodes > PB_TREE_NODES)
        status =
            pb_fail_at(job->error, PB_ERR_LIMIT, job->map->path, 0,
                       "its tilesets are past the limit of %d elements and values", PB_TREE_NODES);
    if (status == PB_OK &&
        (json ? pb_child(tree.root, "layers") != NULL : strcmp(tree.root->name, "tileset") != 0))
        status = pb_node_fail(&tree, tree.root, job->error, "this is not a Tiled tileset");
    if (status == PB_OK)
        status = read_tiles(job, &tree, tree.root, set, end_gid);
    pb_tree_free(&tree);
    pb_text_close(&text);
    return status;
}

/* A gid belongs to the tileset with the largest first gid that is not above it. */
static pb_status identify(const pricing *job, pb_kind *kind) {
    const tileset *sets = job->sets.items;
    size_t count = job->sets.count;
    while (count && sets[count - 1].first_gid > kind->value)
        count--;
    if (!count && job->sets.count && kind->value)
        return pb_fail_at(job->error, PB_ERR_FORMAT, job->map->path, 0,
                          "the layer has the gid %" PRIu32 ", which is in no tileset", kind->value);
    kind->id = kind->value - (count ? sets[count - 1].first_gid : 1);
    kind->set = count ? sets[count - 1].name : NULL;
    return PB_OK;
}

pb_status pb_tiled_price(const pb_tree *tree, const char *terrain, pb_palette *palette,
                         pb_reading *reading, pb_error *error) {
    pricing job = {.map = tree, .palette = palette, .reading = reading, .error = error};
    pb_status status = list_sets(&job);
    tileset *sets = job.sets.items;
    for (size_t i = 0; status == PB_OK && i < job.sets.count; i++)
        status =
            read_set(&job, &sets[i], i + 1 < job.sets.count ? sets[i + 1].first_gid : LAST_GID + 1);
    for (size_t i = 0; status == PB_OK && i < palette->kinds.count; i++)
        status = identify(&job, (pb_kind *)palette->kinds.items + i);
    if (status == PB_OK)
        status = pb_palette_price(palette, terrain, reading, error);
    for (size_t i = 0; i < job.names.count; i++)
        free(((char **)job.names.items)[i]);
    free(job.names.items);
    free(job.sets.items);
    return status;
}
