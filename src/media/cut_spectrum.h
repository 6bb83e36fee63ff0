// Bounds the largest eigenvalue of the 3-D curl-curl operator by Chebyshev's iteration (Saad,
// Numerical Methods for Large Eigenvalue Problems, 2011, chapter 7) near the slanted faces.
//
// The curl at an edge is a weighted mean of four terms, one from each cube around it, and the mass
// of a face is a sum over two cubes. By Jensen's inequality, the largest eigenvalue is therefore at
// most that of any set of cubes taken with its own terms, or that of one of the other cubes alone.
// The set holds the cubes that are too fast alone, and those around them.
//
// The time step is `courant` times the largest at which whole cubes of the fastest material are
// stable. So with ε = μ = 1, the eigenvalues may reach 1 / courant² times that of a whole cube.
#pragma once

#include "media/cut_cells.h"

// Sets slanted_limit as high as is stable. It is one number for the whole grid, mirror images
// included, so that the iteration's random start cannot make a symmetric scene asymmetric. False if
// memory ran out.
bool cut_spectrum_choose_limit(CutCells *cuts, double courant, Pool *pool);
