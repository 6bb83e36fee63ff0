// One cell's arithmetic, for every device and path. core/problem.h has the equations.
//
// m = 1 and g = 0 round nothing, and neither does the CPML outside its layers. So a loop may leave
// them out there, and still give the same bits.
#pragma once

#include "core/problem.h"

// The CPML's coefficients at one index, for one phase.
typedef struct {
    Real decay, drive, scale;
} CpmlCoefficients;

SHARED_INLINE CpmlCoefficients cpml_at(const CpmlAxis *cpml, Phase phase, int64_t index) {
    CpmlCoefficients layer = {0, 0, 1};
    if (index >= 0 && (index < cpml->low || index >= cpml->high)) {
        layer.decay = cpml->decay[phase][index];
        layer.drive = cpml->drive[phase][index];
        layer.scale = cpml->scale[phase][index];
    }
    return layer;
}

SHARED_INLINE Real next_psi(Real difference, CpmlCoefficients layer, Real psi) {
    return real_fma(layer.decay, psi, layer.drive * difference);
}

// A difference as the CPML's stretched coordinate sees it.
SHARED_INLINE Real stretched(Real difference, CpmlCoefficients layer, Real *psi) {
    *psi = next_psi(difference, layer, *psi);
    return real_fma(layer.scale, difference, *psi);
}

// The loss joins the curl, and not the far larger field, so that even a very weak one counts.
SHARED_INLINE Real next_field(Real field, Real inverse_material, Real conductance, Real curl) {
    return real_fma(inverse_material, real_fma(-conductance, field, curl), field);
}

// The same for g = 0, which a compiler may not fold away.
SHARED_INLINE Real next_lossless_field(Real field, Real inverse_material, Real curl) {
    return real_fma(inverse_material, curl, field);
}

// For component a, from the differences of the other phase's c along b, and of its b along c.
SHARED_INLINE Real curl_of(Phase phase, Real along_b, Real along_c) {
    return phase == PHASE_E ? along_b - along_c : along_c - along_b;
}

// What a current adds to its field, given one step's signals.
SHARED_INLINE Real current_value(const Problem *problem, size_t index, const Real *signals) {
    const Current *current = &problem->currents[index];
    const CurrentTerm *terms = problem->terms + current->first_term;
    Real sum = 0;
    for (uint32_t k = 0; k < current->term_count; k++) {
        sum = real_fma(terms[k].weight, signals[terms[k].signal], sum);
    }
    return sum;
}

// Turns -0 into +0, and changes nothing else.
SHARED_INLINE Real unsigned_zero(Real value) {
    return value + 0;
}
