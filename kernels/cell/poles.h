// The poles of one site. core/problem.h has the equations.
#pragma once

#include "core/problem.h"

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

// The next q. The damping joins an unrounded product, so that even a very weak one counts.
SHARED_INLINE Real pole_change(Pole pole, Real p, Real q, Real drive) {
    return q + real_fma(-pole.spring, p, real_fma(pole.strength, drive, -pole.damping * q));
}

// The same for a spring of 0, which a compiler may not fold away.
SHARED_INLINE Real drude_change(Pole pole, Real q, Real drive) {
    return q + real_fma(pole.strength, drive, -pole.damping * q);
}

// `polarisation` is that of the step before.
SHARED_INLINE Real less_pole_loss(Real field, Real inverse_material, Real conductance,
                                  Real polarisation) {
    return real_fma(-(inverse_material * conductance), polarisation, field);
}

// Of `count` values that lie `stride` apart, from the first to the last.
SHARED_INLINE Real strided_sum(const Real *values, size_t stride, uint32_t count) {
    Real sum = 0;
    for (uint32_t k = 0; k < count; k++) {
        sum += values[k * stride];
    }
    return sum;
}

// One step of one site, in place. p of its pole k is state[2 k stride], and q lies `stride`
// further.
SHARED_INLINE void poles_advance(const Problem *problem, const Medium *medium, PoleSites site,
                                 Real *state, size_t stride) {
    const Real total = strided_sum(state, 2 * stride, medium->pole_count);
    const Real change = strided_sum(state + stride, 2 * stride, medium->pole_count);
    Real field = *site.field - change;
    if (problem->loss_acts_on_poles) {
        field = less_pole_loss(field, *site.inverse_material, *site.conductance, total - change);
    }
    *site.field = field;
    uint32_t k = 0;
    for (uint32_t b = 0; b < medium->branch_count; b++) {
        const Branch branch = problem->branches[medium->first_branch + b];
        const Real own = strided_sum(state, 2 * stride, branch.pole_count);
        const Real drive = field + real_fma(-branch.inverse_share, own, total);
        for (const uint32_t end = k + branch.pole_count; k < end; k++, state += 2 * stride) {
            state[stride] =
                pole_change(problem->poles[medium->first_pole + k], *state, state[stride], drive);
            *state += pole_has_p(problem, medium, k) ? state[stride] : 0;
        }
    }
}
