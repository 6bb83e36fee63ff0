#include "grid/stencil.h"

#include <math.h>

#include "grid/locate.h"
#include "grid/site.h"

// A point this many cells from a site is on it.
static const double TOLERANCE = 1e-6;

Stencil stencil_at(const Grid *grid, Slot slot, const double point[]) {
    int64_t below[AXES_3D] = {0};
    double past[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double exact = grid_index(grid, slot, axis, point[axis]);
        const double index = fabs(exact - round(exact)) < TOLERANCE ? round(exact) : exact;
        below[axis] = (int64_t)floor(index);
        past[axis] = index - floor(index);
    }
    Stencil stencil = {0};
    for (int corner = 0; corner < STENCIL_SIZE; corner++) {
        Site site = site_at(slot, below);
        double weight = 1;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const bool above = corner >> axis & 1;
            site = site_moved(site, axis, above);
            weight *= above ? past[axis] : 1 - past[axis];
        }
        if (weight != 0) {
            const Location location = grid_locate(grid, site);
            stencil.sites[stencil.count] = location.site;
            stencil.weights[stencil.count++] = weight * location.factor;
        }
    }
    return stencil;
}

bool point_in_domain(const Grid *grid, const double point[]) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        // The size may have been rounded down by a millionth.
        const double slack = TOLERANCE * (grid->to[axis] - grid->from[axis]);
        if (point[axis] < grid->from[axis] - slack || point[axis] > grid->to[axis] + slack) {
            return false;
        }
    }
    return true;
}
