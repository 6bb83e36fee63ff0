// The components of a volume's E or H, for one quad.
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
    Quad along[AXES_3D];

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

// The values that a phase looks at along x: one cell further in the first, and one back in the
// second.
__device__ __forceinline__ Pair shifted(Pair pair, Phase phase) {
    UNROLLED_FOR(n, 2) {
        const Quad old = pair.of[n];
        pair.of[n] = phase == PHASE_H
                         ? Quad{{old[1], old[2], old[3], __shfl_down_sync(WHOLE_WARP, old[0], 1)}}
                         : Quad{{__shfl_up_sync(WHOLE_WARP, old[3], 1), old[0], old[1], old[2]}};
    }
    return pair;
}
