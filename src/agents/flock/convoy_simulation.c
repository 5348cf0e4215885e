/* A flock on a graph: agents travel the arcs of the flow field in file, and keep their distance.
 * Lengths are costs, in units of the mean of those arcs. Each node has one arc, so a node names it.
 */
#include <math.h>
#include <pathbake/flow.h>
#include <stdlib.h>
#include <string.h>

#include "agents/flock/simulation.h"
#include "agents/kinds.h"
#include "base/error.h"

typedef struct lane {
    double length;
    double rear; /* how far along it the last agent is; infinite if it is empty */
} lane;

typedef struct traveller {
    double along;
    pb_site node;
    uint32_t number;
} traveller;

typedef struct convoy_state {
    pb_site *next; /* by node */
    lane *lanes;   /* by node */
    /* Those under way, in the order in which they entered their arcs; and room to reorder them. */
    traveller *travellers, *entrants;
    uint32_t under_way;
    double speed, gap;
} convoy_state;

static void measure_lanes(const pb_simulation *simulation, convoy_state *state) {
    size_t nodes = simulation->map->layout.sites, arcs = 0;
    double total = 0;
    for (pb_site node = 0; node < nodes; node++) {
        state->lanes[node] = (lane){0, INFINITY};
        if (state->next[node] == PB_NO_SITE || node == simulation->goal)
            continue;
        state->lanes[node].length = pb_flood_cost(simulation->flood, node) -
                                    pb_flood_cost(simulation->flood, state->next[node]);
        total += state->lanes[node].length;
        arcs++;
    }
    for (size_t node = 0; total > 0 && node < nodes; node++)
        state->lanes[node].length *= (double)arcs / total;
}

static pb_status start(pb_engine *engine, pb_simulation *simulation, const void *kind_options,
                       pb_error *error) {
    const pb_flock_simulation_options *options = kind_options;
    convoy_state *state = simulation->state;
    size_t nodes = simulation->map->layout.sites, agents = simulation->agents;
    pb_status status = pb_simulation_claim(
        engine, simulation,
        nodes * (sizeof(pb_site) + sizeof(lane)) + 2 * agents * sizeof(traveller), error);
    if (status != PB_OK)
        return status;
    *state = (convoy_state){.next = calloc(nodes, sizeof(pb_site)),
                            .lanes = calloc(nodes, sizeof(lane)),
                            .travellers = calloc(agents, sizeof(traveller)),
                            .entrants = calloc(agents, sizeof(traveller)),
                            .speed = options->speed,
                            .gap = 2 * options->radius};
    if (!state->next || !state->lanes || !state->travellers || !state->entrants)
        return pb_fail_memory(error);
    status = pb_flow_next(engine, simulation->flood, state->next, error);
    if (status != PB_OK)
        return status;
    measure_lanes(simulation, state);
    for (uint32_t i = 0; i < agents; i++)
        if (simulation->starts[i] != simulation->goal)
            state->travellers[state->under_way++] = (traveller){0, simulation->starts[i], i};
    simulation->arrived = simulation->agents - state->under_way;
    return PB_OK;
}

static void advance(convoy_state *state) {
    traveller *end = state->travellers + state->under_way;
    for (const traveller *agent = state->travellers; agent < end; agent++)
        state->lanes[agent->node].rear = INFINITY;
    for (traveller *agent = state->travellers; agent < end; agent++) {
        lane *own = &state->lanes[agent->node];
        double farthest = fmin(own->length, own->rear - state->gap);
        own->rear = agent->along = fmax(agent->along, fmin(agent->along + state->speed, farthest));
    }
}

/* An agent at its arc's end enters the next once the last to enter has left room. */
static void change_arcs(convoy_state *state, pb_site goal) {
    uint32_t stayed = 0, entered = 0;
    for (uint32_t i = 0; i < state->under_way; i++) {
        traveller agent = state->travellers[i];
        lane *own = &state->lanes[agent.node];
        pb_site next = state->next[agent.node];
        if (agent.along < own->length || state->lanes[next].rear < state->gap) {
            state->travellers[stayed++] = agent;
            continue;
        }
        if (own->rear == agent.along)
            own->rear = INFINITY;
        if (next != goal) {
            state->lanes[next].rear = 0;
            state->entrants[entered++] = (traveller){0, next, agent.number};
        }
    }
    memcpy(state->travellers + stayed, state->entrants, entered * sizeof(traveller));
    state->under_way = stayed + entered;
}

static pb_status travel(pb_worker *worker, void *context) {
    pb_simulation *simulation = context;
    convoy_state *state = simulation->state;
    pb_begin_stage(worker, "travelling", 1);
    advance(state);
    change_arcs(state, simulation->goal);
    simulation->arrived = simulation->agents - state->under_way;
    return pb_advance(worker, 1);
}

static pb_status tick(pb_engine *engine, pb_simulation *simulation, pb_error *error) {
    return pb_engine_run(engine, 1, travel, simulation, error);
}

static void read_poses(const pb_simulation *simulation, pb_pose *poses) {
    const convoy_state *state = simulation->state;
    for (uint32_t i = 0; i < simulation->agents; i++)
        poses[i] = pb_pose_at(simulation, simulation->goal, PB_POSE_ARRIVED);
    for (uint32_t i = 0; i < state->under_way; i++) {
        const traveller *agent = &state->travellers[i];
        pb_pose *pose = &poses[agent->number];
        pb_pose head = pb_pose_at(simulation, state->next[agent->node], 0);
        double share = agent->along > 0 ? agent->along / state->lanes[agent->node].length : 0;
        *pose = pb_pose_at(simulation, agent->node, 0);
        pose->x += (head.x - pose->x) * share;
        pose->y += (head.y - pose->y) * share;
    }
}

static void stop(pb_simulation *simulation) {
    convoy_state *state = simulation->state;
    free(state->next);
    free(state->lanes);
    free(state->travellers);
    free(state->entrants);
}

const pb_simulation_kind pb_convoy_kind = {.name = "flock",
                                           .continuous = true,
                                           .state_size = sizeof(convoy_state),
                                           .start = start,
                                           .tick = tick,
                                           .read_poses = read_poses,
                                           .stop = stop};
