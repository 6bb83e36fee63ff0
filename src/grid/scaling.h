// How the kernels' numbers map to SI units.
//
// With S = c dt / cell and μb the background's μ, an electric slot has gain S² / (μb ε) and a
// magnetic one μb / μ. So where μ is uniform, the magnetic slots need no gain array.
//
// A wall cuts the cell-sized box around a site that lies on it, and leaves the share w. On a PMC
// wall, an electric F is the flux through that share alone, and a magnetic f is w H. The functions
// below take care of that, and of the sign of Ex and Ey in TE. Materials, loss and absorbers change
// neither conversion.
#pragma once

#include "core/problem.h"
#include "grid/grid.h"
#include "scenario/scenario.h"

// The equations are linear, so all the field units may be multiplied by one factor.
typedef struct {
    double field_unit[SLOTS_3D];     // V/m or A/m for f = 1, away from walls; negative for TE's E
    double vacuum_inverse[SLOTS_3D]; // the gain of ε = 1 or μ = 1
} Scaling;

Scaling scaling_of(const Scenario *scenario, const Grid *grid);

// The site's component, in V/m or A/m, for f = gain F = 1.
double scaling_field(const Scaling *scaling, const Grid *grid, Site site);

// What one step adds to F for a unit current density at the site: J in A/m² on an electric slot,
// M in V/m² on a magnetic one. A point current I on one site has the density I / (w cell²), or
// cell³ in 3-D. It is 0 where no current can flow: past a wall, and on a PEC wall.
double scaling_current(const Scaling *scaling, const Grid *grid, Site site);

// The share w of the site's box that lies within the walls: 1, 1/2, 1/4, ... or 0. The outer end of
// a PML or an absorber is a PEC wall.
double wall_share(const Grid *grid, Site site);

// What the walls multiply the site's gain by.
double wall_factor(const Grid *grid, Site site);

bool slot_is_electric(const Grid *grid, Slot slot);
