/* Live maps, which are edited in place during play and always answer exactly.
 *
 * A live map needs libc alone. It uses its table wherever the edits allow, and searches elsewhere.
 * Between edits, any number of threads may query it, each through a searcher of its own. An edit,
 * and a call that makes, aims or destroys a flow field, must run while nothing else uses the map.
 *
 * Cells have costs per unit length, as in a map: 0, infinity and NaN block a cell, PB_WATER makes
 * it water, and any other negative cost is an error. Costs come back within 1e-6, relative. */
#ifndef PATHBAKE_LIVE_H
#define PATHBAKE_LIVE_H

#include <pathbake/allocator.h>
#include <pathbake/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_live pb_live;
typedef struct pb_live_searcher pb_live_searcher;
typedef struct pb_live_flow pb_live_flow;

/* ---- Making one ---- */

typedef struct pb_live_options {
    size_t size;
    pb_allocator allocator; /* for the map, its searchers and its flow fields */
    /* The rest is for pb_live_from_costs, and is as in pb_map_options. A table has its own. */
    pb_rules rules;
    const pb_query *forbidden;
    size_t forbidden_count;
    uint32_t floors; /* as in pb_map_from_floors; 0 for a grid without */
} pb_live_options;

PB_API void pb_live_options_default(pb_live_options *options, size_t size);

/* These two take NULL for the default options, and set *live to NULL on failure. They return
 * PB_ERR_ARGUMENT, PB_ERR_MEMORY, or PB_ERR_LIMIT for costs too far apart to be summed. */

/* The table must stay open, and where it is, as long as the live map. Several live maps may share
 * it. One with headings is refused. Also returns PB_ERR_DAMAGED. */
PB_API pb_status pb_live_from_table(const pb_table *table, const pb_live_options *options,
                                    pb_live **live, pb_error *error);

/* `costs` holds width * height costs, row by row, for each floor in turn; or is NULL for a cost of
 * 1 everywhere. */
PB_API pb_status pb_live_from_costs(uint32_t width, uint32_t height, const double *costs,
                                    const pb_live_options *options, pb_live **live,
                                    pb_error *error);

/* Destroy its searchers and flow fields first. Takes NULL too, as the other two do. */
PB_API void pb_live_destroy(pb_live *live);

PB_API const pb_layout *pb_live_layout(const pb_live *live);

/* ---- Edits ----
 *
 * Each takes time in proportion to what it covers, and then repairs the map's flow fields. One that
 * fails changes nothing, and returns as the makers do. A rectangle has its top left cell at x,y,
 * and must lie on the grid. With floors it must lie on one, and x,y are pb_site_x and pb_site_y of
 * that cell's pb_layer_site. */

/* Gives every cell of a rectangle one cost. */
PB_API pb_status pb_live_fill(pb_live *live, uint32_t x, uint32_t y, uint32_t width,
                              uint32_t height, double cost, pb_error *error);

/* Gives the cells of a rectangle these width * height costs, row by row. */
PB_API pb_status pb_live_patch(pb_live *live, uint32_t x, uint32_t y, uint32_t width,
                               uint32_t height, const double *costs, pb_error *error);

/* Gives the cells of a rectangle the costs that they started with. */
PB_API pb_status pb_live_restore(pb_live *live, uint32_t x, uint32_t y, uint32_t width,
                                 uint32_t height, pb_error *error);

/* Scattered cells, or a graph's arcs, with the same meaning as in pb_map_edit. */
PB_API pb_status pb_live_edit(pb_live *live, const pb_edit *edits, size_t count, pb_error *error);

/* Sets the cost of a one-way link or a graph's arc, which may be new. Infinity switches it off. A
 * link is out of use while the agent can't cover one of its ends. */
PB_API pb_status pb_live_set_link(pb_live *live, pb_site from, pb_site to, double cost,
                                  pb_error *error);

/* Shuts one of the map's doors, which blocks its cells; or opens it, which gives them the costs
 * that they started with, but for those of another door that is shut. Doors start open. */
PB_API pb_status pb_live_set_door(pb_live *live, const char *name, bool shut, pb_error *error);

/* Rises with each edit that changes something. A path found at this revision needs no check. */
PB_API uint32_t pb_live_revision(const pb_live *live);

/* ---- Questions that need no searcher ---- */

/* A cell's own cost, or PB_WATER; infinity if it is blocked or not a cell. */
PB_API double pb_live_cell_cost(const pb_live *live, pb_site site);

/* Infinity if there is no such link, or it is switched off. */
PB_API double pb_live_link_cost(const pb_live *live, pb_site from, pb_site to);

/* The doors by rising name, and then NULL. Valid as long as the live map. */
PB_API const pb_door *pb_live_door(const pb_live *live, size_t index);

/* As pb_live_set_door left it, whatever other edits have done to its cells. False for no door. */
PB_API bool pb_live_door_is_shut(const pb_live *live, const char *name);

/* Whether the agent can stand there, which a large one can't on every open cell. */
PB_API bool pb_live_is_open(const pb_live *live, pb_site site);

/* Line of sight: the cost of the straight line between the centres of two cells, or infinity if
 * the agent can't follow it. Only grids with 8 moves have such lines. */
