/* Copies all that a map owns to bytes and back. One walk does both, so the two can't disagree. */
#include <pathbake/map_pack.h>

#include "base/crc32c.h"
#include "base/pages.h"
#include "base/shared_bytes.h"
#include "map/origin.h"
#include "map/surface/surface.h"
#include "mesh/graph.h"

enum { MOST_BLOCKS = 64 };

typedef struct pack_header {
    uint32_t checksum; /* of all that follows the header */
    char release[20];
    uint32_t struct_sizes[6];
} pack_header;

/* Where some of the map's memory went. */
typedef struct packed_block {
    uintptr_t address;
    size_t size, offset;
} packed_block;

typedef struct packer {
    const uint8_t *in; /* when unpacking */
    uint8_t *out;      /* when packing; with neither, the bytes are only counted */
    size_t used;
    bool out_of_memory;
    packed_block blocks[MOST_BLOCKS];
    size_t block_count;
} packer;

static void copy_bytes(packer *pack, void *bytes, size_t size) {
    if (pack->in && bytes)
        memcpy(bytes, pack->in + pack->used, size);
    if (pack->out)
        memcpy(pack->out + pack->used, bytes, size);
    if (pack->out && pack->block_count < MOST_BLOCKS)
        pack->blocks[pack->block_count++] = (packed_block){(uintptr_t)bytes, size, pack->used};
    pack->used += size;
}

/* A `field` is the address of a pointer in memory that has been copied already. */

static void *pointer_at(const void *field) {
    void *pointer;
    memcpy(&pointer, field, sizeof pointer);
    return pointer;
}

/* Points the field there when unpacking. When packing, puts `mark` in place of its address, so that
 * equal maps give equal bytes. */
static void settle(packer *pack, const void *field, const void *target, uintptr_t mark) {
    if (pack->in)
        memcpy((void *)field, &target, sizeof target);
    for (const packed_block *at = pack->blocks; at < pack->blocks + pack->block_count; at++)
        if ((uintptr_t)field - at->address < at->size)
            memcpy(pack->out + at->offset + ((uintptr_t)field - at->address), &mark, sizeof mark);
}

/* Returns whether the field has a block, which when unpacking is `made`. */
static bool take_block(packer *pack, const void *field, void *made) {
    settle(pack, field, made, 1);
    pack->out_of_memory |= !pointer_at(field);
    return pointer_at(field) != NULL;
}

static bool copy_array(packer *pack, const void *field, size_t count, size_t item_size) {
    if (!pointer_at(field))
        return false;
    bool wanted = pack->in && !pack->out_of_memory;
    if (!take_block(pack, field, wanted ? pb_map_array(count, item_size) : NULL))
        return false;
    copy_bytes(pack, pointer_at(field), count * item_size);
    return true;
}

#define COPY(field, count) copy_array(pack, &(field), count, sizeof *(field))

static void copy_pages(packer *pack, double *const *field, size_t count) {
    bool wanted = pack->in && !pack->out_of_memory;
    if (*field && take_block(pack, field, wanted ? pb_pages_alloc(count * sizeof **field) : NULL))
        copy_bytes(pack, *field, count * sizeof **field);
}

/* For a pointer into another block. */
static void point_into(packer *pack, const void *field, const void *block) {
    uintptr_t held = (uintptr_t)pointer_at(field);
    if (held)
        settle(pack, field, pack->in && block ? (const char *)block + (held - 1) : NULL,
               held - (uintptr_t)block + 1);
}

static size_t copy_size(packer *pack, size_t size) {
    if (pack->out_of_memory) /* so the place in the bytes is lost */
        return 0;
    size_t blocks = pack->block_count;
    copy_bytes(pack, &size, sizeof size);
    pack->block_count = blocks;
    return size;
}

static void copy_shared(packer *pack, pb_shared_bytes *const *field) {
    if (!*field)
        return;
    size_t size = copy_size(pack, pack->in ? 0 : (*field)->size);
    bool wanted = pack->in && !pack->out_of_memory;
    if (take_block(pack, field, wanted ? pb_share_bytes(NULL, size) : NULL))
        copy_bytes(pack, (*field)->bytes, size);
}

static void copy_doors(packer *pack, const pb_door_list *doors) {
    size_t size = 0;
    for (size_t i = 0; !pack->in && i < doors->count; i++) {
        const char *end = doors->items[i].name + strlen(doors->items[i].name) + 1;
        size_t reach = (size_t)(end - (const char *)doors->items);
        size = reach > size ? reach : size;
    }
    if (!copy_array(pack, &doors->items, copy_size(pack, size), 1))
        return;
    for (size_t i = 0; i < doors->count; i++) {
        point_into(pack, &doors->items[i].name, doors->items);
        point_into(pack, &doors->items[i].cells, doors->items);
    }
}

static void copy_origin(packer *pack, const pb_map *map) {
    if (!COPY(map->origin, 1))
        return;
    const pb_map_origin *origin = map->origin;
    COPY(origin->cramped, origin->cramped_count);
    COPY(origin->links, origin->link_count);
    COPY(origin->forbidden, origin->forbidden_count);
    COPY(origin->arc_costs, map->arc_count);
    copy_doors(pack, &origin->doors);
}

