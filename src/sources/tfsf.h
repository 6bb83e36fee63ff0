// The seam between total and scattered field, on which one-way sources put their currents.
//
// Let Z be the field in slot Z, and G the field halfway between two such sites a and b = a + 1: Hy
// along x and -Hx along y in TM, -Ey and Ex in TE. For exp(-iωt), in SI units, the lattice obeys
//
//   -i m G = Z(b) - Z(a)        -i m Z = sum over the axes of G(after) - G(before)
//
// where each site has the inertia m = Ω cell ε0 ε, or Ω cell μ0 μ, and Ω = (2 / dt) sin(ω dt / 2).
//
// In a volume, Z is any component of E, and G between a and b the H across both. Its equation then
// also has minus the difference, along Z's axis, of the E that points from a to b.
#pragma once

#include <complex.h>

#include "sources/currents.h"

// Two neighbours of Z, of which `inside` holds the total field, and the site between them,
// which like `outside` holds the scattered field.
typedef struct {
    Site inside, between, outside;
    double between_density; // the current on `between`, per incident Z at `inside`
    double inside_density; // the current on `inside`, per incident G counted from outside to inside
} TfsfPair;

typedef LIST(TfsfPair) TfsfPairs;

// `inward` is the direction from the outside site to the inside one.
TfsfPair link_into(const Grid *grid, Site inside, Direction inward);

// The slot of G along an axis, for Z in a slot.
static inline Slot link_partner(Slot slot, Axis axis) {
    return slot_of(PHASE_H, third_axis(axis, slot_axis(slot)));
}

// The same in a plane.
static inline Slot link_slot(Axis axis) {
    return link_partner(SLOT_EZ, axis);
}

// What a link's flow of power passes through: a cell's side in metres, or its face in m².
static inline double link_section(const Grid *grid) {
    return grid_is_3d(grid) ? grid->cell * grid->cell : grid->cell;
}

// The component in link_partner for G = 1.
double link_component_sign(const Grid *grid, Slot slot, Axis axis);

// The site of a plane with index `along` on `axis`, and `across` on the other.
Site site_on_axis(Slot slot, Axis axis, int64_t along, int64_t across);
// In metres, along the grid's axes.
void site_position(const Grid *grid, Site site, double point[]);
// The site wraps around periodic sides. In a perfect conductor or past a wall, it is infinite.
double complex site_inertia(const Model *model, Site site, double frequency);

// For messages: the topmost shape within a cell of a point in metres, or NO_SHAPE.
size_t shape_index_near(const Model *model, const double point[AXES_3D]);
// The name of that shape for a site, or NULL.
const char *shape_near(const Model *model, Site site);
