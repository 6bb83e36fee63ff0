// Tiles whose window lies within the lattice, and holds nothing but fields, coefficients and poles.
#pragma once

#include <type_traits>

#include "cuda/held_poles.cuh"

// Where a tile's results go. It waits in shared memory, since the steps need every register, and
// would push it out of the L1 cache.
struct Destination {
    OwnedRows owned[TILE_THREADS];
    Real *flux[SLOTS_2D], *poles;
    int64_t pitch;
};

// One thread's rows of a window. Threads past a small one load its last cells again, which only
// adds to the halo.
template <TileKind KIND>
class FastLoader {
    using Shape = TileCells<KIND>;

  public:
    __device__ __forceinline__ FastLoader(const Problem &problem, const Box &window)
        : corner(cell_index(&problem, window.from[AXIS_X], window.from[AXIS_Y])) {
        const int column = min(Shape::column(), (int)box_extent(&window, AXIS_X) - QUAD);
        const int last_row = (int)box_extent(&window, AXIS_Y) - 1;
        const auto pitch = (uint32_t)(problem.lattice.pitch / QUAD);
        UNROLLED_FOR(r, Shape::ROWS) {
            quads[r] = min(Shape::row() + r, last_row) * pitch + column / QUAD;
        }
    }

    __device__ __forceinline__ void load(const Real *array, Quad *rows) const {
        const Quad *first = settled(reinterpret_cast<const Quad *>(array + corner));
        UNROLLED_FOR(r, Shape::ROWS) {
            rows[r] = first[quads[r]];
        }
    }

    __device__ __forceinline__ void load_coefficients(const Real *array, Quad *rows) const {
        constexpr bool VARIED = Shape::FEATURES & FEATURE_VARIED;
        if (VARIED && array) {
            load(array, rows);
            return;
        }
        const Real value = VARIED || !array ? 1 : __ldg(array + corner);
        UNROLLED_FOR(r, Shape::ROWS) {
            rows[r] = quad_of(value);
        }
    }

  private:
    int64_t corner;
    uint32_t quads[Shape::ROWS]; // from the corner; no GPU has room for 2^32 of them
};

template <TileKind KIND>
__device__ __forceinline__ void load_fast(TileCells<KIND> &patch, const TilePass &pass,
                                          const Box &window) {
    const FastLoader<KIND> loader(pass.problem, window);
    UNROLLED_FOR(slot, SLOTS_2D) {
        if (patch.has_material(slot)) {
            loader.load_coefficients(pass.problem.inverse_material[slot],
                                     patch.inverse_material[slot]);
        }
        if (patch.has_loss(slot)) {
            loader.load_coefficients(pass.problem.loss_factor[slot], patch.loss_factor[slot]);
        }
    }
    UNROLLED_FOR(slot, SLOTS_2D) {
        loader.load(pass.in.array[slot], patch.flux[slot]);
    }
}

// The steps' barriers come between this and store_fast.
__device__ __forceinline__ void note_destination(Destination &destination, const TilePass &pass,
                                                 OwnedRows owned) {
    destination.owned[threadIdx.x] = owned;
    if (threadIdx.x < SLOTS_2D) {
        destination.flux[threadIdx.x] = pass.out.array[threadIdx.x];
    } else if (threadIdx.x == SLOTS_2D) {
        destination.poles = pass.out.array[STATE_POLES];
        destination.pitch = pass.problem.lattice.pitch;
    }
}

template <TileKind KIND, class Poles>
__device__ __forceinline__ void store_fast(const TileCells<KIND> &patch, Poles &poles,
                                           const Destination &destination) {
    const OwnedRows owned = destination.owned[threadIdx.x];
    const int64_t pitch = destination.pitch;
    Real *const poles_out = destination.poles;
    Quad *first[SLOTS_2D];
    UNROLLED_FOR(slot, SLOTS_2D) {
        first[slot] = settled(&quad_at(destination.flux[slot], owned.j * pitch + owned.i));
    }
    patch.for_rows(owned, [&](int r, int64_t i, int64_t) {
        const uint32_t quads = r * (uint32_t)(pitch / QUAD);
        UNROLLED_FOR(slot, SLOTS_2D) {
            first[slot][quads] = patch.flux[slot][r];
        }
        poles.store(poles_out, r, i);
    });
}

template <TileKind KIND>
__device__ __forceinline__ void advance_fast(const TilePass &pass, const Tile &tile, int steps,
                                             Edges &edges, Destination &destination) {
    TileCells<KIND> patch;
    load_fast(patch, pass, tile.window);
    std::conditional_t<(TILE_SHAPES[KIND].poles > 0), HeldPoles<KIND>, NoPoles> poles(pass, tile);
    note_destination(destination, pass, patch.owned_rows(tile));
    ROLLED for (int step = 0; step < steps; step++) {
        patch.advance_h(edges);
        poles.advance(PHASE_H, patch);
        patch.advance_e(edges);
        poles.advance(PHASE_E, patch);
    }
    store_fast(patch, poles, destination);
}
