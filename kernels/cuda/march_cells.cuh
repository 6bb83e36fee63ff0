// One thread's quad in the current plane of a brick, and its two updates.
#pragma once

#include "cuda/quad.cuh"

// The two components across an axis: the one along next_axis of it, and the third.
struct Pair {
    Quad of[2];
};

__device__ inline Axis paired(Axis axis, int n) {
    return n == 0 ? next_axis(axis) : next_axis(next_axis(axis));
}

struct Vector {
    Quad along[VOLUME_AXES];

    __device__ Pair across(Axis axis) const {
        return {{along[paired(axis, 0)], along[paired(axis, 1)]}};
    }
};

__device__ __forceinline__ Pair operator-(Pair a, const Pair &b) {
    UNROLLED_FOR(c, 2 * QUAD) {
        a.of[c / QUAD][c % QUAD] -= b.of[c / QUAD][c % QUAD];
    }
    return a;
}

// What a kernel is compiled for. Each takes more instructions than the one before.
enum MarchKind {
    MARCH_DIELECTRIC, // gain on E, and no other coefficient
    MARCH_GENERAL,
    MARCH_WRAPPED, // a period along x, so that a quad's cells may not be neighbours in memory
};

template <MarchKind KIND>
struct Cells {
    static constexpr bool WRAPS = KIND == MARCH_WRAPPED, LEAN = KIND == MARCH_DIELECTRIC;

    const MarchPass &pass;
    int32_t column[QUAD] = {}; // past a closed end, some other quad's
    bool exists = false;       // whether it lies within closed ends
    bool in_x_layers = false;
    int owned = 0; // how many of its cells this block stores
    int32_t row[VOLUME_AXES] = {};
    int64_t flux_row = 0, coefficient_row = 0; // elements

    __device__ __forceinline__ Quad load(const Real *array, int64_t first) const {
        if (!WRAPS) {
            return *reinterpret_cast<const Quad *>(array + first + column[0]);
        }
        return {{array[first + column[0]], array[first + column[1]], array[first + column[2]],
                 array[first + column[3]]}};
    }

    __device__ __forceinline__ Quad coefficients(const Real *array, int64_t offset) const {
        return LEAN || array ? load(array, coefficient_row + offset) : quad_of(1);
    }

    __device__ __forceinline__ void store(Real *array, int64_t first, const Quad &values) const {
        if (owned > 0) {
            store_quad(array, first + column[0], owned, values);
        }
    }

    // The values one cell further along x (`step` = 1) or one cell back (-1).
    __device__ __forceinline__ Pair shifted(Pair pair, int step) const {
        UNROLLED_FOR(n, 2) {
            const Quad old = pair.of[n];
            const Real offer = exists ? old[step > 0 ? 0 : QUAD - 1] : 0;
            pair.of[n] =
                step > 0 ? Quad{{old[1], old[2], old[3], __shfl_down_sync(WHOLE_WARP, offer, 1)}}
                         : Quad{{__shfl_up_sync(WHOLE_WARP, offer, 1), old[0], old[1], old[2]}};
        }
        return pair;
    }

    __device__ __forceinline__ Vector load_fluxes(Phase phase) const {
        Vector flux;
        UNROLLED_FOR(axis, VOLUME_AXES) {
            flux.along[axis] = load(pass.in.array[volume_slot(phase, (Axis)axis)], flux_row);
        }
        return flux;
    }

    __device__ __forceinline__ Quad field(Slot slot, Quad flux, int64_t offset) const {
        if (!LEAN || slot_phase(slot) == PHASE_SECOND) {
            const Quad gain = coefficients(pass.problem.gain[slot], offset);
            UNROLLED_FOR(c, QUAD) {
                flux[c] *= gain[c];
            }
        }
        return flux;
    }

    __device__ __forceinline__ Vector fields(Phase phase, Vector flux) const {
        UNROLLED_FOR(axis, VOLUME_AXES) {
            flux.along[axis] = field(volume_slot(phase, (Axis)axis), flux.along[axis], 0);
        }
        return flux;
    }

    // The old E of the next row along y or z. Past a closed end it is this row's, and unused.
    __device__ __forceinline__ Pair next_e(Axis axis) const {
        const int64_t offset = is_last(axis) ? pass.around[axis] : pass.stride[axis];
        Pair pair;
        UNROLLED_FOR(n, 2) {
            const Slot slot = volume_slot(PHASE_SECOND, paired(axis, n));
            pair.of[n] = field(slot, load(pass.in.array[slot], flux_row + offset), offset);
        }
        return pair;
    }

    __device__ __forceinline__ bool is_last(Axis axis) const {
        return row[axis] + 1 == (int32_t)pass.problem.lattice.count[axis];
    }

    __device__ __forceinline__ bool in_layers(Axis axis, int32_t index) const {
        const Stretch &stretch = pass.problem.stretch[axis];
        return index < (int32_t)stretch.low || index >= (int32_t)stretch.high;
    }

