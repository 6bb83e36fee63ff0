// Weights ε by 1 - |x| over two cells, in place of 1 over one, across flat faces that lie along the
// grid and the field. That keeps the face's first moment, so the error does not depend on where the
// face falls between the sites, and extrapolates. Faces of metals are left alone.
#pragma once

#include "media/subpixel.h"

// As sites_bounds, but out to the next sites across the field.
Bounds tent_bounds(const Grid *grid, Slot slot, const Box *sites);
// Changes the mixture of the site's own box. `near` holds its tent_bounds. False if memory ran out.
bool tent_apply(const Smoother *smoother, const Region *near, Site site, RegionStore *store,
                Mixture *mixture);
