// One cell's arithmetic, for every device and path. core/problem.h has the equations.
//
// A coefficient of 1 rounds nothing, and neither does the CPML outside its layers. So a loop may
// leave them out there, and still give the same bits.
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

// A difference as the CPML's stretched coordinate sees it.
SHARED_INLINE Real stretched(Real difference, CpmlCoefficients layer, Real *psi) {
    *psi = real_fma(layer.decay, *psi, layer.drive * difference);
    return real_fma(layer.scale, difference, *psi);
}

// ∂Bx/∂t = -∂Ez/∂y
SHARED_INLINE Real next_flux_x(Real flux, Real loss_factor, Real along_y) {
    return real_fma(loss_factor, flux, -along_y);
}

// ∂By/∂t = ∂Ez/∂x
SHARED_INLINE Real next_flux_y(Real flux, Real loss_factor, Real along_x) {
    return real_fma(loss_factor, flux, along_x);
}

// ∂Dz/∂t = ∂Hy/∂x - ∂Hx/∂y
SHARED_INLINE Real next_flux_z(Real flux, Real loss_factor, Real along_x, Real along_y) {
    return real_fma(loss_factor, flux, along_x - along_y);
}

// Component a of a volume, from the differences of the other phase's c along b, and b along c.
SHARED_INLINE Real next_flux_3d(Phase phase, Real flux, Real loss_factor, Real along_b,
                                Real along_c) {
    return phase == PHASE_E ? next_flux_z(flux, loss_factor, along_b, along_c)
                            : next_flux_z(flux, loss_factor, along_c, along_b);
}

// What a current adds to its flux, given one step's signals.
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
