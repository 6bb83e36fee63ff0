#include "grid/stencil.h"

#include <math.h>

#include "grid/locate.h"
#include "grid/site.h"

// Gives the index at or below a position, and the share of the way from there to the next.
static int64_t index_below(const Grid *grid, Slot slot, Axis axis, double position, double *past) {
    const double exact = grid_index(grid, slot, axis, position);
    const double index = fabs(exact - round(exact)) < GRID_TOLERANCE ? round(exact) : exact;
    const double low = floor(index);
    *past = grid_span(grid, slot, axis, low, index) / grid_span(grid, slot, axis, low, low + 1);
    return (int64_t)low;
}

AxisStencil stencil_along(const Grid *grid, Slot slot, Axis axis, double position) {
    double past = 0;
    const int64_t below = index_below(grid, slot, axis, position, &past);
    AxisStencil stencil = {.count = past > 0 ? 2 : 1};
    for (int k = 0; k < stencil.count; k++) {
        const Location location =
            grid_locate_along(grid, site_moved((Site){.slot = slot}, axis, below + k), axis);
        stencil.indices[k] = grid->bloch[axis] ? below + k : site_index(location.site, axis);
        stencil.weights[k] = (k > 0 ? past : 1 - past) * location.factor /
                             (slot_is_electric(grid, slot) ? 1 : location.share);
    }
    return stencil;
}

Stencil stencil_at(const Grid *grid, Slot slot, const double point[]) {
    int64_t below[AXES_3D] = {0};
    double past[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        below[axis] = index_below(grid, slot, axis, point[axis], &past[axis]);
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
            const Location location = grid_locate_field(grid, site);
            stencil.sites[stencil.count] = location.site;
            stencil.weights[stencil.count++] = weight * location.factor;
        }
    }
    return stencil;
}
