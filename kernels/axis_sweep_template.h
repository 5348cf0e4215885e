/* The sweep of one axis through a block, in an instruction set's operations on a `line`. */

static inline uint16_t gain_of(const pb_axis_line *next, const pb_axis_line *steps, line edge) {
    const line old = load(next);
    return highest(unless_equal(higher(old, less(edge, load(steps))), old));
}

pb_axis_news PB_AXIS_SWEEP(pb_axis_block *own, const pb_axis_block *steps,
                           const pb_axis_block *across, uint16_t turn) {
    enum { LAST = PB_AXIS_SIDE - 1 };
    const line quarter = splat(turn), half = splat((uint16_t)(2 * turn));
    line turned[PB_AXIS_SIDE], onwards[PB_AXIS_SIDE];
    higher_transposed(across, turned);

    line run = load(&own[-1].ways[0][LAST]);
#pragma GCC unroll 16
    for (unsigned i = 0; i < PB_AXIS_SIDE; i++) {
        const line known = higher(load(&own->ways[0][i]), less(turned[i], quarter));
        onwards[i] = run = higher(higher(known, less(load(&own->ways[1][i]), half)),
                                  less(run, load(&steps->ways[0][i])));
    }

    /* Turning round at the end of this pass leads only back to cells that it came through. */
    line gain = splat(0), faintest = splat(UINT16_MAX);
    run = load(&own[1].ways[1][0]);
#pragma GCC unroll 16
    for (unsigned i = PB_AXIS_SIDE; i-- > 0;) {
        const line known = higher(load(&own->ways[1][i]), less(turned[i], quarter));
        const line old = higher(known, load(&own->ways[0][i]));
        run = higher(higher(known, less(onwards[i], half)), less(run, load(&steps->ways[1][i])));
        const line best = higher(run, onwards[i]);
        store(&own->ways[0][i], higher(onwards[i], less(run, half)));
        store(&own->ways[1][i], run);
        gain = higher(gain, unless_equal(best, old));
        faintest = lower(faintest, minus_one(best));
    }
    return (pb_axis_news){
        highest(gain), gain_of(&own[-1].ways[1][LAST], &steps[-1].ways[1][LAST], run),
        gain_of(&own[1].ways[0][0], &steps[1].ways[0][0], load(&own->ways[0][LAST])),
        lowest(faintest)};
}
