// Finds how far the corners of staircases may be raised at the full time step.
//
// The field's energies are sums over cells. So the highest eigenvalue of the grid is at most that
// of the cells near the corners, taken with their own terms alone, or that of one of the other
// cells. Chebyshev's iteration from a random start shows whether the former is too high.
#pragma once

#include "media/marks.h"

// The largest stable share of what the merged marks of MARK_CORNER have above 1.
// `courant` is the time step over the largest stable one.
double wire_trial_share(Marks *marks, double courant);
