// Perfect conductors whose faces lie between the sites of a plane.
//
// Faraday's law holds around what is left of each cell: in TM, H is the slope of Ez over the open
// part of the line between two sites; in TE, the open parts of a cell's edges drive its open area
// (Dey and Mittra). A small open part would need a small time step. Instead, gains are lowered
// where E is nearly 0 anyway, until Gershgorin's bound on the site's frequency is a whole cell's:
// in TE an edge counts for at most twice the open area beside it, and slot Z gives up the rest.
#pragma once

#include "grid/grid.h"

// `closed` holds each site's Mixture.closed. Scales the gains.
void conductors_apply(const Grid *grid, Real *const closed[SLOTS_2D],
                      Real *const inverse_material[SLOTS_2D]);
