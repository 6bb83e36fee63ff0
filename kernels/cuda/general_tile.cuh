// Tiles whose window may hold anything: edges, periodic images, layers and marks.
#pragma once

#include "cuda/marks.cuh"

// The lattice columns of a quad, each -1 past a closed end.
struct QuadColumns {
    int64_t column[QUAD];
    bool whole; // they are one quad in memory too

    __device__ QuadColumns(const Lattice &lattice, int64_t first)
        : whole(first >= 0 && first + QUAD <= lattice.count[AXIS_X]) {
        UNROLLED_FOR(c, QUAD) {
            column[c] = lattice_wrap(&lattice, AXIS_X, first + c);
        }
    }

    // From the row that starts at element `row`; zeros if that is negative, and past a closed end.
    __device__ __forceinline__ Quad load(const Real *array, int64_t row) const {
        if (whole && row >= 0) {
            return quad_or(array, row + column[0], 1);
        }
        Quad values;
        UNROLLED_FOR(c, QUAD) {
            values[c] = row < 0 || column[c] < 0 ? 0 : coefficient_at(array, row + column[c]);
        }
        return values;
    }
};

// Row r of the patch is row j of the lattice, or lies past a closed end if j is -1.
template <TileKind KIND>
__device__ __forceinline__ void load_layers(Patch<KIND> &patch, const TilePass &pass,
                                            const QuadColumns &columns, int r, int64_t j) {
    const Problem *problem = &pass.problem;
    const int64_t row = j < 0 ? -1 : psi_index(problem, AXIS_Y, 0, j);
    UNROLLED_FOR(p, PHASE_COUNT) {
        const auto phase = (Phase)p;
        patch.layer_y[phase][r] = layer_at(&problem->stretch[AXIS_Y], phase, j);
        patch.psi[AXIS_Y][phase][r] = columns.load(state_psi(&pass.in, AXIS_Y, phase), row);
        UNROLLED_FOR(c, QUAD) {
            const int64_t i = columns.column[c];
            const int64_t at = i < 0 || j < 0 ? -1 : psi_index(problem, AXIS_X, i, j);
            patch.layer_x[phase][c] = layer_at(&problem->stretch[AXIS_X], phase, i);
            patch.psi[AXIS_X][phase][r][c] = at < 0 ? 0 : state_psi(&pass.in, AXIS_X, phase)[at];
        }
    }
}

// Cells past a closed end get gain 0, and so have no field.
template <TileKind KIND>
__device__ __forceinline__ void load_general(Patch<KIND> &patch, const TilePass &pass,
                                             const Box &window) {
    const Problem &problem = pass.problem;
    const QuadColumns columns(problem.lattice, window.from[AXIS_X] + patch.column());
    UNROLLED_FOR(r, GeneralPatch::ROWS) {
        const int64_t j =
            lattice_wrap(&problem.lattice, AXIS_Y, window.from[AXIS_Y] + patch.row() + r);
        const int64_t row = cell_index(&problem, 0, j);
        UNROLLED_FOR(slot, SLOT_COUNT) {
            patch.flux[slot][r] = columns.load(pass.in.array[slot], row);
            patch.gain[slot][r] = columns.load(problem.gain[slot], row);
            patch.keep[slot][r] = columns.load(problem.keep[slot], row);
        }
        if constexpr (Patch<KIND>::LAYERED) {
            load_layers(patch, pass, columns, r, j);
        }
    }
}

// A row's padding stays zero.
__device__ __forceinline__ void store_quad(const Problem *problem, Real *row, int64_t i,
                                           Quad values) {
    UNROLLED_FOR(c, QUAD) {
        values[c] = i + c < problem->lattice.count[AXIS_X] ? values[c] : 0;
    }
    quad_at(row, i) = values;
}

template <TileKind KIND>
__device__ __forceinline__ void store_layers(const Patch<KIND> &patch, const TilePass &pass, int r,
                                             int64_t i, int64_t j) {
    const Problem *problem = &pass.problem;
    const int64_t row = psi_index(problem, AXIS_Y, 0, j);
    UNROLLED_FOR(p, PHASE_COUNT) {
        const auto phase = (Phase)p;
        if (row >= 0) {
            store_quad(problem, state_psi(&pass.out, AXIS_Y, phase) + row, i,
                       patch.psi[AXIS_Y][phase][r]);
        }
        UNROLLED_FOR(c, QUAD) {
            const int64_t at = psi_index(problem, AXIS_X, i + c, j);
            if (at >= 0 && i + c < problem->lattice.count[AXIS_X]) {
                state_psi(&pass.out, AXIS_X, phase)[at] = patch.psi[AXIS_X][phase][r][c];
            }
        }
    }
}

template <TileKind KIND>
__device__ __forceinline__ void advance_general(const TilePass &pass, const Tile &tile,
                                                Edges &edges, Mailbox &mailbox) {
    Patch<KIND> patch;
    load_general(patch, pass, tile.window);
    MarkedStep marked = {pass, tile, mailbox, 0};
    const bool taps = marked.has(MARKS_TAPS);
    const bool vector_marks =
        taps || marked.has(MARKS_VECTOR_CURRENTS) || marked.has(MARKS_VECTOR_POLES);
    const bool scalar_marks =
        taps || marked.has(MARKS_SCALAR_CURRENTS) || marked.has(MARKS_SCALAR_POLES);
#pragma unroll 1
    for (; marked.step < pass.steps; marked.step++) {
        patch.advance_vector(edges);
        if (vector_marks) {
            apply_marks<PHASE_VECTOR>(patch, marked);
        }
        patch.advance_scalar(edges);
        if (scalar_marks) {
            apply_marks<PHASE_SCALAR>(patch, marked);
        }
    }
    patch.for_owned_rows(tile, [&](int r, int64_t i, int64_t j) {
        UNROLLED_FOR(slot, SLOT_COUNT) {
            Real *row = pass.out.array[slot] + cell_index(&pass.problem, 0, j);
            store_quad(&pass.problem, row, i, patch.flux[slot][r]);
        }
        if constexpr (Patch<KIND>::LAYERED) {
            store_layers(patch, pass, r, i, j);
        }
    });
}
