// Tiles whose window may hold anything: edges, periodic images, layers and marks. Cells past a
// closed end load some other cell's values, and get gain 0, so that they have no field.
#pragma once

#include "cuda/marks.cuh"

__device__ inline int32_t at_least_zero(int32_t index) {
    return index < 0 ? 0 : index;
}

// The lattice's indices of one thread's cells. Past a closed end they are -1.
template <TileKind KIND>
struct PatchCells {
    int32_t column[QUAD] = {}, row[Patch<KIND>::ROWS] = {};
    bool wraps; // whether some quad of the window is not one in memory

    __device__ __forceinline__ PatchCells(const Lattice &lattice, const Box &window)
        : wraps(lattice.periodic[AXIS_X] &&
                (window.from[AXIS_X] < 0 || window.to[AXIS_X] > lattice.count[AXIS_X])) {
        UNROLLED_FOR(c, QUAD) {
            column[c] = (int32_t)lattice_wrap(&lattice, AXIS_X,
                                              window.from[AXIS_X] + Patch<KIND>::column() + c);
        }
        UNROLLED_FOR(r, Patch<KIND>::ROWS) {
            row[r] = (int32_t)lattice_wrap(&lattice, AXIS_Y,
                                           window.from[AXIS_Y] + Patch<KIND>::row() + r);
        }
    }

    // From rows `pitch` apart, where row r is number rows[r]. Ones without an array.
    __device__ __forceinline__ void load(const Real *array, int64_t pitch, const int32_t *rows,
                                         Quad *values) const {
        if (!array || !wraps) {
            UNROLLED_FOR(r, Patch<KIND>::ROWS) {
                values[r] = coefficient_quad(array, at_least_zero(rows[r]) * pitch +
                                                        (at_least_zero(column[0]) & -QUAD));
            }
            return;
        }
        UNROLLED_FOR(r, Patch<KIND>::ROWS) {
            UNROLLED_FOR(c, QUAD) {
                values[r][c] = __ldg(array + at_least_zero(rows[r]) * pitch + column[c]);
            }
        }
    }
};

// Outside the layers psi is multiplied by 0, so any finite value will do there.
template <TileKind KIND>
__device__ __forceinline__ void load_layers(Patch<KIND> &patch, const TilePass &pass,
                                            const PatchCells<KIND> &cells, Phase phase) {
    const Problem &problem = pass.problem;
    if constexpr (Patch<KIND>::LAYERED_X) {
        const CpmlAxis &stretch = problem.stretch[AXIS_X];
        UNROLLED_FOR(c, QUAD) {
            const int32_t i = at_least_zero(cells.column[c]);
            const int32_t depth = at_least_zero((int32_t)layer_depth(&stretch, i));
            patch.layer_x[phase][c] = {__ldg(stretch.decay[phase] + i),
                                       __ldg(stretch.drive[phase] + i),
                                       __ldg(stretch.scale[phase] + i)};
            UNROLLED_FOR(r, Patch<KIND>::ROWS) {
                const int64_t row =
                    at_least_zero(cells.row[r]) * psi_lattice(&problem, AXIS_X).pitch;
                patch.psi[AXIS_X][phase][r][c] =
                    __ldg(state_psi(&pass.in, AXIS_X, phase) + row + depth);
            }
        }
    }
    if constexpr (Patch<KIND>::LAYERED_Y) {
        const CpmlAxis &stretch = problem.stretch[AXIS_Y];
        int32_t depths[Patch<KIND>::ROWS];
        UNROLLED_FOR(r, Patch<KIND>::ROWS) {
            const int32_t j = at_least_zero(cells.row[r]);
            depths[r] = (int32_t)layer_depth(&stretch, j);
            patch.layer_y[phase][r] = {__ldg(stretch.decay[phase] + j),
                                       __ldg(stretch.drive[phase] + j),
                                       __ldg(stretch.scale[phase] + j)};
        }
        cells.load(state_psi(&pass.in, AXIS_Y, phase), problem.lattice.pitch, depths,
                   patch.psi[AXIS_Y][phase]);
    }
}

