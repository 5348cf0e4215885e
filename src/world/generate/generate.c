/* Checks a generator's options and runs it; and the random tree that several of them use. */
#include "world/generate/generate.h"

#include "base/sized.h"

static const struct {
    const char *name;
    pb_generate_fn *run;
} kinds[] = {
    {"dungeon", pb_generate_dungeon}, {"village", pb_generate_village}, {"maze", pb_generate_maze},
    {"caves", pb_generate_caves},     {"terrain", pb_generate_terrain},
};

const char *pb_world_kind_name(pb_world_kind kind) {
    return (size_t)kind < sizeof kinds / sizeof *kinds ? kinds[kind].name : NULL;
}

void pb_generate_options_default(pb_generate_options *options, size_t size) {
    pb_generate_options defaults = {
        .size = sizeof defaults, .width = 256, .height = 256, .seed = 1};
    pb_fill_defaults(options, size, &defaults);
}

static pb_status check_options(const pb_generate_options *options, pb_error *error) {
    unsigned width = options->width, height = options->height, buildings = options->buildings;
    if (!pb_world_kind_name(options->kind))
        return pb_fail(error, PB_ERR_ARGUMENT, "%d is no kind of world", (int)options->kind);
    if (width < PB_GENERATE_MIN_SIDE || height < PB_GENERATE_MIN_SIDE ||
        width > PB_WORLD_MAX_COORDINATE || height > PB_WORLD_MAX_COORDINATE)
        return pb_fail(error, PB_ERR_ARGUMENT, "the size is %ux%u; a side must be from %d to %.0f",
                       width, height, PB_GENERATE_MIN_SIDE, PB_WORLD_MAX_COORDINATE);
    if (buildings && options->kind != PB_WORLD_VILLAGE)
        return pb_fail(error, PB_ERR_ARGUMENT, "only a village has buildings");
    if (buildings > PB_GENERATE_MAX_BUILDINGS)
        return pb_fail(error, PB_ERR_LIMIT, "%u buildings are past the limit of %d", buildings,
                       PB_GENERATE_MAX_BUILDINGS);
    if (!buildings && (uint64_t)width * height > PB_GENERATE_MAX_AREA)
        return pb_fail(error, PB_ERR_LIMIT,
                       "the size %ux%u is past the limit of %u square units, which only a village "
                       "with a set number of buildings may pass",
                       width, height, (unsigned)PB_GENERATE_MAX_AREA);
    return PB_OK;
}

pb_status pb_generate(const pb_generate_options *options, pb_world **world, pb_error *error) {
    if (!world)
        return pb_fail(error, PB_ERR_ARGUMENT, "the world must not be NULL");
    *world = NULL;
    pb_generator generator = {.error = error};
    pb_generate_options_default(&generator.options, sizeof generator.options);
    pb_copy_sized(&generator.options, options);
    generator.dice = generator.options.seed;
    generator.builder.bounds.high = (pb_xy){generator.options.width, generator.options.height};
    pb_status status = check_options(&generator.options, error);
    if (status == PB_OK)
        status = kinds[generator.options.kind].run(&generator);
    return pb_world_builder_finish(&generator.builder, status, world, error);
}

/* Lists the plots beside one that have none of the `unwanted` bits. */
static int list_beside(const uint8_t *plots, int columns, int rows, int at, int unwanted,
                       int beside[4]) {
    int x = at % columns, y = at / columns, count = 0;
    int steps[] = {x + 1 < columns, y + 1 < rows ? columns : 0, -(x > 0), y > 0 ? -columns : 0};
    for (int i = 0; i < 4; i++)
        if (steps[i] && !(plots[at + steps[i]] & unwanted))
            beside[count++] = at + steps[i];
    return count;
}

static void join(uint8_t *plots, int columns, int a, int b) {
    plots[a < b ? a : b] |= abs(a - b) == columns ? PB_PLOT_JOINS_SOUTH : PB_PLOT_JOINS_EAST;
}

/* A random depth-first walk. */
bool pb_join_plots(pb_generator *generator, uint8_t *plots, int columns, int rows, int loops) {
    int *trail = calloc((size_t)columns * (size_t)rows, sizeof *trail), beside[4];
    if (!trail)
        return false;
    while (plots[trail[0]] & PB_PLOT_UNUSED)
        trail[0]++;
    for (int depth = 0; depth >= 0;) {
        int at = trail[depth];
        plots[at] |= PB_PLOT_SEEN;
        int count = list_beside(plots, columns, rows, at, PB_PLOT_UNUSED | PB_PLOT_SEEN, beside);
        if (count == 0) {
            depth--;
            continue;
        }
        trail[++depth] = beside[pb_roll(generator, 0, count - 1)];
        join(plots, columns, at, trail[depth]);
    }
    free(trail);
    for (int at = 0; at < columns * rows; at++) {
        int count = list_beside(plots, columns, rows, at, PB_PLOT_UNUSED, beside);
        for (int i = 0; i < count && !(plots[at] & PB_PLOT_UNUSED); i++)
            if (beside[i] > at && pb_roll_chance(generator, loops))
                join(plots, columns, at, beside[i]);
    }
    return true;
}
