#include "grid/stencil.h"

#include <math.h>

#include "grid/locate.h"
#include "grid/site.h"

Stencil stencil_at(const Grid *grid, Slot slot, const double point[]) {
    int64_t below[AXES_3D] = {0};
    double past[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double exact = grid_index(grid, slot, axis, point[axis]);
        const double index = fabs(exact - round(exact)) < GRID_TOLERANCE ? round(exact) : exact;
        const double low = floor(index);
        below[axis] = (int64_t)low;
        past[axis] =
            grid_span(grid, slot, axis, low, index) / grid_span(grid, slot, axis, low, low + 1);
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
