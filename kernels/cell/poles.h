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

// Lanes lie LANE_STRIDE cells apart: on a GPU, neighbouring cells belong to neighbouring threads.
#ifdef __cplusplus
enum { MOST_POLE_LANES = 4, LANE_STRIDE = 16 };
#else
enum { MOST_POLE_LANES = 16, LANE_STRIDE = 1 };
#endif

// For short loops, whose unrolling would only cost a GPU registers.
#ifdef __CUDA_ARCH__
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

// p of pole k in cell c is at[2 k stride + c], and q lies `stride` further.
typedef struct {
    Real *at;
    size_t stride;
} PoleState;

// The field of some cells of a row, and their m and g. Those are read only if the problem's
// loss_acts_on_poles, and may be NULL as in a Problem.
typedef struct {
    Real *field;
    const Real *inverse_material, *conductance;
} PoleSites;

SHARED_INLINE PoleSites pole_sites_shifted(PoleSites sites, int64_t cells) {
    const PoleSites shifted = {sites.field + cells,
                               sites.inverse_material ? sites.inverse_material + cells : NULL,
                               sites.conductance ? sites.conductance + cells : NULL};
    return shifted;
}

SHARED_INLINE PoleState pole_state_shifted(PoleState state, size_t cells, size_t poles) {
    state.at += cells + 2 * poles * state.stride;
    return state;
}

// The sums of p and of q over `count` poles.
SHARED_INLINE void pole_sums(PoleState state, uint32_t count, int lanes, Real *p, Real *q) {
    FOR_LANES(lanes) {
        p[c] = q[c] = 0;
    }
    ROLLED for (uint32_t k = 0; k < count; k++) {
        const Real *at = pole_state_shifted(state, 0, k).at;
        FOR_LANES(lanes) {
            p[c] += at[c * LANE_STRIDE];
            q[c] += at[c * LANE_STRIDE + state.stride];
        }
    }
}

// The next q. The damping joins an unrounded product, so that even a very weak one counts.
SHARED_INLINE Real pole_change(Pole pole, Real p, Real q, Real drive) {
    return q + real_fma(-pole.spring, p, real_fma(pole.strength, drive, -pole.damping * q));
}

// The same for a spring of 0, which a compiler may not fold away.
SHARED_INLINE Real drude_change(Pole pole, Real q, Real drive) {
    return q + real_fma(pole.strength, drive, -pole.damping * q);
}

SHARED_INLINE void pole_advance(Pole pole, const Real *drive, PoleState from, PoleState to,
                                int lanes) {
    Real p[MOST_POLE_LANES], q[MOST_POLE_LANES];
    FOR_LANES(lanes) {
        p[c] = from.at[c * LANE_STRIDE];
        q[c] = from.at[c * LANE_STRIDE + from.stride];
    }
    FOR_LANES(lanes) {
        const Real change = pole_change(pole, p[c], q[c], drive[c]);
        to.at[c * LANE_STRIDE] = p[c] + change;
        to.at[c * LANE_STRIDE + to.stride] = change;
    }
}

// `polarisation` is that of the step before.
SHARED_INLINE Real less_pole_loss(Real field, Real inverse_material, Real conductance,
                                  Real polarisation) {
    return real_fma(-(inverse_material * conductance), polarisation, field);
}

// For a pole that has no p.
SHARED_INLINE void pole_relax(Pole pole, const Real *drive, PoleState from, PoleState to,
                              int lanes) {
    FOR_LANES(lanes) {
        to.at[c * LANE_STRIDE + to.stride] =
            pole_change(pole, 0, from.at[c * LANE_STRIDE + from.stride], drive[c]);
    }
}

// For a lone branch, where the loss does not act on the poles.
SHARED_INLINE void lone_poles_advance(const Pole *poles, uint32_t count, Real *field,
                                      PoleState from, PoleState to, int lanes) {
    Real drive[MOST_POLE_LANES];
    FOR_LANES(lanes) {
        drive[c] = from.at[c * LANE_STRIDE + from.stride];
    }
    ROLLED for (uint32_t k = 1; k < count; k++) {
        const Real *q = pole_state_shifted(from, from.stride, k).at;
        FOR_LANES(lanes) {
            drive[c] += q[c * LANE_STRIDE];
        }
    }
    FOR_LANES(lanes) {
        drive[c] = field[c * LANE_STRIDE] - drive[c];
        field[c * LANE_STRIDE] = drive[c];
    }
    ROLLED for (uint32_t k = 0; k < count; k++) {
        if (poles[k].spring == 0) {
            pole_relax(poles[k], drive, pole_state_shifted(from, 0, k),
                       pole_state_shifted(to, 0, k), lanes);
        } else {
            pole_advance(poles[k], drive, pole_state_shifted(from, 0, k),
                         pole_state_shifted(to, 0, k), lanes);
        }
    }
}

// One step of `lanes` cells. `to` may be `from`.
SHARED_INLINE void poles_advance(const Problem *problem, Medium medium, PoleSites sites,
                                 PoleState from, PoleState to, int lanes) {
    const Branch *branch = problem->branches + medium.first_branch;
    const Pole *pole = problem->poles + medium.first_pole;
    if (!problem->loss_acts_on_poles && medium_is_lone(problem, &medium)) {
        lone_poles_advance(pole, medium.pole_count, sites.field, from, to, lanes);
        return;
    }
    Real total[MOST_POLE_LANES], change[MOST_POLE_LANES], rest[MOST_POLE_LANES],
        drive[MOST_POLE_LANES];
    pole_sums(from, medium.pole_count, lanes, total, change);
    FOR_LANES(lanes) {
        rest[c] = sites.field[c * LANE_STRIDE] - change[c];
    }
    if (problem->loss_acts_on_poles && sites.conductance) {
        FOR_LANES(lanes) {
            rest[c] = less_pole_loss(
                rest[c], sites.inverse_material ? sites.inverse_material[c * LANE_STRIDE] : 1,
                sites.conductance[c * LANE_STRIDE], total[c] - change[c]);
        }
    }
    FOR_LANES(lanes) {
        sites.field[c * LANE_STRIDE] = rest[c];
        drive[c] = total[c];
    }
    ROLLED for (uint32_t b = 0; b < medium.branch_count; b++) {
        const Branch own = branch[b];
        if (medium.branch_count > 1) {
            pole_sums(from, own.pole_count, lanes, drive, change);
        }
        FOR_LANES(lanes) {
            drive[c] = rest[c] + real_fma(-own.inverse_share, drive[c], total[c]);
        }
        ROLLED for (uint32_t k = 0; k < own.pole_count; k++) {
            pole_advance(*pole++, drive, from, to, lanes);
            from = pole_state_shifted(from, 0, 1);
            to = pole_state_shifted(to, 0, 1);
        }
    }
}