static void copy_surface(packer *pack, const pb_map *map) {
    const pb_layout *layout = &map->layout;
    COPY(map->leaps, layout->sites);
    if (COPY(map->measures, 1)) {
        copy_pages(pack, &map->measures->heights, layout->sites);
        COPY(map->measures->row_lengths, 2 * (size_t)layout->height);
    }
    if (!COPY(map->surface, 1))
        return;
    pb_cost_surface *surface = map->surface;
    copy_pages(pack, &surface->costs, layout->sites);
    COPY(surface->rows, map->measures && map->measures->row_lengths ? layout->height : 1);
    point_into(pack, &surface->measures, map->measures);
    settle(pack, &surface->weigh, NULL, 0);
    if (pack->in)
        pb_choose_weighing(surface);
}

static void point_view(packer *pack, const pb_mesh_view *view, const pb_mesh_layout *owner) {
    point_into(pack, &view->vertices, owner->vertices);
    point_into(pack, &view->heights, owner->heights);
    point_into(pack, &view->triangles, owner->triangles);
    point_into(pack, &view->cells.first, owner->cell_first);
    point_into(pack, &view->cells.triangles, owner->cell_triangles);
}

static void copy_triangles(packer *pack, const pb_mesh_layout *layout) {
    const pb_mesh_view *view = &layout->view;
    size_t vertices = view->vertex_count + (size_t)1, triangles = view->triangle_count + (size_t)1;
    COPY(layout->goals, 4 * triangles);
    COPY(layout->inland, vertices);
    COPY(layout->vertices, vertices * PB_VERTEX_BYTES);
    COPY(layout->heights, vertices * PB_HEIGHT_BYTES);
    COPY(layout->triangles, triangles * PB_TRIANGLE_BYTES);
    COPY(layout->cell_first, 4 * ((size_t)view->cells.columns * view->cells.rows + 1));
    COPY(layout->cell_triangles, 4 * (view->cells.entries + (size_t)1));
    point_view(pack, view, layout);
    if (!COPY(layout->whole, 1))
        return;
    copy_triangles(pack, layout->whole);
    point_view(pack, &layout->floor.view, layout->whole);
}

static void copy_mesh(packer *pack, const pb_layout *layout) {
    bool wanted = pack->in && !pack->out_of_memory;
    if (!layout->mesh ||
        !take_block(pack, &layout->mesh, wanted ? pb_mesh_sites_create(layout->sites) : NULL))
        return;
    pb_mesh_sites *sites = layout->mesh;
    copy_bytes(pack, &sites->snap, sizeof sites->snap);
    copy_bytes(pack, sites->middles, layout->sites * sizeof *sites->middles);
    copy_bytes(pack, &sites->triangles, sizeof sites->triangles);
    copy_triangles(pack, &sites->triangles);
}

/* Without memory it still goes on, so that every pointer ends as a block or as NULL. */
static void copy_map(packer *pack, pb_map *map) {
    copy_bytes(pack, map, sizeof *map);
    const size_t sites = map->layout.sites;
    COPY(map->directions, sites);
    COPY(map->terrains, map->terrain_count + (size_t)1);
    COPY(map->terrain8, sites);
    COPY(map->terrain32, sites);
    COPY(map->symbols, sites);
    COPY(map->water, sites);
    COPY(map->first_arc, sites + 1);
    COPY(map->arc_head, map->arc_count);
    COPY(map->arc_weight, map->arc_count);
    COPY(map->coordinates, 2 * sites);
    copy_shared(pack, &map->ids);
    copy_shared(pack, &map->crs);
    point_into(pack, &map->layout.ids, map->ids ? map->ids->bytes : NULL);
    copy_origin(pack, map);
    copy_surface(pack, map);
    copy_mesh(pack, &map->layout);
}

static pack_header header_of(const uint8_t *bytes, size_t size) {
    pack_header header = {0,
                          PB_VERSION,
                          {sizeof(pb_map), sizeof(pb_map_origin), sizeof(pb_cost_surface),
                           sizeof(pb_measures), sizeof(pb_mesh_layout), sizeof(pb_terrain)}};
    header.checksum = pb_crc32c(0, bytes + sizeof header, size - sizeof header);
    return header;
}

size_t pb_map_pack(const pb_map *map, void *bytes) {
    packer pack = {.out = bytes, .used = sizeof(pack_header)};
    copy_map(&pack, (pb_map *)map); /* which only reads it */
    if (bytes) {
        pack_header header = header_of(bytes, pack.used);
        memcpy(bytes, &header, sizeof header);
    }
    return pack.used;
}

pb_status pb_map_unpack(const void *bytes, size_t size, pb_map **map, pb_error *error) {
    if (!bytes || !map)
        return pb_fail(error, PB_ERR_ARGUMENT, "the bytes and map must not be NULL");
    *map = NULL;
    if (size <= sizeof(pack_header))
        return pb_fail(error, PB_ERR_DAMAGED, "the packed map is cut short");
    pack_header header = header_of(bytes, size);
    if (memcmp(bytes, &header, sizeof header.checksum) != 0)
        return pb_fail(error, PB_ERR_DAMAGED, "the packed map fails its checksum");
    if (memcmp(bytes, &header, sizeof header) != 0)
        return pb_fail(error, PB_ERR_VERSION,
                       "the map was packed by another release, or on another kind of machine");
    packer pack = {.in = bytes, .used = sizeof header};
    pb_map *made = malloc(sizeof *made);
    if (made)
        copy_map(&pack, made);
    if (made && !pack.out_of_memory) {
        *map = made;
        return PB_OK;
    }
    pb_map_destroy(made);
    return pb_fail_memory(error);
}
