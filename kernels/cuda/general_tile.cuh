// Tiles whose window may hold anything: edges, periodic images, layers and sparse operations. Cells
// past a closed end get m = 0 and no field.
#pragma once

#include "cuda/held_poles.cuh"
#include "cuda/sparse_ops.cuh"

__device__ inline int32_t at_least_zero(int32_t index) {
    return index < 0 ? 0 : index;
}

// The lattice's indices of one thread's cells. Past a closed end they are -1.
template <TileKind KIND>
struct TileIndices {
    int32_t column[QUAD] = {}, row[TileCells<KIND>::ROWS] = {};
    bool wraps; // whether some quad of the window is not one in memory

    __device__ __forceinline__ TileIndices(const Lattice &lattice, const Box &window)
        : wraps(lattice.periodic[AXIS_X] &&
                (window.from[AXIS_X] < 0 || window.to[AXIS_X] > lattice.count[AXIS_X])) {
        UNROLLED_FOR(c, QUAD) {
            column[c] = (int32_t)lattice_wrap(&lattice, AXIS_X,
                                              window.from[AXIS_X] + TileCells<KIND>::column() + c);
        }
        UNROLLED_FOR(r, TileCells<KIND>::ROWS) {
            row[r] = (int32_t)lattice_wrap(&lattice, AXIS_Y,
                                           window.from[AXIS_Y] + TileCells<KIND>::row() + r);
        }
    }

    // From rows `pitch` apart, where row r is number rows[r]. `absent` without an array.
    __device__ __forceinline__ void load(const Real *array, int64_t pitch, const int32_t *rows,
                                         Quad *values, Real absent = 0) const {
        if (!array || !wraps) {
            UNROLLED_FOR(r, TileCells<KIND>::ROWS) {
                values[r] = coefficient_quad(array, absent,
                                             at_least_zero(rows[r]) * pitch +
                                                 (at_least_zero(column[0]) & -QUAD));
            }
            return;
        }
        UNROLLED_FOR(r, TileCells<KIND>::ROWS) {
            UNROLLED_FOR(c, QUAD) {
                values[r][c] = __ldg(array + at_least_zero(rows[r]) * pitch + column[c]);
            }
        }
    }
};

// A thread a column, and a thread a row. The first step's barrier comes before they are read.
__device__ __forceinline__ void load_cpml(TileCpml &shared, const Problem &problem,
                                          const Box &window) {
    const int n = (int)threadIdx.x % TileCpml::MOST_ROWS;
    const auto phase = (Phase)(threadIdx.x / TileCpml::MOST_ROWS % PHASE_COUNT);
    const auto axis = (Axis)(threadIdx.x / TileCpml::MOST_ROWS / PHASE_COUNT);
    static_assert(TileCpml::MOST_ROWS * PHASE_COUNT * AXES_2D == TILE_THREADS);
    const int64_t index = window.from[axis] + n;
    const CpmlCoefficients layer =
        cpml_at(&problem.cpml[axis], phase, index < problem.lattice.count[axis] ? index : -1);
    if (axis == AXIS_X) {
        shared.decay[phase][n / QUAD][n % QUAD] = layer.decay;
        shared.drive[phase][n / QUAD][n % QUAD] = layer.drive;
        shared.scale[phase][n / QUAD][n % QUAD] = layer.scale;
    } else {
        shared.rows[phase][n] = {layer};
    }
}

