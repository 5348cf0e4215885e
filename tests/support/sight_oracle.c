#include "support/sight_oracle.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

enum { RING = 12 };
enum { UNTESTED, CLEAR, BLOCKED };

struct sight_oracle {
    const pb_world *world;
    double radius;
    size_t count; /* of nodes; the first two are a query's ends */
    pb_point *nodes;
    uint8_t *links; /* by pair */
    size_t last_blocker;
};

static double distance(pb_point a, pb_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static double to_segment(pb_point p, pb_point a, pb_point b) {
    double dx = b.x - a.x, dy = b.y - a.y, t = (p.x - a.x) * dx + (p.y - a.y) * dy;
    t = t <= 0 ? 0 : t >= dx * dx + dy * dy ? 1 : t / (dx * dx + dy * dy);
    return distance(p, (pb_point){a.x + t * dx, a.y + t * dy, 0});
}

static double to_wall(pb_point a, pb_point b, pb_world_wall wall) {
    pb_point c = wall.from, d = wall.to;
    double across = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
    if (fabs(across) > 1e-9) {
        double s = ((c.x - a.x) * (d.y - c.y) - (c.y - a.y) * (d.x - c.x)) / across;
        double t = ((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / across;
        if (s >= 0 && s <= 1 && t >= 0 && t <= 1)
            return 0;
    }
    return fmin(fmin(to_segment(a, c, d), to_segment(b, c, d)),
                fmin(to_segment(c, a, b), to_segment(d, a, b)));
}

double wall_clearance(const pb_world *world, pb_point a, pb_point b) {
    double least = INFINITY;
    for (size_t i = 0; i < pb_world_wall_count(world); i++)
        least = fmin(least, to_wall(a, b, pb_world_wall_at(world, i)));
    return least;
}

static bool sees(sight_oracle *oracle, pb_point a, pb_point b) {
    size_t walls = pb_world_wall_count(oracle->world);
    for (size_t i = 0; i < walls; i++) {
        size_t wall = (oracle->last_blocker + i) % walls;
        if (to_wall(a, b, pb_world_wall_at(oracle->world, wall)) < oracle->radius) {
            oracle->last_blocker = wall;
            return false;
        }
    }
    return true;
}

static void add_ring(sight_oracle *oracle, pb_point centre) {
    double out = oracle->radius * 1.0001 / cos(M_PI / RING);
    for (int i = 0; i < RING; i++) {
        double angle = (2 * i + 1) * M_PI / RING;
        pb_point node = {centre.x + out * cos(angle), centre.y + out * sin(angle), 0};
        bool known = false;
        for (size_t n = 2; n < oracle->count && !known; n++)
            known = oracle->nodes[n].x == node.x && oracle->nodes[n].y == node.y;
        if (!known && sees(oracle, node, node))
            oracle->nodes[oracle->count++] = node;
    }
}

sight_oracle *sight_oracle_make(const pb_world *world, double radius) {
    size_t walls = pb_world_wall_count(world);
    sight_oracle *oracle = malloc(sizeof *oracle);
    cr_assert(oracle);
    *oracle = (sight_oracle){.world = world, .radius = radius, .count = 2};
    oracle->nodes = calloc(2 + walls * 2 * RING, sizeof(pb_point));
    cr_assert(oracle->nodes);
    for (size_t i = 0; i < walls; i++) {
        add_ring(oracle, pb_world_wall_at(world, i).from);
        add_ring(oracle, pb_world_wall_at(world, i).to);
    }
    oracle->links = calloc(oracle->count, oracle->count);
    cr_assert(oracle->links);
    return oracle;
}

void sight_oracle_free(sight_oracle *oracle) {
    free(oracle->nodes);
    free(oracle->links);
    free(oracle);
}

static bool linked(sight_oracle *oracle, size_t a, size_t b) {
    uint8_t *link = &oracle->links[a < b ? a * oracle->count + b : b * oracle->count + a];
    if (*link == UNTESTED || a < 2 || b < 2)
        *link = sees(oracle, oracle->nodes[a], oracle->nodes[b]) ? CLEAR : BLOCKED;
    return *link == CLEAR;
}

/* A*, without a queue. */
double sight_oracle_length(sight_oracle *oracle, pb_point from, pb_point to) {
    pb_point *nodes = oracle->nodes;
    nodes[0] = from;
    nodes[1] = to;
    struct {
        double cost, left;
        bool done;
    } *states = calloc(oracle->count, sizeof *states);
    cr_assert(states);
    for (size_t n = 0; n < oracle->count; n++) {
        states[n].cost = n ? INFINITY : 0;
        states[n].left = distance(nodes[n], to);
    }
    for (size_t at = 0, next; at != 1; at = next) {
        states[at].done = true;
        next = 1;
        for (size_t n = 1; n < oracle->count; n++) {
            if (states[n].done)
                continue;
            double cost = states[at].cost + distance(nodes[at], nodes[n]);
            if (cost < states[n].cost && linked(oracle, at, n))
                states[n].cost = cost;
            if (states[n].cost + states[n].left < states[next].cost + states[next].left)
                next = n;
        }
    }
    double length = states[1].cost;
    free(states);
    return length;
}
