// Tiles whose window may hold anything: edges, periodic images, layers and marks.
#pragma once

#include "cuda/marks.cuh"

// Where a quad's cells lie within the rows of some arrays; -1 where they have no element.
struct QuadColumns {
    int32_t column[QUAD];

    // From the row that starts at element `row`. Zeros if that is negative, ones without an array.
    __device__ __forceinline__ Quad load(const Real *array, int64_t row) const {
        Quad values;
        UNROLLED_FOR(c, QUAD) {
            values[c] = row < 0 || column[c] < 0 ? 0 : coefficient_at(array, row + column[c]);
        }
        return values;
    }

    __device__ __forceinline__ void store(Real *array, int64_t row, const Quad &values) const {
        UNROLLED_FOR(c, QUAD) {
            if (row >= 0 && column[c] >= 0) {
                array[row + column[c]] = values[c];
            }
        }
    }

    // The same cells in the psi arrays of the x axis.
    __device__ __forceinline__ QuadColumns in_layers(const Problem &problem) const {
        QuadColumns depths;
        UNROLLED_FOR(c, QUAD) {
            depths.column[c] =
                column[c] < 0 ? -1 : (int32_t)psi_index(&problem, AXIS_X, column[c], 0);
        }
        return depths;
    }
};

// Row r of the patch is row j of the lattice, or lies past a closed end if j is -1.
template <TileKind KIND>
__device__ __forceinline__ void load_layers(Patch<KIND> &patch, const TilePass &pass,
                                            const QuadColumns &columns, int r, int64_t j) {
    const Problem &problem = pass.problem;
    const int64_t row_x = j < 0 ? -1 : j * stretch_thickness(&problem, AXIS_X);
    const int64_t row_y = j < 0 ? -1 : psi_index(&problem, AXIS_Y, 0, j);
    UNROLLED_FOR(p, PHASE_COUNT) {
        const auto phase = (Phase)p;
        patch.psi[AXIS_X][phase][r] =
            columns.in_layers(problem).load(state_psi(&pass.in, AXIS_X, phase), row_x);
        patch.psi[AXIS_Y][phase][r] = columns.load(state_psi(&pass.in, AXIS_Y, phase), row_y);
        patch.layer_y[phase][r] = layer_at(&problem.stretch[AXIS_Y], phase, j);
        UNROLLED_FOR(c, r == 0 ? QUAD : 0) {
            patch.layer_x[phase][c] = layer_at(&problem.stretch[AXIS_X], phase, columns.column[c]);
        }
    }
}

// Cells past a closed end get gain 0, and so have no field.
template <TileKind KIND>
__device__ __forceinline__ void load_general(Patch<KIND> &patch, const TilePass &pass,
                                             const Box &window) {
    const Problem &problem = pass.problem;
    QuadColumns columns;
    UNROLLED_FOR(c, QUAD) {
        columns.column[c] = (int32_t)lattice_wrap(&problem.lattice, AXIS_X,
                                                  window.from[AXIS_X] + patch.column() + c);
    }
    UNROLLED_FOR(r, GeneralPatch::ROWS) {
        const int64_t j =
            lattice_wrap(&problem.lattice, AXIS_Y, window.from[AXIS_Y] + patch.row() + r);
        const int64_t row = cell_index(&problem, 0, j);
        UNROLLED_FOR(slot, PLANE_SLOTS) {
            patch.flux[slot][r] = columns.load(pass.in.array[slot], row);
            patch.gain[slot][r] = columns.load(problem.gain[slot], row);
            patch.keep[slot][r] = columns.load(problem.keep[slot], row);
        }
        if constexpr (Patch<KIND>::LAYERED) {
            load_layers(patch, pass, columns, r, j);
        }
    }
}

template <TileKind KIND>
__device__ __forceinline__ void store_general(const Patch<KIND> &patch, const TilePass &pass, int r,
                                              int64_t i, int64_t j) {
    const Problem &problem = pass.problem;
    QuadColumns columns;
    UNROLLED_FOR(c, QUAD) {
        columns.column[c] = i + c < problem.lattice.count[AXIS_X] ? (int32_t)i + c : -1;
    }
    UNROLLED_FOR(slot, PLANE_SLOTS) {
        columns.store(pass.out.array[slot], cell_index(&problem, 0, j), patch.flux[slot][r]);
    }
    UNROLLED_FOR(phase, Patch<KIND>::LAYERED ? PHASE_COUNT : 0) {
        columns.in_layers(problem).store(state_psi(&pass.out, AXIS_X, (Phase)phase),
                                         j * stretch_thickness(&problem, AXIS_X),
                                         patch.psi[AXIS_X][phase][r]);
        columns.store(state_psi(&pass.out, AXIS_Y, (Phase)phase), psi_index(&problem, AXIS_Y, 0, j),
                      patch.psi[AXIS_Y][phase][r]);
    }
}

template <TileKind KIND>
__device__ __forceinline__ void advance_general(const TileJob &job, const Tile &tile, Edges &edges,
                                                Mailbox &mailbox) {
    const TilePass &pass = *job.pass;
    Patch<KIND> patch;
    load_general(patch, pass, tile.window);
    MarkedStep marked = {job, pass, tile, mailbox, 0};
    const bool taps = marked.has(MARKS_TAPS);
    const bool vector_marks =
        taps || marked.has(MARKS_FIRST_CURRENTS) || marked.has(MARKS_FIRST_POLES);
    const bool scalar_marks =
        taps || marked.has(MARKS_SECOND_CURRENTS) || marked.has(MARKS_SECOND_POLES);
#pragma unroll 1
    for (; marked.step < job.steps; marked.step++) {
        patch.advance_vector(edges);
        if (vector_marks) {
            apply_marks<PHASE_FIRST>(patch, marked);
        }
        patch.advance_scalar(edges);
        if (scalar_marks) {
            apply_marks<PHASE_SECOND>(patch, marked);
        }
    }
    patch.for_owned_rows(tile,
                         [&](int r, int64_t i, int64_t j) { store_general(patch, pass, r, i, j); });
}
