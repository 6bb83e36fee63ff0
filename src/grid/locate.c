#include "grid/locate.h"

#include "grid/site.h"

// Normal E and tangential H are odd about a PMC wall, and the other components about a PEC wall.
double wall_parity(const Grid *grid, Slot slot, Axis axis, Side side) {
    const bool odd_about_pmc = slot_is_electric(grid, slot) == (slot_axis(slot) == axis);
    return odd_about_pmc == (grid->boundary[axis][side] == BOUNDARY_PMC) ? -1 : 1;
}

static int64_t mirror_into_walls(const Grid *grid, Axis axis, Site site, Location *location) {
    const double low =
        grid_edge_index(grid, site.slot, axis, SIDE_LOW) - (double)grid->layer[axis][SIDE_LOW];
    const double walls[SIDE_COUNT] = {low, low + (double)grid->cells[axis]};
    double index = (double)site_index(site, axis);
    while (index < walls[SIDE_LOW] || index > walls[SIDE_HIGH]) {
        const Side side = index < walls[SIDE_LOW] ? SIDE_LOW : SIDE_HIGH;
        index = 2 * walls[side] - index;
        location->factor *= wall_parity(grid, site.slot, axis, side);
        location->mirrored = true;
    }
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        if (index == walls[side]) {
            location->share /= 2;
            location->on_pec |= grid->boundary[axis][side] != BOUNDARY_PMC;
        }
    }
    return (int64_t)index;
}

static inline int64_t locate_index(const Grid *grid, Axis axis, Site site, Location *location) {
    const int64_t index = site_index(site, axis);
    if (index > 0 && index < grid->cells[axis]) {
        return index; // no wall lies further in than half a cell
    }
    return grid_is_periodic(grid, axis) ? grid_wrap(grid, axis, index)
                                        : mirror_into_walls(grid, axis, site, location);
}

Location grid_locate(const Grid *grid, Site site) {
    Location location = {.factor = 1, .share = 1};
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        index[axis] = locate_index(grid, axis, site, &location);
    }
    location.site = site_at(site.slot, index);
    return location;
}

Location grid_locate_along(const Grid *grid, Site site, Axis axis) {
    Location location = {.factor = 1, .share = 1};
    const int64_t index = locate_index(grid, axis, site, &location);
    location.site = site_moved(site, axis, index - site_index(site, axis));
    return location;
}

Location grid_locate_field(const Grid *grid, Site site) {
    Location location = grid_locate(grid, site);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t past = site_index(site, axis) - site_index(location.site, axis);
        location.site = site_moved(location.site, axis, grid->bloch[axis] ? past : 0);
    }
    return location;
}