    // Where the row starts in the psi arrays of an axis. Along y or z it must lie in the layers.
    __device__ __forceinline__ int64_t psi_row(Axis axis) const {
        const int64_t column_in_layers =
            pass.problem.stretch[AXIS_X].low > 0 ? 0 : pass.problem.stretch[AXIS_X].high;
        return volume_psi_index(
            &pass.problem, axis, next_axis(axis),
            {{axis == AXIS_X ? column_in_layers : 0, row[AXIS_Y], row[AXIS_Z]}});
    }

    // The difference of one component of a pair drives the other, whose psi it uses.
    __device__ __forceinline__ void stretch_row(Phase phase, Axis axis, Pair &differences) const {
        const int64_t first = psi_row(axis);
        const Layer layer = layer_at(&pass.problem.stretch[axis], phase, row[axis]);
        const Real *in = state_psi(&pass.in, axis, phase);
        Pair psi = {{load(in, first + pass.psi_length[axis]), load(in, first)}};
        UNROLLED_FOR(n, 2) {
            UNROLLED_FOR(c, QUAD) {
                differences.of[n][c] = stretched(differences.of[n][c], layer, &psi.of[n][c]);
            }
            store(state_psi(&pass.out, axis, phase), first + (1 - n) * pass.psi_length[axis],
                  psi.of[n]);
        }
    }

    // Cells outside the layers multiply some other cell's psi by 0.
    __device__ __forceinline__ void stretch_columns(Phase phase, Pair &differences) const {
        const Stretch &stretch = pass.problem.stretch[AXIS_X];
        const int64_t first = psi_row(AXIS_X), length = pass.psi_length[AXIS_X];
        const Real *in = state_psi(&pass.in, AXIS_X, phase) + first;
        Real *out = state_psi(&pass.out, AXIS_X, phase) + first;
        const auto last = (int32_t)pass.problem.lattice.count[AXIS_X] - 1;
        Pair psi;
        Layer layers[QUAD];
        uint32_t depths[QUAD];
        UNROLLED_FOR(c, QUAD) {
            const int32_t i = column[0] + c < last ? column[0] + c : last;
            const int32_t gap =
                i < (int32_t)stretch.low ? 0 : (int32_t)(stretch.high - stretch.low);
            depths[c] = in_layers(AXIS_X, i) ? i - gap : 0;
            layers[c] = {stretch.decay[phase][i], stretch.drive[phase][i]};
            psi.of[0][c] = in[length + depths[c]];
            psi.of[1][c] = in[depths[c]];
        }
        UNROLLED_FOR(c, QUAD) {
            UNROLLED_FOR(n, 2) {
                differences.of[n][c] = stretched(differences.of[n][c], layers[c], &psi.of[n][c]);
            }
            if (c < owned && in_layers(AXIS_X, column[0] + c)) {
                out[length + depths[c]] = psi.of[0][c];
                out[depths[c]] = psi.of[1][c];
            }
        }
    }

    // Updates and stores a phase's flux, from the other phase's differences along each axis.
    __device__ __forceinline__ void advance(Phase phase, Vector &flux,
                                            Pair (&along)[VOLUME_AXES]) const {
        if (!WRAPS && in_x_layers) {
            stretch_columns(phase, along[AXIS_X]);
        }
        UNROLLED_FOR(axis, VOLUME_AXES) {
            if (axis != AXIS_X && in_layers((Axis)axis, row[axis])) {
                stretch_row(phase, (Axis)axis, along[axis]);
            }
        }
        UNROLLED_FOR(axis, VOLUME_AXES) {
            const auto a = (Axis)axis;
            const Quad keep =
                LEAN ? quad_of(1) : coefficients(pass.problem.keep[volume_slot(phase, a)], 0);
            UNROLLED_FOR(c, QUAD) {
                flux.along[a][c] =
                    next_volume_flux(phase, flux.along[a][c], keep[c], along[paired(a, 0)].of[0][c],
                                     along[paired(a, 1)].of[1][c]);
            }
        }
        UNROLLED_FOR(axis, VOLUME_AXES) {
            store(pass.out.array[volume_slot(phase, (Axis)axis)], flux_row, flux.along[axis]);
        }
    }

    // Returns the new H.
    __device__ __forceinline__ Vector advance_h(const Vector &flux_e) const {
        Vector flux = load_fluxes(PHASE_FIRST);
        Pair along[] = {{}, next_e(AXIS_Y), next_e(AXIS_Z)};
        const Vector e = fields(PHASE_SECOND, flux_e);
        along[AXIS_X] = shifted(e.across(AXIS_X), 1);
        UNROLLED_FOR(axis, VOLUME_AXES) {
            const bool closed =
                axis != AXIS_X && is_last((Axis)axis) && !pass.problem.lattice.periodic[axis];
            along[axis] = (closed ? Pair{} : along[axis]) - e.across((Axis)axis);
        }
        advance(PHASE_FIRST, flux, along);
        return fields(PHASE_FIRST, flux);
    }
};