// Outside the layers psi is multiplied by 0, so any finite value will do there.
template <TileKind KIND>
__device__ __forceinline__ void load_layers(TileCells<KIND> &held, const TilePass &pass,
                                            const TileIndices<KIND> &cells, Phase phase) {
    const Problem &problem = pass.problem;
    if constexpr (TileCells<KIND>::LAYERED_X) {
        const CpmlAxis &cpml = problem.cpml[AXIS_X];
        UNROLLED_FOR(c, QUAD) {
            const int32_t i = at_least_zero(cells.column[c]);
            const auto depth = (int32_t)layer_depth(&cpml, i);
            UNROLLED_FOR(r, TileCells<KIND>::ROWS) {
                const int64_t row =
                    at_least_zero(cells.row[r]) * psi_lattice(&problem, AXIS_X).pitch;
                held.psi[AXIS_X][phase][r][c] =
                    depth < 0 ? 0 : __ldg(state_psi(&pass.in, AXIS_X, phase) + row + depth);
            }
        }
    }
    if constexpr (TileCells<KIND>::LAYERED_Y) {
        const CpmlAxis &cpml = problem.cpml[AXIS_Y];
        int32_t depths[TileCells<KIND>::ROWS];
        UNROLLED_FOR(r, TileCells<KIND>::ROWS) {
            const int32_t j = at_least_zero(cells.row[r]);
            depths[r] = (int32_t)layer_depth(&cpml, j);
        }
        cells.load(state_psi(&pass.in, AXIS_Y, phase), problem.lattice.pitch, depths,
                   held.psi[AXIS_Y][phase]);
    }
}

template <TileKind KIND>
__device__ __forceinline__ void load_general(TileCells<KIND> &held, const TilePass &pass,
                                             const Box &window) {
    const Problem &problem = pass.problem;
    const int64_t pitch = problem.lattice.pitch;
    constexpr FeatureSet FEATURES = TileCells<KIND>::FEATURES;
    const TileIndices<KIND> cells(problem.lattice, window);
    UNROLLED_FOR(slot, SLOTS_2D) {
        cells.load(pass.in.array[slot], pitch, cells.row, held.field[slot]);
        const bool varies = FEATURES & (slot == SLOT_EZ ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY);
        cells.load(varies ? problem.inverse_material[slot] : nullptr, pitch, cells.row,
                   held.inverse_material[slot], 1);
        cells.load(held.has_loss(slot) ? problem.conductance[slot] : nullptr, pitch, cells.row,
                   held.conductance[slot]);
    }
    load_layers(held, pass, cells, PHASE_H);
    load_layers(held, pass, cells, PHASE_E);
    UNROLLED_FOR(r, TileCells<KIND>::ROWS) {
        UNROLLED_FOR(c, QUAD) {
            UNROLLED_FOR(slot, SLOTS_2D) {
                Real &inverse_material = held.inverse_material[slot][r][c];
                // Only fx below the lattice and fy to its left are read from within it.
                const bool outside = slot == SLOT_HX ? cells.row[r] < 0
                                     : slot == SLOT_HY
                                         ? cells.column[FEATURES & FEATURE_MATERIAL_XY ? c : 0] < 0
                                         : cells.row[r] < 0 || cells.column[c] < 0;
                inverse_material = outside ? 0 : inverse_material;
                held.field[slot][r][c] = outside ? 0 : held.field[slot][r][c];
            }
        }
    }
}

template <TileKind KIND>
__device__ __forceinline__ void store_general(const TileCells<KIND> &held, const TilePass &pass,
                                              int r, int64_t i, int64_t j) {
    const Problem *problem = &pass.problem;
    const auto cells_left = (int)(problem->lattice.count[AXIS_X] - i);
    const int64_t at = cell_index(problem, i, j);
    const State out = pass.out;
    int64_t psi_x[QUAD];
    UNROLLED_FOR(c, QUAD) {
        psi_x[c] = TileCells<KIND>::LAYERED_X && c < cells_left
                       ? psi_index(problem, AXIS_X, i + c, j, 0)
                       : -1;
    }
    const int64_t psi_y = TileCells<KIND>::LAYERED_Y ? psi_index(problem, AXIS_Y, i, j, 0) : -1;
    UNROLLED_FOR(slot, SLOTS_2D) {
        quad_at(out.array[slot], at) = first_cells(held.field[slot][r], cells_left);
    }
    UNROLLED_FOR(phase, PHASE_COUNT) {
        if (psi_y >= 0) {
            quad_at(state_psi(&out, AXIS_Y, (Phase)phase), psi_y) =
                first_cells(held.psi[AXIS_Y][phase][r], cells_left);
        }
        UNROLLED_FOR(c, QUAD) {
            if (psi_x[c] >= 0) {
                state_psi(&out, AXIS_X, (Phase)phase)[psi_x[c]] = held.psi[AXIS_X][phase][r][c];
            }
        }
    }
}