PB_API double pb_live_line_cost(const pb_live *live, pb_site from, pb_site to);

/* The form of a path. With neither of the first two, it has every site. */
enum {
    PB_LIVE_TURNS = 1,   /* its ends and turning points, as pb_table_turns gives them */
    PB_LIVE_SMOOTH = 2,  /* pulled straight wherever a line costs no more; needs 8 moves */
    PB_LIVE_NEAREST = 4, /* if the goal is blocked or cut off, to the site nearest to it */
};

/* Is my path still good? Returns how many of its sites, from the first on, can still be walked:
 * `count` if all can. Sets *cost, unless it is NULL, to what that part now costs. `flags` are those
 * that the path was asked for with. */
PB_API size_t pb_live_check_path(const pb_live *live, const pb_site *sites, size_t count,
                                 unsigned flags, double *cost);

/* ---- Searches ----
 *
 * A searcher's memory grows to fit the largest search that it has run, and after that a query
 * allocates nothing. The calls that take one return PB_ERR_MEMORY if it can't grow. */

PB_API pb_status pb_live_searcher_create(const pb_live *live, pb_live_searcher **searcher,
                                         pb_error *error);
PB_API void pb_live_searcher_destroy(pb_live_searcher *searcher);

/* Finds a shortest path and writes its first `capacity` sites. The answer's length and cost are
 * those of the whole path, so a length above `capacity` means that it was cut. With a capacity of
 * 0, `sites` may be NULL.
 *
 * A `budget` other than 0 limits the sites that this call expands. If the outcome is
 * PB_OVER_BUDGET, call again with the same ends and flags to go on. Another call on the
 * searcher makes the search start again. So does an edit, unless the search is A* and has not come
 * near it.
 *
 * Returns PB_ERR_ARGUMENT for a flag that the map can't honour. */
PB_API pb_status pb_live_path(pb_live_searcher *searcher, pb_site from, pb_site to, unsigned flags,
                              uint32_t budget, pb_site *sites, size_t capacity, pb_answer *answer,
                              pb_error *error);

/* The sites that the searcher has expanded in all. An answer from the table takes none. */
PB_API uint64_t pb_live_expansions(const pb_live_searcher *searcher);

/* Sets *nearest to `to` if `from` reaches it, and otherwise to the site in reach that brings the
 * agent nearest to it, as the crow flies, on its floor or else the fewest floors from it. Ties go
 * to the cheapest to reach, and then to the lowest. It is PB_NO_SITE if the start is blocked or an
 * end is out of bounds. Returns PB_ERR_ARGUMENT on a graph without coordinates. */
PB_API pb_status pb_live_nearest(pb_live_searcher *searcher, pb_site from, pb_site to,
                                 pb_site *nearest, pb_error *error);

/* Would this wall cut anyone off? Sets *cut to the number of trips that have a path now, and would
 * have none if the rectangle were blocked. `is_cut` may be NULL, or else gets a 1 or a 0 for each
 * trip. The map is not changed. Trips to one goal are quickest side by side. */
PB_API pb_status pb_live_would_cut(pb_live_searcher *searcher, uint32_t x, uint32_t y,
                                   uint32_t width, uint32_t height, const pb_query *trips,
                                   size_t count, uint8_t *is_cut, size_t *cut, pb_error *error);

/* ---- Flow fields ----
 *
 * A flow field leads every site to the nearest of its goals. Each edit repairs the part of it that
 * the edit affects. A goal that is blocked counts again once it opens. */

/* Returns PB_ERR_ARGUMENT for a goal that is out of bounds, or PB_ERR_MEMORY. */
PB_API pb_status pb_live_flow_create(pb_live *live, const pb_site *goals, size_t count,
                                     pb_live_flow **flow, pb_error *error);
PB_API void pb_live_flow_destroy(pb_live_flow *flow);

/* Gives it other goals. It allocates nothing. Returns PB_ERR_ARGUMENT. */
PB_API pb_status pb_live_flow_aim(pb_live_flow *flow, const pb_site *goals, size_t count,
                                  pb_error *error);

/* The next site on the way: the site itself at a goal, and PB_NO_SITE if there is no way. */
PB_API pb_site pb_live_flow_next(const pb_live_flow *flow, pb_site site);

/* The cost of the rest of the way, or infinity. */
PB_API double pb_live_flow_cost(const pb_live_flow *flow, pb_site site);

/* Those two for every site of the map. Either array may be NULL. */
PB_API void pb_live_flow_read(const pb_live_flow *flow, pb_site *next, double *costs);

/* ---- The same on a plain table, from any thread and without allocating ---- */

/* As pb_live_line_cost. */
PB_API double pb_table_line_cost(const pb_table *table, pb_site from, pb_site to);

/* Pulls a path of `*length` sites straight, in place, and returns its new cost. It may have every
 * site or only the turning points. Returns infinity, and leaves it alone, if the table has no lines
 * or the path can't be walked. */
PB_API double pb_table_smooth(const pb_table *table, pb_site *sites, uint32_t *length);

/* As pb_live_nearest, and PB_NO_SITE with headings, or on a graph without coordinates. */
PB_API pb_site pb_table_nearest(const pb_table *table, pb_site from, pb_site to);

#ifdef __cplusplus
}
#endif
#endif
