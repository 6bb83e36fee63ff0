// Tiles whose window lies within the lattice, and holds nothing but fields, coefficients and poles.
#pragma once

#include "cuda/held_poles.cuh"

// Where a tile's results go. It waits in shared memory, since the steps need every register, and
// would push it out of the L1 cache.
struct Destination {
    OwnedRows owned[TILE_THREADS];
    Real *field[SLOTS_2D];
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

    __device__ __forceinline__ void load_coefficients(const Real *array, Real absent,
                                                      Quad *rows) const {
        if (Shape::VARIED && array) {
            load(array, rows);
            return;
        }
        const Real value = Shape::VARIED || !array ? absent : __ldg(array + corner);
        UNROLLED_FOR(r, Shape::ROWS) {
            rows[r] = quad_of(value);
        }
    }

  private:
    int64_t corner;
    uint32_t quads[Shape::ROWS]; // from the corner; no GPU has room for 2^32 of them
};

template <TileKind KIND>
__device__ __forceinline__ void load_fast(TileCells<KIND> &held, const TilePass &pass,
                                          const Box &window) {
    const FastLoader<KIND> loader(pass.problem, window);
    UNROLLED_FOR(slot, SLOTS_2D) {
        if (held.has_material(slot)) {
            loader.load_coefficients(pass.problem.inverse_material[slot], 1,
                                     held.inverse_material[slot]);
        }
        if (held.has_loss(slot)) {
            loader.load_coefficients(pass.problem.conductance[slot], 0, held.conductance[slot]);
        }
    }
    UNROLLED_FOR(slot, SLOTS_2D) {
        loader.load(pass.in.array[slot], held.field[slot]);
    }
}

// The steps' barriers come between this and store_fast.
__device__ __forceinline__ void note_destination(Destination &destination, const TilePass &pass,
                                                 OwnedRows owned) {
    destination.owned[threadIdx.x] = owned;
    if (threadIdx.x < SLOTS_2D) {
        destination.field[threadIdx.x] = pass.out.array[threadIdx.x];
    } else if (threadIdx.x == SLOTS_2D) {
        destination.pitch = pass.problem.lattice.pitch;
    }
}

template <TileKind KIND>
__device__ __forceinline__ void store_fast(const TileCells<KIND> &held,
                                           const Destination &destination) {
    const OwnedRows owned = destination.owned[threadIdx.x];
    const int64_t pitch = destination.pitch;
    Quad *first[SLOTS_2D];
    UNROLLED_FOR(slot, SLOTS_2D) {
        first[slot] = settled(&quad_at(destination.field[slot], owned.j * pitch + owned.i));
    }
    held.for_rows(owned, [&](int r, int64_t, int64_t) {
        const uint32_t quads = r * (uint32_t)(pitch / QUAD);
        UNROLLED_FOR(slot, SLOTS_2D) {
            first[slot][quads] = held.field[slot][r];
        }
    });
}

template <TileKind KIND, bool GRADED>
__device__ __forceinline__ void advance_fast(const TilePass &pass, const Tile &tile, int steps,
                                             Edges &edges, Destination &destination,
                                             TileGrading &grading) {
    const WindowPoles<KIND> poles(pass, tile);
    TileCells<KIND> held;
    WindowGrading<TileCells<KIND>, GRADED> factors(pass.problem, tile.window);
    load_fast(held, pass, tile.window);
    note_destination(destination, pass, held.owned_rows(tile));
    factors.finish(held, grading, pass.problem, tile.window);
    poles.finish_loading();
    ROLLED for (int step = 0; step < steps; step++) {
        held.template advance_h<GRADED>(edges);
        poles.template exchange<PHASE_H>(held);
        if (step > 0) {
            poles.template advance<PHASE_E>();
        }
        held.template advance_e<GRADED>(edges);
        poles.template exchange<PHASE_E>(held);
        poles.template advance<PHASE_H>();
    }
    store_fast(held, destination);
    poles.finish(pass, tile);
}