template <TileKind KIND>
__device__ __forceinline__ void load_general(Patch<KIND> &patch, const TilePass &pass,
                                             const Box &window) {
    const Problem &problem = pass.problem;
    const int64_t pitch = problem.lattice.pitch;
    constexpr bool GENERAL = Patch<KIND>::FEATURES == EVERY_FEATURE;
    const PatchCells<KIND> cells(problem.lattice, window);
    UNROLLED_FOR(slot, SLOTS_2D) {
        cells.load(pass.in.array[slot], pitch, cells.row, patch.flux[slot]);
        const bool varies = GENERAL || slot == SLOT_EZ;
        cells.load(varies ? problem.inverse_material[slot] : nullptr, pitch, cells.row,
                   patch.inverse_material[slot]);
        cells.load(GENERAL ? problem.loss_factor[slot] : nullptr, pitch, cells.row,
                   patch.loss_factor[slot]);
    }
    load_layers(patch, pass, cells, PHASE_H);
    load_layers(patch, pass, cells, PHASE_E);
    UNROLLED_FOR(r, Patch<KIND>::ROWS) {
        UNROLLED_FOR(c, QUAD) {
            UNROLLED_FOR(slot, SLOTS_2D) {
                Real &inverse_material = patch.inverse_material[slot][r][c];
                // Only fx below the lattice and fy to its left are read from within it.
                const bool outside = slot == SLOT_HX   ? cells.row[r] < 0
                                     : slot == SLOT_HY ? cells.column[GENERAL ? c : 0] < 0
                                                       : cells.row[r] < 0 || cells.column[c] < 0;
                inverse_material = outside ? 0 : inverse_material;
            }
        }
    }
}

template <TileKind KIND>
__device__ __forceinline__ void store_general(const Patch<KIND> &patch, const TilePass &pass, int r,
                                              int64_t i, int64_t j) {
    const Problem *problem = &pass.problem;
    const auto cells_left = (int)(problem->lattice.count[AXIS_X] - i);
    const int64_t at = cell_index(problem, i, j);
    const State out = pass.out;
    int64_t psi_x[QUAD];
    UNROLLED_FOR(c, QUAD) {
        psi_x[c] =
            Patch<KIND>::LAYERED_X && c < cells_left ? psi_index(problem, AXIS_X, i + c, j, 0) : -1;
    }
    const int64_t psi_y = Patch<KIND>::LAYERED_Y ? psi_index(problem, AXIS_Y, i, j, 0) : -1;
    UNROLLED_FOR(slot, SLOTS_2D) {
        quad_at(out.array[slot], at) = first_cells(patch.flux[slot][r], cells_left);
    }
    UNROLLED_FOR(phase, PHASE_COUNT) {
        if (psi_y >= 0) {
            quad_at(state_psi(&out, AXIS_Y, (Phase)phase), psi_y) =
                first_cells(patch.psi[AXIS_Y][phase][r], cells_left);
        }
        UNROLLED_FOR(c, QUAD) {
            if (psi_x[c] >= 0) {
                state_psi(&out, AXIS_X, (Phase)phase)[psi_x[c]] = patch.psi[AXIS_X][phase][r][c];
            }
        }
    }
}

template <TileKind KIND>
__device__ __forceinline__ void advance_general(const TileJob &job, const Tile &tile, Edges &edges,
                                                Mailbox &mailbox) {
    const TilePass &pass = *job.pass;
    Patch<KIND> patch;
    load_general(patch, pass, tile.window);
    MarkedStep marked = {job, pass, tile, mailbox, 0};
    constexpr bool MARKED = Patch<KIND>::FEATURES & FEATURE_MARKED;
    const bool first_marks = MARKED && marked.has_any(MARKS_FIRST_CURRENTS, MARKS_FIRST_POLES);
    const bool second_marks = MARKED && marked.has_any(MARKS_SECOND_CURRENTS, MARKS_SECOND_POLES);
#pragma unroll 1
    for (; marked.step < job.steps; marked.step++) {
        patch.advance_vector(edges);
        if (first_marks) {
            apply_marks<PHASE_H>(patch, marked);
        }
        patch.advance_scalar(edges);
        if (second_marks) {
            apply_marks<PHASE_E>(patch, marked);
        }
    }
    patch.for_rows(patch.owned_rows(tile),
                   [&](int r, int64_t i, int64_t j) { store_general(patch, pass, r, i, j); });
}
