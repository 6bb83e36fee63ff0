// The poles of neighbouring cells of one Medium. core/problem.h has the equations.
#pragma once

#include "core/problem.h"

// Loops over lanes c become SIMD on a CPU. On a GPU they let one thread's loads overlap.
#ifdef __CUDA_ARCH__
#define FOR_LANES(count)                                                                           \
    _Pragma("unroll") for (int c = 0; c < MOST_POLE_LANES; c++) if (c < (count))
#elif defined(__cplusplus)
#define FOR_LANES(count) for (int c = 0; c < (count); c++)
#else
#define FOR_LANES(count) _Pragma("omp simd") for (int c = 0; c < (count); c++)
#endif

#ifdef __cplusplus
enum { MOST_POLE_LANES = 4 };
#else
enum { MOST_POLE_LANES = 16 };
#endif

// For short loops, whose unrolling would only cost a GPU registers.
#ifdef __CUDA_ARCH__
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

// p of pole k in lane c is at[2 k stride + c], and q lies `stride` further.
typedef struct {
    Real *at;
    size_t stride;
} PoleState;

SHARED_INLINE PoleState pole_state_shifted(PoleState state, size_t lanes, size_t poles) {
    state.at += lanes + 2 * poles * state.stride;
    return state;
}

// Adds up one value a pole over `count` poles.
SHARED_INLINE void pole_sum(const Real *values, size_t stride, uint32_t count, int lanes,
                            Real *sum) {
    FOR_LANES(lanes) {
        sum[c] = 0;
    }
    ROLLED for (uint32_t k = 0; k < count; k++) {
        FOR_LANES(lanes) {
            sum[c] += values[2 * stride * k + c];
        }
    }
}

SHARED_INLINE void pole_advance(Pole pole, const Real *drive, PoleState from, PoleState to,
                                int lanes) {
    Real p[MOST_POLE_LANES], q[MOST_POLE_LANES];
    FOR_LANES(lanes) {
        p[c] = from.at[c];
        q[c] = from.at[from.stride + c];
    }
    FOR_LANES(lanes) {
        const Real coasting = real_fma(-pole.spring, p[c], real_fma(-pole.damping, q[c], q[c]));
        const Real change = real_fma(pole.strength, drive[c], coasting);
        to.at[c] = p[c] + change;
        to.at[to.stride + c] = change;
    }
}

// One step of `lanes` cells. `keep` may be NULL for all 1, and `to` may be `from`.
SHARED_INLINE void poles_advance(const Problem *problem, Medium medium, Real *flux,
                                 const Real *keep, PoleState from, PoleState to, int lanes) {
    Real total[MOST_POLE_LANES], change[MOST_POLE_LANES], drive[MOST_POLE_LANES];
    pole_sum(from.at, from.stride, medium.pole_count, lanes, total);
    pole_sum(from.at + from.stride, from.stride, medium.pole_count, lanes, change);
    FOR_LANES(lanes) {
        flux[c] -= change[c];
    }
    if (keep) {
        FOR_LANES(lanes) {
            flux[c] = real_fma(keep[c] - 1, total[c] - change[c], flux[c]);
        }
    }
    const Pole *pole = problem->poles + medium.first_pole;
    ROLLED for (uint32_t b = 0; b < medium.branch_count; b++) {
        const Branch branch = problem->branches[medium.first_branch + b];
        pole_sum(from.at, from.stride, branch.pole_count, lanes, drive);
        FOR_LANES(lanes) {
            drive[c] = flux[c] + real_fma(-branch.inverse_share, drive[c], total[c]);
        }
        ROLLED for (uint32_t k = 0; k < branch.pole_count; k++) {
            pole_advance(*pole++, drive, from, to, lanes);
            from = pole_state_shifted(from, 0, 1);
            to = pole_state_shifted(to, 0, 1);
        }
    }
}
