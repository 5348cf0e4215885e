/* Picks the tile kernel for an instruction set and a map. */
#include "kernels/tile_flood.h"

static const pb_tile_kernels *kernels_for(pb_isa isa, bool wide) {
    switch (isa) {
#if defined(__x86_64__)
    case PB_ISA_AVX2:
        return wide ? &pb_wide_tile_kernels_avx2 : &pb_tile_kernels_avx2;
    case PB_ISA_AVX512:
        return wide ? &pb_wide_tile_kernels_avx512 : &pb_tile_kernels_avx512;
#elif defined(__aarch64__)
    case PB_ISA_NEON:
        return wide ? &pb_wide_tile_kernels_neon : &pb_tile_kernels_neon;
#endif
    default:
        return wide ? &pb_wide_tile_kernels_scalar : &pb_tile_kernels_scalar;
    }
}

pb_tile_kernel pb_tile_kernel_for(pb_isa isa, const pb_tile_grid *grid, bool wide) {
    bool priced = grid->terrain_count > 1 || !pb_cells_are_square(&grid->rules);
    return (*kernels_for(isa, wide))[priced][grid->rules.moves != PB_MOVES_4];
}
