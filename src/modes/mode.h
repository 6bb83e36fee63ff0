// The guided modes of the lattice's own equations, numbered from the highest effective index.
//
// With Z = profile x exp(iβn) along the guide, the equations of sources/tfsf.h become the
// tridiagonal eigenproblem
//
//   m_z Z + Δ(ΔZ / m_across) = K Z / m_along,        K = 4 sin²(β / 2),
//
// where Δ is the difference across the guide. Z is zero past an open end.
#pragma once

#include "modes/guide.h"

// The arrays have one element for each site of the guide. The mode carries 1 W/m.
typedef struct {
    double complex beta; // radians a cell
    double complex *z;   // Z, on the plane where the phase is 0; its first lobe is positive
    double complex *g;   // -G on that plane, counted along the direction of travel
    double tail;         // the largest |Z| at an open end, as a share of its peak
} Mode;

// Refuses a mode that is not guided at this frequency. The arrays live in `pool`.
Status mode_solve(const Model *model, const Guide *guide, double frequency, Pool *pool, Mode *mode,
                  Report *report);

// Checks that the mode is guided at both ends of a band, and warns if the line cuts it short.
Status mode_check(const Model *model, const Guide *guide, Band band, Report *report);
