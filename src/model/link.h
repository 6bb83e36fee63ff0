// The seam between total and scattered field, on which one-way sources put their currents.
//
// Let Z be the field in slot Z, and G the field halfway between two such sites a and b = a + 1: Hy
// along x and -Hx along y in TM, -Ey and Ex in TE. For exp(-iωt), in SI units, the lattice obeys
//
//   -i m G = Z(b) - Z(a)        -i m Z = sum over the axes of G(after) - G(before)
//
// where each site has the inertia m = Ω cell ε0 ε, or Ω cell μ0 μ, and Ω = (2 / dt) sin(ω dt / 2).
#pragma once

#include <complex.h>

#include "model/model.h"

// Two neighbours in slot Z, of which `inside` holds the total field, and the site between them,
// which like `outside` holds the scattered field.
typedef struct {
    Site inside, between, outside;
    double between_density; // the current on `between`, per incident Z at `inside`
    double inside_density; // the current on `inside`, per incident G counted from outside to inside
} Link;

typedef LIST(Link) Links;

// `inward` is the direction from the outside site to the inside one.
Link link_into(const Grid *grid, Site inside, Direction inward);

// The slot of G along an axis.
static inline Slot link_slot(Axis axis) {
    return axis == AXIS_X ? SLOT_Y : SLOT_X;
}

// The component in link_slot(axis) for G = 1.
double link_component_sign(const Grid *grid, Axis axis);

// The site with index `along` on `axis`, and `across` on the other.
Site site_on_axis(Slot slot, Axis axis, int64_t along, int64_t across);
void site_position(const Grid *grid, Site site, double point[PLANE_AXES]);
// The site wraps around periodic sides. In a perfect conductor or past a wall, it is infinite.
double complex site_inertia(const Model *model, Site site, double frequency);

// The name of a shape within a cell of the site, or NULL.
const char *shape_near(const Model *model, Site site);
