// How the kernels' dimensionless numbers map to SI units.
//
// With L the grid's reference length, the Courant number S = c dt / L, and μb the background's μ,
// the inverse_material of an electric slot is S² / (μb ε), and that of a magnetic one μb / μ. So
// where μ is uniform, the magnetic slots need no such array.
//
// A PMC wall leaves only the share w of the box around a site that lies on it. There an electric
// flux F is that through this share alone, and a magnetic field f is w H. The functions below take
// care of that, and of the sign of Ex and Ey in TE.
#pragma once

#include "grid/locate.h"
#include "scenario/scenario.h"

// The equations are linear, so all the field units may be multiplied by one factor.
typedef struct {
    double field_unit[SLOTS_3D];     // V/m or A/m for f = 1, away from walls; negative for TE's E
    double vacuum_inverse[SLOTS_3D]; // the inverse_material of ε = 1 or μ = 1
} Scaling;

// With 1 A/m for the magnetic unit.
Scaling scaling_of(const Scenario *scenario, const Grid *grid);

// The site's field component, in V/m or A/m, for f = 1.
double scaling_field(const Scaling *scaling, const Grid *grid, Site site);

// What one step adds to f / m for a unit current density at the site: J in A/m² on an electric
// slot, M in V/m² on a magnetic one. It is 0 where no current can flow: past a wall, and on a PEC
// wall.
double scaling_current(const Scaling *scaling, const Grid *grid, Site site);

// What the walls multiply the site's inverse_material by.
double wall_factor(const Grid *grid, Site site);
