// One thread's quad in one plane of a brick's window, and its way to memory. Cells past a closed
// end hold zeros.
#pragma once

#include "cuda/vectors.cuh"

// What a kernel is compiled for. Each takes more instructions than the one before.
enum MarchKind {
    MARCH_DIELECTRIC, // gain on E, and no other coefficient
    MARCH_GENERAL,
    MARCH_WRAPPED, // a period along x that splits a quad
};

// Its number may lie past a closed end. `model` is a plane with the same coefficients.
struct Plane {
    int32_t number, model;
};

template <MarchKind KIND>
struct Cells {
    static constexpr bool WRAPS = KIND == MARCH_WRAPPED, LEAN = KIND == MARCH_DIELECTRIC;

    const MarchPass &pass;
    int32_t column[QUAD] = {}; // unless it wraps, only the first is used
    int32_t row[AXES_3D] = {};
    int64_t row_start = 0, model_start = 0; // elements
    int present = 0;                        // how many of its cells lie within closed ends
    int owned = 0;                          // and how many this block stores

    __device__ __forceinline__ int32_t column_of(int c) const {
        return WRAPS ? column[c] : column[0] + c;
    }

    // The same quad, moved from plane 0 to another.
    __device__ __forceinline__ Cells in_plane(Plane plane, bool is_owned = false) const {
        const auto planes = (uint32_t)pass.problem.lattice.count[AXIS_Z];
        Cells cells = *this;
        cells.row[AXIS_Z] = plane.number;
        cells.row_start = row_start + plane.number * pass.plane_stride;
        cells.model_start = row_start + plane.model * pass.plane_stride;
        cells.present = (uint32_t)plane.number < planes ? present : 0;
        cells.owned = is_owned ? owned : 0;
        return cells;
    }

    __device__ __forceinline__ Quad load_always(const Real *array, int64_t start) const {
        if (!WRAPS) {
            return *reinterpret_cast<const Quad *>(array + start + column[0]);
        }
        return {{array[start + column[0]], array[start + column[1]], array[start + column[2]],
                 array[start + column[3]]}};
    }

    __device__ __forceinline__ Quad load(const Real *array, int64_t start) const {
        Quad values = {};
        if (present > 0) {
            values = load_always(array, start);
        }
        return values;
    }

    __device__ __forceinline__ void store(Real *array, int64_t start, const Quad &values) const {
        if (owned > 0) {
            stream_out(quad_at(array, start + column[0]),
                       WRAPS ? first_cells(values, owned) : values);
        }
    }

    __device__ __forceinline__ Vector load_fluxes(Phase phase) const {
        Vector flux;
        UNROLLED_FOR(axis, AXES_3D) {
            flux.along[axis] = load(pass.in.array[slot_of(phase, (Axis)axis)], row_start);
        }
        return flux;
    }

    __device__ __forceinline__ void store_fluxes(Phase phase, const Vector &flux) const {
        UNROLLED_FOR(axis, AXES_3D) {
            store(pass.out.array[slot_of(phase, (Axis)axis)], row_start, flux.along[axis]);
        }
    }

    // Cells past a closed end get those of some other cells.
    __device__ __forceinline__ Quad coefficients(const Real *array) const {
        return LEAN || array ? load_always(array, model_start) : quad_of(1);
    }

    __device__ __forceinline__ Vector fields(Phase phase, Vector flux) const {
        if (LEAN && phase == PHASE_H) {
            return flux;
        }
        UNROLLED_FOR(axis, AXES_3D) {
            const Slot slot = slot_of(phase, (Axis)axis);
            const Quad inverse_material = coefficients(pass.problem.inverse_material[slot]);
            UNROLLED_FOR(c, QUAD) {
                flux.along[axis][c] *= inverse_material[c];
            }
        }
        return flux;
    }

    // From the other phase's stretched differences along each axis.
    __device__ __forceinline__ void advance(Phase phase, Vector &flux,
                                            const Pair (&along)[AXES_3D]) const {
        UNROLLED_FOR(axis, AXES_3D) {
            const auto a = (Axis)axis;
            const Slot slot = slot_of(phase, a);
            const Quad loss_factor =
                LEAN ? quad_of(1) : coefficients(pass.problem.loss_factor[slot]);
            UNROLLED_FOR(c, QUAD) {
                flux.along[a][c] =
                    next_flux_3d(phase, flux.along[a][c], loss_factor[c],
                                 along[paired(a, 0)].of[0][c], along[paired(a, 1)].of[1][c]);
            }
            flux.along[a] = first_cells(flux.along[a], present);
        }
    }

    // Takes the fluxes of those cells that play in the sparse stage from its row.
    __device__ __forceinline__ void take_sparse_cells(Phase phase, Vector &flux) const {
        UNROLLED_FOR(c, QUAD) {
            const auto at = (uint64_t)(row_start + column_of(c));
            const auto cell = (uint32_t)(at % GROUP_CELLS);
            const uint64_t first = WRAPS ? at : (uint64_t)(row_start + column[0]);
            const CellGroup group = present > 0 ? pass.groups[first / GROUP_CELLS] : CellGroup{};
            if (group.cells >> cell & 1) {
                UNROLLED_FOR(axis, AXES_3D) {
                    const Real *values = pass.stage_row.array[slot_of(phase, (Axis)axis)];
                    flux.along[axis][c] = values[group_place(group, cell)];
                }
            }
        }
    }
};
