// Conformal conductors in 3-D, where the limit is on the largest eigenvalue of each cell alone, as
// the energy of the curl is at most a sum over cells. A cube is named by any site with the indices
// of its lowest corner.
//
// Unless a face can borrow, an edge beside it counts for at most twice its width, and the face for
// at least a quarter of its edges. Both then shrink in step with a gap: a limit by area, as in 2-D,
// leaves pockets that ring at low frequencies.
#pragma once

#include "media/cut_cells.h"

// Applies that limit to the edges' pec_fraction.
void cut_cubes_shorten_edges(CutCells *cuts);
// Whether it lies between the walls.
bool cube_is_in_grid(const Grid *grid, Site corner);
// Whether its eigenvalues are below a limit in the units of `whole`, with no face enlarged.
bool cube_is_within(const CutCells *cuts, Site corner, double limit);
// The area that a face counts for: enlarged until the cubes on both sides keep their limits.
double cut_cubes_area(const CutCells *cuts, Site face);
// Scales inverse_material.
void cut_cubes_scale(CutCells *cuts);
