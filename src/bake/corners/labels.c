/* Numbers the hubs, splits each corner's label between its jump points, and packs the result. */
#include "bake/corners/labels.h"

#include "base/array.h"
#include "engine/scratch.h"

enum { GROUP = 64 }; /* corners to a task */

/* The labels of a group of corners, before it is known where they go. */
typedef struct group {
    uint8_t *entries;
    size_t count;
    uint64_t first;
} group;

/* Arrays by way and rank, or by way and group, have the second way after the first. */
typedef struct packing {
    pb_corner_grid *grid;
    pb_hubs *hubs;
    size_t tree_count, group_count; /* the second is of one way */
    bool wide;
    pb_turn_tree *trees;
    uint32_t *numbers; /* of the hubs in the table, by rank */
    uint32_t *ranks;   /* the reverse */
    uint8_t *bands;    /* by number */
    group *groups;
} packing;

static unsigned tier_of(uint32_t rank) {
    unsigned tier = 0;
    for (uint64_t end = 256; rank >= end; end *= 16)
        tier++;
    return tier;
}

/* By tiers of rank, and within each by place. Two far cells then share only the first bands, and
 * two near ones a few stretches of the others. */
static pb_status number_hubs(pb_worker *worker, packing *p) {
    uint32_t count = p->hubs->nodes, next[8] = {0};
    uint32_t *rank_of = PB_TAKE(worker, uint32_t, count);
    if (!rank_of)
        return PB_ERR_MEMORY;
    for (uint32_t rank = count; rank-- > 0;) {
        rank_of[p->hubs->order[rank]] = rank;
        next[tier_of(rank)] = rank;
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t rank = rank_of[corner];
        p->numbers[rank] = next[tier_of(rank)]++;
        p->ranks[p->numbers[rank]] = rank;
    }
    return PB_OK;
}

/* Bands get equal shares of a mix of the hubs and of their entries. */
static pb_status write_parameters(packing *p, uint64_t entries) {
    uint8_t *items = pb_new_corner_section(p->grid, PB_CORNER_PARAMETERS, PB_CPAR_COUNT * 8);
    if (!items)
        return PB_ERR_MEMORY;
    const pb_leg_grid *legs = &p->grid->legs;
    const uint64_t values[PB_CPAR_BANDS] = {legs->diagonals, legs->straight, legs->diagonal,
                                            p->grid->divisor, p->hubs->ways};
    for (size_t i = 0; i < PB_CPAR_BANDS; i++)
        pb_put64(items + 8 * i, values[i]);
    uint32_t count = p->hubs->nodes, hub = 0;
    uint64_t each = count ? entries / count : 0, total = entries + each * count, sum = 0;
    for (size_t band = 1; band <= PB_HUB_BANDS; band++) {
        for (; hub < count && sum * PB_HUB_BANDS < total * band; hub++) {
            p->bands[hub] = (uint8_t)(band - 1);
            for (size_t i = p->ranks[hub]; i < p->tree_count; i += count)
                sum += p->trees[i].entries;
            sum += each;
        }
        pb_put64(items + 8 * (PB_CPAR_BANDS + band), hub);
    }
    return PB_OK;
}

static size_t tree_numbered(const packing *p, size_t index) {
    return index - index % p->hubs->nodes + p->ranks[index % p->hubs->nodes];
}

static pb_status store_trees(pb_worker *worker, size_t begin, size_t end, void *context) {
    (void)worker;
    const packing *p = context;
    size_t bytes = pb_corner_node_bytes(p->wide);
    uint8_t *to = p->grid->sections[PB_CORNER_TREES].bytes +
                  pb_get32(p->grid->sections[PB_CORNER_TREE_FIRST].bytes + 4 * begin) * bytes;
    for (size_t i = begin; i < end; i++) {
        pb_turn_tree *tree = &p->trees[tree_numbered(p, i)];
        for (uint32_t node = 0; node < tree->count; node++, to += bytes) {
            pb_put32(to, tree->nodes[node].place);
            pb_put_sized(to + 4, pb_corner_number_bytes(p->wide), tree->nodes[node].up);
        }
        free(tree->nodes);
        tree->nodes = NULL;
    }
    return PB_OK;
}

static pb_status write_trees(pb_worker *worker, packing *p, uint64_t nodes) {
    uint8_t *firsts =
        pb_new_corner_section(p->grid, PB_CORNER_TREE_FIRST, 4 * ((uint64_t)p->tree_count + 1));
    if (!firsts ||
        !pb_raw_corner_section(p->grid, PB_CORNER_TREES, nodes * pb_corner_node_bytes(p->wide)))
        return PB_ERR_MEMORY;
    uint32_t sum = 0;
    for (size_t i = 0; i < p->tree_count; i++)
        pb_put32(firsts + 4 * i + 4, sum += p->trees[tree_numbered(p, i)].count);
    return pb_for(worker, p->tree_count, 32, store_trees, p);
}

