// One cell's arithmetic on a graded grid, where every difference has a scale.
//
// A volume multiplies each difference by its scale. A plane's tuned loops are bound by arithmetic,
// so there the scales are fused into the sums. H has one difference d, and its scale s joins the
// coefficients, with span = 1 / s:
//
//   f <- f + (m s) (±(d + span psi) - (g span) f)
//
// psi = 0 rounds nothing, so a loop outside the layers may leave it out. At a mirror plane s may be
// 0, and then f takes no loss either; but there it is 0 from the start.
#pragma once

#include "cell/cell.h"

// As cpml_at, for any index within the lattice or past it.
SHARED_INLINE CpmlCoefficients graded_at(const Problem *problem, Axis axis, Phase phase,
                                         int64_t index) {
    const CpmlAxis *cpml = &problem->cpml[axis];
    CpmlCoefficients layer = {0, 0, 1};
    index = lattice_wrap(&problem->lattice, axis, index);
    if (index >= 0) {
        layer.decay = cpml->decay[phase][index];
        layer.drive = cpml->drive[phase][index];
        layer.scale = cpml->scale[phase][index];
    }
    return layer;
}

// Of the differences of a plane's H, likewise. Outside the layers the width spares a division.
SHARED_INLINE Real span_at(const Problem *problem, Axis axis, int64_t index) {
    const CpmlAxis *cpml = &problem->cpml[axis];
    index = lattice_wrap(&problem->lattice, axis, index);
    if (index < 0 || cpml->scale[PHASE_H][index] == 0) {
        return 1; // the field stays as it is, with any finite span
    }
    return index < cpml->low || index >= cpml->high ? 1 / cpml->scale[PHASE_H][index]
                                                    : cpml->width[PHASE_H][index];
}

// The curl of a plane's Ez, from its two differences.
SHARED_INLINE Real graded_curl(const Real scale[AXES_2D], const Real difference[AXES_2D],
                               const Real psi[AXES_2D]) {
    return real_fma(scale[AXIS_X], difference[AXIS_X],
                    psi[AXIS_X] - real_fma(scale[AXIS_Y], difference[AXIS_Y], psi[AXIS_Y]));
}

// The same for psi = 0, which a compiler may not fold away.
SHARED_INLINE Real graded_inner_curl(Real scale_x, Real along_x, Real scale_y, Real along_y) {
    return real_fma(scale_x, along_x, -(scale_y * along_y));
}
