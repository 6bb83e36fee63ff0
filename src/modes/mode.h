// A finite-difference eigenmode solver for 2-D guides. It solves the grid's own equations, so a
// mode travels on the grid unchanged. Modes are numbered from the highest effective index.
//
// With E = profile x exp(iβn) at cell n along the guide, and equal cells, the equations of
// grid/tangential.h become the tridiagonal eigenproblem
//
//   m_e E + Δ(ΔE / m_longitudinal) = K E / m_tangential,        K = 4 sin²(β / 2),
//
// where Δ is the difference across the guide, and the m are the immittances of E and of the two
// components of H. E is zero past an open end. On a graded grid each difference is divided by its
// own width, and the cells along the guide are taken to be as long as that of the face.
#pragma once

#include "modes/guide.h"

// The arrays have one element for each site of the guide. The mode carries 1 W/m.
typedef struct {
    double complex beta; // radians a cell along the guide
    double complex *e;   // tangential E where the phase is 0; its first lobe is positive
    double complex *h;   // tangential H there, signed along the direction of travel
    double tail;         // the largest |E| at an open end, as a share of its peak
} Mode;

// Refuses a mode that is not guided at this frequency. The arrays live in `pool`.
Status mode_solve(const Guide *guide, double frequency, Pool *pool, Mode *mode, Report *report);

// Checks that the mode is guided at both ends of a band, and warns if the line cuts it short,
// or if graded cells are too long for it.
Status mode_check(const Guide *guide, Band band, Report *report);
