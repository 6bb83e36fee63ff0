// The radius that a wire of edges has on the grid. Left alone, it is 0.14 times the diagonal of the
// cells across it (Peaceman, Society of Petroleum Engineers Journal 23, 531, 1983). Scaling the
// impedance of the cells around its nodes gives it any other, much as Noda and Yokoyama do (IEEE
// Transactions on Power Delivery 17, 840, 2002), but with no limit on the time step.
#pragma once

#include "core/lattice.h"

// The least impedance that is used.
static const double LEAST_WIRE_IMPEDANCE = 0.05;

// In metres, for a wire in the direction `way`, of length 1, through cells of these widths.
double wire_radius_at(double impedance, const double way[AXES_3D], const double cell[AXES_3D]);
// The inverse, as far as that limit allows.
double wire_impedance_for(double radius, const double way[AXES_3D], const double cell[AXES_3D]);
