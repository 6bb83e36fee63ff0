// The two stages of one coupled site. core/problem.h has the equations. A site's second stage comes
// after the first of all its neighbours, and before their next. Its fluxes, and its terms, lie
// `stride` apart.
#pragma once

#include "cell/poles.h"

// `field` is the site's, after its curl and its currents.
SHARED_INLINE void coupled_advance_fluxes(const Problem *problem, const CoupledSite *site,
                                          const Flux *fluxes, uint32_t stride, Real field,
                                          Real *state) {
    state += site->first_state;
    const Real change = field - state[COUPLED_FIELD], rate = state[COUPLED_RATE], one = 1;
    state += COUPLED_FLUXES;
    for (uint32_t k = 0; k < site->flux_count; k++) {
        const Flux flux = fluxes[site->first_flux + k * stride];
        Real own = *state;
        own += real_fma(flux.drive, change, real_fma(flux.exchange, rate, -flux.loss * own));
        if (flux.medium != NO_POLES) {
            const PoleSites at = {&own, &one, &flux.loss};
            poles_advance(problem, &problem->media[flux.medium], at, state + 1, 1);
        }
        *state = own;
        state += flux_state_count(problem, &flux);
    }
}

SHARED_INLINE Real sum_of_terms(const CouplingTerm *terms, uint32_t stride, uint32_t count,
                                const Real *state) {
    Real sum = 0;
    for (uint32_t k = 0; k < count; k++) {
        const CouplingTerm term = terms[(size_t)k * stride];
        sum = real_fma(term.weight, state[term.state], sum);
    }
    return sum;
}

// Returns the site's new field.
SHARED_INLINE Real coupled_advance_field(const CoupledSite *site, const CouplingTerm *terms,
                                         uint32_t stride, Real *state) {
    terms += site->first_term;
    const Real field = sum_of_terms(terms, stride, site->field_terms, state);
    const Real push = sum_of_terms(terms + (size_t)site->field_terms * stride, stride,
                                   site->exchange_terms, state);
    state[site->first_state + COUPLED_FIELD] = field;
    state[site->first_state + COUPLED_RATE] += push;
    return field;
}
