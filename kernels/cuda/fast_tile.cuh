// Tiles whose window lies within the lattice, and holds nothing but fields, gains, keeps and poles.
#pragma once

#include <type_traits>

#include "cuda/held_poles.cuh"

// Threads past a small window load its last cells again, which only adds to the halo.
template <TileKind KIND>
__device__ __forceinline__ void load_fast(Patch<KIND> &patch, const TilePass &pass,
                                          const Box &window) {
    using Shape = Patch<KIND>;
    const Problem &problem = pass.problem;
    const int64_t corner = cell_index(&problem, window.from[AXIS_X], window.from[AXIS_Y]);
    const int64_t column = index_min(Shape::column(), box_extent(&window, AXIS_X) - QUAD);
    const int64_t last_row = box_extent(&window, AXIS_Y) - 1;
    UNROLLED_FOR(r, Shape::ROWS) {
        const int64_t at =
            corner + cell_index(&problem, column, index_min(Shape::row() + r, last_row));
        UNROLLED_FOR(slot, PLANE_SLOTS) {
            patch.flux[slot][r] = quad_at(pass.in.array[slot], at);
            if (Shape::FEATURES & FEATURE_VARIED) {
                patch.gain[slot][r] = coefficient_quad(problem.gain[slot], at);
                patch.keep[slot][r] = coefficient_quad(problem.keep[slot], at);
            } else {
                patch.gain[slot][r] = quad_of(coefficient_at(problem.gain[slot], corner));
                patch.keep[slot][r] = quad_of(coefficient_at(problem.keep[slot], corner));
            }
        }
    }
}

template <TileKind KIND>
__device__ __forceinline__ void advance_fast(const TilePass &pass, const Tile &tile, int steps,
                                             Edges &edges) {
    Patch<KIND> patch;
    load_fast(patch, pass, tile.window);
    std::conditional_t<(TILE_SHAPES[KIND].poles > 0), HeldPoles<KIND>, NoPoles> poles(pass, tile);
    // Read now, while the fields are on their way: the steps would push them out of the L1 cache.
    const OwnedRows owned = patch.owned_rows(tile);
    const int64_t pitch = pass.problem.lattice.pitch;
    Real *const out[] = {pass.out.array[SLOT_X], pass.out.array[SLOT_Y], pass.out.array[SLOT_Z]};
    Real *const poles_out = pass.out.array[STATE_POLES];
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        patch.advance_vector(edges);
        poles.advance(PHASE_FIRST, patch);
        patch.advance_scalar(edges);
        poles.advance(PHASE_SECOND, patch);
    }
    patch.for_rows(owned, [&](int r, int64_t i, int64_t j) {
        UNROLLED_FOR(slot, PLANE_SLOTS) {
            quad_at(out[slot], j * pitch + i) = patch.flux[slot][r];
        }
        poles.store(poles_out, r, i);
    });
}
