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

#include "modes/mode.h"

// Solves for the mode with this number, whose first lobe is positive. Its fields live in `pool`.
// They are left NULL unless it is one of the `guided` ones.
Status slab_mode_solve(const Guide *guide, int64_t number, double frequency, Pool *pool, Mode *mode,
                       int64_t *guided, Report *report);
