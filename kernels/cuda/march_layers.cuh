// The CPML along one axis, as one thread's quad in a march finds it in memory.
#pragma once

#include "cuda/march_cells.cuh"

// The difference of one component of a pair drives the other, whose psi it uses.
template <MarchKind KIND>
struct Layers {
    const Cells<KIND> &cells;
    Axis axis;

    __device__ __forceinline__ bool holds(int32_t index) const {
        const CpmlAxis &cpml = cells.pass.problem.cpml[axis];
        return index < (int32_t)cpml.low || index >= (int32_t)cpml.high;
    }

    __device__ __forceinline__ bool are_reached() const {
        if (axis != AXIS_X) {
            return cells.present > 0 && holds(cells.row[axis]);
        }
        return !cells.WRAPS && cells.present > 0 &&
               (holds(cells.column[0]) || holds(cells.column[0] + cells.present - 1));
    }

    __device__ __forceinline__ int32_t depth(int32_t index) const {
        const CpmlAxis &cpml = cells.pass.problem.cpml[axis];
        return index < (int32_t)cpml.low ? index : index - (int32_t)(cpml.high - cpml.low);
    }

    // Where the row's psi for component n of a pair starts.
    __device__ __forceinline__ int64_t row_start(int n) const {
        const PsiLayout &layout = cells.pass.psi[axis];
        const int32_t j = cells.row[AXIS_Y], k = cells.row[AXIS_Z];
        return (1 - n) * layout.length + (axis == AXIS_Y ? depth(j) : j) * layout.row +
               (axis == AXIS_Z ? depth(k) : k) * layout.plane;
    }

    __device__ __forceinline__ bool holds_cell(int c, int count) const {
        return c < count && holds(cells.column[0] + c);
    }

    __device__ __forceinline__ Quad load(Phase phase, int n) const {
        const Real *array = state_psi(&cells.pass.in, axis, phase);
        if (axis != AXIS_X) {
            return cells.load(array, row_start(n));
        }
        Quad psi;
        UNROLLED_FOR(c, QUAD) {
            psi[c] =
                holds_cell(c, cells.present) ? array[row_start(n) + depth(cells.column[0] + c)] : 0;
        }
        return psi;
    }

    __device__ __forceinline__ void store(Phase phase, int n, const Quad &psi) const {
        Real *array = state_psi(&cells.pass.out, axis, phase);
        if (axis != AXIS_X) {
            cells.store(array, row_start(n), psi);
        } else {
            UNROLLED_FOR(c, QUAD) {
                if (holds_cell(c, cells.owned)) {
                    array[row_start(n) + depth(cells.column[0] + c)] = psi[c];
                }
            }
        }
    }

    __device__ __forceinline__ CpmlCoefficients layer(Phase phase, int c) const {
        const CpmlAxis &cpml = cells.pass.problem.cpml[axis];
        const int32_t index =
            axis == AXIS_X ? cells.column[0] + min(c, cells.present - 1) : cells.row[axis];
        return {__ldg(cpml.decay[phase] + index), __ldg(cpml.drive[phase] + index),
                __ldg(cpml.scale[phase] + index)};
    }
};

template <MarchKind KIND>
__device__ __forceinline__ bool in_layers(const Cells<KIND> &cells, Axis axis) {
    return Layers<KIND>{cells, axis}.are_reached();
}

// The layers' loads come late in 2-D's work, so they are asked for at its start.
template <MarchKind KIND>
__device__ __forceinline__ void prefetch_psi(const Cells<KIND> &cells) {
    UNROLLED_FOR(axis, AXES_3D) {
        const Layers<KIND> layers = {cells, (Axis)axis};
        if (layers.are_reached()) {
            const int32_t column =
                axis == AXIS_X ? max(layers.depth(cells.column[0]), 0) : cells.column[0];
            UNROLLED_FOR(k, 2 * PHASE_COUNT) {
                prefetch_to_l1(state_psi(&cells.pass.in, (Axis)axis, (Phase)(k / 2)) +
                               layers.row_start(k % 2) + column);
            }
        }
    }
}
