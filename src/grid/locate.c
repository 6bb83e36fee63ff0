#include "grid/locate.h"

#include <math.h>

#include "grid/site.h"

// A magnetic wall mirrors normal E and tangential H with the opposite sign, and an electric wall
// the other components. The outer end of a PML or an absorber is an electric wall.
static bool is_odd(const Grid *grid, Slot slot, Axis axis, Side side) {
    const bool electric = component_is_electric(slot_component(slot, grid->polarization));
    return (electric == (slot_axis(slot) == axis)) == (grid->boundary[axis][side] == BOUNDARY_PMC);
}

static int64_t mirror_into_walls(const Grid *grid, Axis axis, Site site, Location *location) {
    const double low_wall = round(2 * grid_index(grid, site.slot, axis, grid->from[axis])) / 2 -
                            (double)grid->layer[axis][SIDE_LOW];
    const double high_wall = low_wall + (double)grid->cells[axis];
    double index = (double)site_index(site, axis);
    while (index < low_wall || index > high_wall) {
        const Side side = index < low_wall ? SIDE_LOW : SIDE_HIGH;
        index = 2 * (side == SIDE_LOW ? low_wall : high_wall) - index;
        location->factor *= is_odd(grid, site.slot, axis, side) ? -1 : 1;
        location->mirrored = true;
    }
    return (int64_t)index;
}

Location grid_locate(const Grid *grid, Site site) {
    Location location = {.factor = 1};
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        index[axis] = grid_is_periodic(grid, axis)
                          ? lattice_wrap(&grid->lattice, axis, site_index(site, axis))
                          : mirror_into_walls(grid, axis, site, &location);
    }
    location.site = site_at(site.slot, index);
    return location;
}
