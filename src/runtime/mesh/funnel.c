/* Pulls a path taut through a corridor: the funnel algorithm (Lee and Preparata, 1984).
 *
 * It keeps a fixed number of each chain's vertices. If the path turns out to follow a longer chain,
 * the funnel starts again from the last one kept, so it needs no memory but its stack. */
#include "runtime/mesh/corridor.h"
#include "runtime/mesh/polyline.h"

enum { CHAIN_ROOM = 64, LEFT = 0, RIGHT = 1 };

/* Where a path may turn. */
typedef struct bend {
    double x, y;
    pb_portal portal; /* the first that has it */
} bend;

/* The shortest path from the apex, at `head`, to one end of the newest portal. */
typedef struct chain {
    bend ring[CHAIN_ROOM];
    uint32_t head, tail;
    bool cut; /* it goes on past `tail` */
} chain;

typedef struct path_writer {
    const pb_corridor *corridor;
    pb_polyline line;
    pb_portal ahead; /* in 3D, the first portal that the path has yet to cross */
} path_writer;

/* Lays the segment to `end` on the surface, across the portals below `end_index`. */
static void drape(path_writer *out, pb_point end, uint32_t end_index) {
    const pb_mesh_view *view = out->corridor->view;
    double tolerance = pb_mesh_tolerance(view), apart = tolerance * tolerance;
    pb_point start = out->line.last;
    for (; pb_is_open(out->ahead) && out->ahead.index < end_index;
         out->ahead = pb_next_portal(out->corridor, out->ahead)) {
        pb_point crossing = pb_plan_crossing(start, end, pb_side_point(view, out->ahead.side),
                                             pb_side_point(view, pb_next_side(out->ahead.side)));
        /* A portal that lies along the segment gives no crossing further on. */
        double remaining = pb_plan_distance_squared(crossing, end);
        if (pb_plan_distance_squared(out->line.last, crossing) > apart && remaining > apart &&
            remaining < pb_plan_distance_squared(out->line.last, end) &&
            pb_plan_distance_squared(start, crossing) < pb_plan_distance_squared(start, end))
            pb_polyline_add(&out->line, crossing);
    }
}

static void write_bend(path_writer *out, const bend *at, unsigned hand) {
    const pb_corridor *corridor = out->corridor;
    pb_point point = {at->x, at->y, 0};
    if (corridor->view->up != PB_UP_FLAT) {
        pb_side side = at->portal.side;
        point = pb_is_open(at->portal)
                    ? pb_side_point(corridor->view, hand == LEFT ? pb_next_side(side) : side)
                    : corridor->to.point;
        drape(out, point, at->portal.index);
    }
    pb_polyline_add(&out->line, point);
}

static bend *bend_at(chain *of, uint32_t place) {
    return &of->ring[place % CHAIN_ROOM];
}

/* Whether the way to `point` goes round the bend at `place`, in the chain on that hand. */
static inline bool goes_round(chain *of, unsigned hand, uint32_t place, pb_point point,
                              double slack) {
    static const double outwards[2] = {1, -1};
    const bend *a = bend_at(of, place - 1), *b = bend_at(of, place);
    return pb_plan_veers((pb_point){a->x, a->y, 0}, (pb_point){b->x, b->y, 0}, point,
                         outwards[hand], slack);
}

/* Makes `point` the end of one chain, and writes the bends that this settles. Returns the chain
 * that was cut if the apex has come to its last bend, and otherwise NULL. */
static inline chain *extend(path_writer *out, chain chains[2], unsigned hand, pb_point point,
                            pb_portal portal, double slack) {
    chain *own = &chains[hand], *other = &chains[!hand];
    uint32_t tail = own->tail;
    while (tail != own->head && !goes_round(own, hand, tail, point, slack))
        tail--;
    if (tail == own->head) {
        while (other->head != other->tail &&
               goes_round(other, !hand, other->head + 1, point, slack)) {
            *bend_at(own, tail) = *bend_at(other, ++other->head);
            write_bend(out, bend_at(own, tail), !hand);
            if (other->cut && other->head == other->tail)
                return other;
        }
    } else if ((own->cut || tail - own->head == CHAIN_ROOM - 1) && tail == own->tail) {
        own->cut = true;
        return NULL;
    }
    own->cut = false;
    own->tail = tail + 1;
    *bend_at(own, own->tail) = (bend){point.x, point.y, portal};
    return NULL;
}

/* Runs the funnel from the path's last point, which sees all of `portal`. Returns the portal to
 * start again from, or one that is not open. */
static pb_portal pull(path_writer *out, pb_portal portal) {
    const pb_corridor *corridor = out->corridor;
    const pb_mesh_view *view = corridor->view;
    chain chains[2];
    for (unsigned hand = LEFT; hand <= RIGHT; hand++) {
        pb_point end = pb_side_plan(view, hand == LEFT ? pb_next_side(portal.side) : portal.side);
        chains[hand].ring[0] = (bend){out->line.last.x, out->line.last.y, portal};
        chains[hand].ring[1] = (bend){end.x, end.y, portal};
        chains[hand].head = 0;
        chains[hand].tail = end.x != out->line.last.x || end.y != out->line.last.y;
        chains[hand].cut = false;
    }
    /* Reading one portal ahead lets its loads overlap the funnel's mispredicted branches. */
    pb_portal next = pb_next_portal(corridor, portal);
    while (pb_is_open(next)) {
        pb_side entry = pb_side_across(view, portal.side);
        portal = next;
        next = pb_next_portal(corridor, portal);
        unsigned hand = portal.side == pb_next_side(entry) ? LEFT : RIGHT;
        chain *spent =
            extend(out, chains, hand, pb_side_plan(view, pb_previous_side(entry)), portal, 0);
        if (spent)
            return bend_at(spent, spent->head)->portal;
    }
    if (next.side == PB_BROKEN)
        return next;
    chain *left = &chains[LEFT],
          *spent = extend(out, chains, LEFT, corridor->to.point, next, 2 * pb_mesh_tolerance(view));
    if (spent)
        return bend_at(spent, spent->head)->portal;
    while (left->head != left->tail)
        write_bend(out, bend_at(left, ++left->head), LEFT);
    return bend_at(left, left->tail)->portal;
}

static pb_portal pass_middle(path_writer *out, pb_portal portal) {
    const pb_mesh_view *view = out->corridor->view;
    pb_polyline_add(&out->line,
                    pb_point_between(pb_side_point(view, portal.side),
                                     pb_side_point(view, pb_next_side(portal.side)), 0.5));
    out->line.pinned = true;
    return pb_next_portal(out->corridor, portal);
}

pb_answer pb_corridor_path(const pb_corridor *corridor, bool taut, pb_point *points,
                           size_t capacity) {
    pb_portal portal = pb_first_portal(corridor);
    path_writer out = {corridor,
                       pb_polyline_start(corridor->view, corridor->from.point, points, capacity),
                       portal};
    while (pb_is_open(portal))
        portal = taut ? pull(&out, portal) : pass_middle(&out, portal);
    if (portal.side == PB_BROKEN)
        return (pb_answer){INFINITY, 0, PB_BAD_TABLE};
    if (out.line.last.x != corridor->to.point.x || out.line.last.y != corridor->to.point.y)
        pb_polyline_add(&out.line, corridor->to.point);
    return out.line.answer;
}