typedef struct sorted_entry {
    uint32_t hub;
    pb_departure departure;
    pb_weight weight;
} sorted_entry;

/* Only the hubs of one tier change places, so insertion is quick. */
static void sort_label(const packing *p, size_t way, pb_hub_label label, sorted_entry *sorted) {
    const pb_turn_tree *trees = p->trees + way * p->hubs->nodes;
    for (uint32_t i = 0; i < label.count; i++) {
        pb_hub_entry entry = label.entries[i];
        sorted[i] = (sorted_entry){p->numbers[entry.hub], trees[entry.hub].departures[entry.member],
                                   entry.weight};
    }
    for (uint32_t i = 1; i < label.count; i++) {
        sorted_entry entry = sorted[i];
        uint32_t place = i;
        for (; place > 0 && sorted[place - 1].hub > entry.hub; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = entry;
    }
}

/* The exits by which a leg may come back without stopping, so that no label finds the way. */
static uint8_t unlisted_exits(const pb_corner_grid *grid, pb_jump_point point) {
    unsigned stops = grid->arrivals[pb_site_of_cell(&grid->legs, grid->corners[point.corner])];
    return (uint8_t)(point.exits & ~((stops & 0x33) << 2 | (stops & 0xcc) >> 2));
}

static uint8_t *jump_record(const packing *p, size_t way, size_t jump_point) {
    return p->grid->sections[PB_CORNER_JUMP_POINTS].bytes +
           (way * p->grid->jump_count + jump_point) * PB_JUMP_BYTES;
}

static inline void put_entry(bool wide, const group *into, size_t index, uint32_t hub,
                             uint64_t node, pb_weight weight) {
    uint8_t *to = into->entries + index * pb_corner_entry_bytes(wide);
    if (wide) {
        pb_put64(to, hub | node << 32);
        pb_put64(to + 8, weight);
    } else {
        pb_put64(to, hub | node << 16 | weight << 32);
    }
}

/* There is room for one entry more than is kept. */
static void add_label(const packing *p, size_t way, uint32_t jump_point, const sorted_entry *sorted,
                      uint32_t count, group *into) {
    const pb_corner_grid *grid = p->grid;
    pb_jump_point point = grid->jump_points[jump_point];
    uint8_t *record = jump_record(p, way, jump_point);
    pb_leg_cell at = grid->corners[point.corner];
    pb_put32(record + PB_JUMP_PLACE,
             pb_place_of_cell(&grid->legs, at) | (point.forwarded ? PB_JUMP_FORWARDS : 0));
    pb_put32(record + PB_JUMP_LABEL, (uint32_t)into->count);
    uint64_t bands = 0;
    size_t kept = into->count;
    if (point.forwarded) {
        pb_leg_cell second = grid->corners[grid->jump_points[point.second].corner];
        put_entry(p->wide, into, kept++, 0, point.second, pb_leg_weight(&grid->legs, at, second));
    }
    for (const sorted_entry *e = sorted; e < sorted + count; e++) {
        put_entry(p->wide, into, kept, e->hub, pb_departure_node(e->departure), e->weight);
        bool takes = pb_jump_point_takes(point, e->departure);
        bands |= (uint64_t)takes << p->bands[e->hub];
        kept += takes;
    }
    into->count = kept;
    pb_put64(record + PB_JUMP_BANDS, bands);
    record[PB_JUMP_EXITS] = unlisted_exits(grid, point);
}

static uint32_t group_start(const packing *p, size_t index) {
    return index * GROUP < p->hubs->nodes ? (uint32_t)(index * GROUP) : p->hubs->nodes;
}

static pb_status split_group(pb_worker *worker, size_t index, size_t end, void *context) {
    (void)end;
    const packing *p = context;
    size_t way = index / p->group_count, room = 1, longest = 0;
    uint32_t first = group_start(p, index % p->group_count);
    uint32_t last = group_start(p, index % p->group_count + 1);
    const pb_hub_label *labels = p->hubs->labels[way];
    const uint32_t *first_jump = p->grid->first_jump;
    for (uint32_t corner = first; corner < last; corner++) {
        room += ((size_t)labels[corner].count + 1) * (first_jump[corner + 1] - first_jump[corner]);
        longest = labels[corner].count > longest ? labels[corner].count : longest;
    }
    size_t bytes = pb_corner_entry_bytes(p->wide);
    sorted_entry *sorted = PB_TAKE(worker, sorted_entry, longest);
    group made = {.entries = pb_scratch(worker, room, bytes)}, *kept = &p->groups[index];
    if (!sorted || !made.entries)
        return PB_ERR_MEMORY;
    for (uint32_t corner = first; corner < last; corner++) {
        sort_label(p, way, labels[corner], sorted);
        for (uint32_t j = first_jump[corner]; j < first_jump[corner + 1]; j++)
            add_label(p, way, j, sorted, labels[corner].count, &made);
    }
    if (!PB_RESIZE(kept->entries, made.count * bytes))
        return PB_ERR_MEMORY;
    memcpy(kept->entries, made.entries, made.count * bytes);
    kept->count = made.count;
    return pb_advance(worker, 0);
}

static pb_status place_group(pb_worker *worker, size_t index, size_t end, void *context) {
    (void)worker, (void)end;
    const packing *p = context;
    group *own = &p->groups[index];
    size_t bytes = pb_corner_entry_bytes(p->wide);
    memcpy(p->grid->sections[PB_CORNER_LABELS].bytes + own->first * bytes, own->entries,
           own->count * bytes);
    free(own->entries);
    own->entries = NULL;
    uint32_t last = p->grid->first_jump[group_start(p, index % p->group_count + 1)];
    for (uint32_t j = p->grid->first_jump[group_start(p, index % p->group_count)]; j < last; j++) {
        uint8_t *record = jump_record(p, index / p->group_count, j);
        pb_put32(record + PB_JUMP_LABEL, pb_get32(record + PB_JUMP_LABEL) + (uint32_t)own->first);
        pb_jump_point point = p->grid->jump_points[j];
        const uint8_t *second = jump_record(p, index / p->group_count, point.second);
        for (size_t byte = PB_JUMP_BANDS; point.forwarded && byte < PB_JUMP_EXITS; byte++)
            record[byte] |= second[byte];
    }
    return PB_OK;
}

static pb_status write_labels(pb_worker *worker, packing *p, uint64_t entries) {
    size_t ways = p->hubs->ways, groups = ways * p->group_count;
    if (!pb_new_corner_section(p->grid, PB_CORNER_JUMP_POINTS,
                               ((uint64_t)ways * p->grid->jump_count + 1) * PB_JUMP_BYTES) ||
        !pb_raw_corner_section(p->grid, PB_CORNER_LABELS, entries * pb_corner_entry_bytes(p->wide)))
        return PB_ERR_MEMORY;
    pb_put32(jump_record(p, ways, 0) + PB_JUMP_LABEL, (uint32_t)entries);
    pb_status status = pb_for(worker, groups, 1, split_group, p);
    for (size_t i = 1; i < groups; i++)
        p->groups[i].first = p->groups[i - 1].first + p->groups[i - 1].count;
    return status == PB_OK ? pb_for(worker, groups, 1, place_group, p) : status;
}

static pb_status write_all(pb_worker *worker, packing *p) {
    const pb_leg_grid *legs = &p->grid->legs;
    pb_weight longest_leg = pb_leg_weight(
        legs, (pb_leg_cell){0, 0}, (pb_leg_cell){(int32_t)legs->width, (int32_t)legs->height});
    uint64_t entries = 0, nodes = 0;
    p->wide |= p->grid->jump_count > UINT16_MAX || longest_leg >= INT32_MAX;
    for (size_t i = 0; i < p->tree_count; i++) {
        entries += p->trees[i].entries;
        nodes += p->trees[i].count;
        p->wide |=
            p->trees[i].count > INT16_MAX || p->trees[i].heaviest + 2 * longest_leg >= INT32_MAX;
    }
    uint64_t forwards = 0;
    for (uint32_t i = 0; i < p->grid->jump_count; i++)
        forwards += p->grid->jump_points[i].forwarded ? p->hubs->ways : 0;
    if (entries + forwards >= UINT32_MAX || nodes >= UINT32_MAX)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "the map has too many corners for a table");
    pb_status status = number_hubs(worker, p);
    if (status == PB_OK)
        status = write_parameters(p, entries);
    if (status == PB_OK)
        status = write_trees(worker, p, nodes);
    return status == PB_OK ? write_labels(worker, p, entries + forwards) : status;
}

pb_status pb_pack_corner_labels(pb_worker *worker, pb_corner_grid *grid, const pb_turn_trees *trees,
                                bool *wide) {
    pb_hubs *hubs = trees->hubs;
    packing p = {.grid = grid,
                 .hubs = hubs,
                 .trees = trees->all,
                 .tree_count = (size_t)hubs->ways * hubs->nodes,
                 .group_count = hubs->nodes / GROUP + 1};
    p.numbers = PB_TAKE(worker, uint32_t, hubs->nodes);
    p.ranks = PB_TAKE(worker, uint32_t, hubs->nodes);
    p.bands = PB_TAKE(worker, uint8_t, hubs->nodes);
    p.groups = PB_TAKE_ZEROED(worker, group, hubs->ways * p.group_count);
    if (!p.numbers || !p.ranks || !p.bands || !p.groups)
        return PB_ERR_MEMORY;
    pb_status status = write_all(worker, &p);
    for (size_t i = 0; i < hubs->ways * p.group_count; i++)
        free(p.groups[i].entries);
    *wide = p.wide;
    return status;
}