// A window with coupled sites has FEATURE_SPARSE and FEATURE_MATERIAL_XY.
template <TileKind KIND>
__device__ __forceinline__ bool has_coupled_sites(const Tile &tile) {
    return TileCells<KIND>::FEATURES & FEATURE_SPARSE &&
           TileCells<KIND>::FEATURES & FEATURE_MATERIAL_XY && tile.coupling.site_count > 0;
}

// What follows a phase's curls.
template <Phase PHASE, TileKind KIND>
__device__ __forceinline__ void finish_phase(TileCells<KIND> &held, const WindowPoles<KIND> &poles,
                                             const SparseStep &sparse, bool currents, bool coupled,
                                             bool probes) {
    if (currents) {
        add_currents<PHASE>(held, sparse);
    }
    poles.template exchange<PHASE>(held);
    if (PHASE == PHASE_H && coupled) {
        advance_coupled(held, sparse);
    }
    if (probes) {
        record_probes<PHASE>(held, sparse);
    }
}

template <TileKind KIND, bool GRADED>
__device__ __forceinline__ void advance_general(const TileJob &job, const Tile &tile, Edges &edges,
                                                TileCpml &cpml, SharedFields &fields,
                                                TileGrading &grading) {
    const TilePass &pass = *job.pass;
    const WindowPoles<KIND> poles(pass, tile);
    TileCells<KIND> held;
    WindowGrading<TileCells<KIND>, GRADED> factors(pass.problem, tile.window);
    load_general(held, pass, tile.window);
    if constexpr (TileCells<KIND>::LAYERED_X || TileCells<KIND>::LAYERED_Y) {
        load_cpml(cpml, pass.problem, tile.window);
        held.cpml = &cpml;
    }
    factors.finish(held, grading, pass.problem, tile.window);
    poles.finish_loading();
    SparseStep sparse = {job, pass, tile, fields, 0};
    constexpr bool SPARSE = TileCells<KIND>::FEATURES & FEATURE_SPARSE;
    const bool h_currents = SPARSE && sparse.has(OPS_H_CURRENTS);
    const bool e_currents = SPARSE && sparse.has(OPS_E_CURRENTS);
    const bool probes = SPARSE && sparse.has(OPS_PROBES);
    const bool coupled = has_coupled_sites<KIND>(tile);
    if (coupled) {
        const Real *whole = pass.in.array[STATE_COUPLED];
        sparse.for_states(
            [&](Real &value, uint32_t source) { value = __ldg(whole + (source & ~SOURCE_OWNED)); });
    }
    ROLLED for (; sparse.step < job.steps; sparse.step++) {
        held.template advance_h<GRADED>(edges);
        finish_phase<PHASE_H>(held, poles, sparse, h_currents, coupled, probes);
        if (sparse.step > 0) {
            poles.template advance<PHASE_E>();
        }
        held.template advance_e<GRADED>(edges);
        finish_phase<PHASE_E>(held, poles, sparse, e_currents, coupled, probes);
        poles.template advance<PHASE_H>();
    }
    held.for_rows(held.owned_rows(tile),
                  [&](int r, int64_t i, int64_t j) { store_general(held, pass, r, i, j); });
    poles.finish(pass, tile);
    if (coupled) {
        Real *whole = pass.out.array[STATE_COUPLED];
        sparse.for_states([&](Real value, uint32_t source) {
            if (source & SOURCE_OWNED) {
                whole[source & ~SOURCE_OWNED] = value;
            }
        });
    }
}
