#include "grid/grid.h"

#include "grid/site.h"

// How far index 0 lies past the first corner, in cells: -1/2, 0 or 1/2.
static double stagger(const Grid *grid, Slot slot, Axis axis) {
    const bool shifted = (slot_axis(slot) == axis) == (slot_phase(slot) == PHASE_E);
    return (shifted ? 0.5 : 0) - (grid->polarization == POLARIZATION_TE ? 0.5 : 0);
}

double grid_line_position(const Grid *grid, Axis axis, double line) {
    return grid->from[axis] + line * grid->cell;
}

double grid_line(const Grid *grid, Axis axis, double position) {
    return (position - grid->from[axis]) / grid->cell;
}

double grid_position(const Grid *grid, Slot slot, Axis axis, double index) {
    const double line = index + stagger(grid, slot, axis) - (double)grid->layer[axis][SIDE_LOW];
    return grid_line_position(grid, axis, line);
}

double grid_index(const Grid *grid, Slot slot, Axis axis, double position) {
    return grid_line(grid, axis, position) + (double)grid->layer[axis][SIDE_LOW] -
           stagger(grid, slot, axis);
}

double grid_cell_at(const Grid *grid, Axis axis, double position) {
    (void)position;
    return axis < grid_axes(grid) ? grid->cell : 1;
}

double grid_smallest_cell(const Grid *grid) {
    return grid->cell;
}

double grid_largest_cell(const Grid *grid) {
    return grid->cell;
}

double grid_width(const Grid *grid, Site site, Axis axis) {
    const double index = (double)site_index(site, axis);
    return grid_cell_at(grid, axis, grid_position(grid, site.slot, axis, index));
}

double grid_length(const Grid *grid, Site site) {
    return grid_width(grid, site, slot_axis(site.slot));
}

double grid_area(const Grid *grid, Site site) {
    const Axis across = next_axis(slot_axis(site.slot));
    return grid_width(grid, site, across) * grid_width(grid, site, next_axis(across));
}

double grid_volume(const Grid *grid, Site site) {
    return grid_area(grid, site) * grid_length(grid, site);
}

Box grid_domain_box(const Grid *grid, Slot slot) {
    Box box = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double shift = grid_is_periodic(grid, axis) ? 0 : stagger(grid, slot, axis);
        const int64_t last_corner = grid->cells[axis] - grid->layer[axis][SIDE_HIGH];
        box.from[axis] = grid->layer[axis][SIDE_LOW] + (shift < 0);
        box.to[axis] = index_min(last_corner + (shift <= 0), grid_indices(grid, axis));
    }
    return box;
}

double grid_cell_count(const Grid *grid) {
    double cells = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        cells *= (double)grid->cells[axis];
    }
    return cells;
}
