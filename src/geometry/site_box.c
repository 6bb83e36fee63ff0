#include "geometry/site_box.h"

#include "grid/site.h"

SiteBox site_box(const Grid *grid, Site site) {
    SiteBox box = {.width[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        box.at[axis] = grid_position(grid, site.slot, axis, (double)site_index(site, axis));
        box.width[axis] = grid_width(grid, site, axis);
    }
    return box;
}

SiteBox point_box(const Grid *grid, const double point[]) {
    SiteBox box = {.width[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        box.at[axis] = point[axis];
        box.width[axis] = grid_cell_at(grid, axis, point[axis]);
    }
    return box;
}

SiteBox middle_box(const Bounds *bounds) {
    SiteBox box;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        box.at[axis] = bounds_middle(bounds, axis);
        box.width[axis] = bounds_extent(bounds, axis);
    }
    return box;
}

static double box_side(const Grid *grid, Slot slot, Axis axis, Side side, double index) {
    if (grid->boundary[axis][side] == BOUNDARY_PMC) {
        const double line = side == SIDE_LOW ? 0 : (double)grid_domain_cells(grid, axis);
        const double wall = grid_line_position(grid, axis, line);
        if (grid_position(grid, slot, axis, index) == wall) {
            return wall;
        }
    }
    return grid_position(grid, slot, axis, index + side - 0.5);
}

Bounds sites_bounds(const Grid *grid, Slot slot, const Box *sites) {
    Bounds bounds = {.from[AXIS_Z] = -0.5, .to[AXIS_Z] = 0.5};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        bounds.from[axis] = box_side(grid, slot, axis, SIDE_LOW, (double)sites->from[axis]);
        bounds.to[axis] = box_side(grid, slot, axis, SIDE_HIGH, (double)sites->to[axis] - 1);
    }
    return bounds;
}

Bounds bounds_around(const Grid *grid, const double a[], const double b[], double cells) {
    Bounds bounds = {.from[AXIS_Z] = -0.5, .to[AXIS_Z] = 0.5};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double first = grid_line(grid, axis, fmin(a[axis], b[axis]));
        const double last = grid_line(grid, axis, fmax(a[axis], b[axis]));
        bounds.from[axis] = grid_line_position(grid, axis, first - cells);
        bounds.to[axis] = grid_line_position(grid, axis, last + cells);
    }
    return bounds;
}
