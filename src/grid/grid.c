#include "grid/grid.h"

#include "core/constants.h"
#include "grid/site.h"

// How far index 0 lies past the first corner, in cells: -1/2, 0 or 1/2.
static double stagger(const Grid *grid, Slot slot, Axis axis) {
    const bool shifted = (slot_axis(slot) == axis) == (slot_phase(slot) == PHASE_E);
    return (shifted ? 0.5 : 0) - (grid->polarization == POLARIZATION_TE ? 0.5 : 0);
}

Grid grid_uniform(Polarization polarization, const UniformAxis axes[]) {
    Grid grid = {.polarization = polarization, .spacing[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(&grid); axis++) {
        const UniformAxis *own = &axes[axis];
        grid.spacing[axis] = own->cell;
        grid.from[axis] = own->from;
        grid.to[axis] = own->from + own->domain_cells * own->cell;
        double cells = own->domain_cells;
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            grid.boundary[axis][side] = own->boundary[side];
            grid.layer[axis][side] =
                (int64_t)fmin(own->layer_cells[side], grid_most_cells(&grid) / 4);
            cells += own->layer_cells[side];
        }
        grid.cells[axis] = (int64_t)fmin(cells, grid_most_cells(&grid));
    }
    grid.reference_length = grid_smallest_cell(&grid);
    return grid;
}

bool grids_equal(const Grid *a, const Grid *b) {
    bool equal = a->polarization == b->polarization && a->dt == b->dt;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        equal &= a->from[axis] == b->from[axis] && a->spacing[axis] == b->spacing[axis] &&
                 a->cells[axis] == b->cells[axis];
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            equal &= a->boundary[axis][side] == b->boundary[axis][side] &&
                     a->layer[axis][side] == b->layer[axis][side];
        }
    }
    return equal;
}

bool grid_has_boundary(const Grid *grid, Boundary boundary) {
    bool found = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        found |= grid->boundary[axis][SIDE_LOW] == boundary;
        found |= grid->boundary[axis][SIDE_HIGH] == boundary;
    }
    return found;
}

double grid_cell_count(const Grid *grid) {
    double cells = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        cells *= (double)grid->cells[axis];
    }
    return cells;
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

double grid_line_position(const Grid *grid, Axis axis, double line) {
    return grid->from[axis] + line * grid->spacing[axis];
}

double grid_line(const Grid *grid, Axis axis, double position) {
    return (position - grid->from[axis]) / grid->spacing[axis];
}

double grid_position(const Grid *grid, Slot slot, Axis axis, double index) {
    const double line = index + stagger(grid, slot, axis) - (double)grid->layer[axis][SIDE_LOW];
    return grid_line_position(grid, axis, line);
}

double grid_index(const Grid *grid, Slot slot, Axis axis, double position) {
    return grid_line(grid, axis, position) + (double)grid->layer[axis][SIDE_LOW] -
           stagger(grid, slot, axis);
}

double grid_edge_index(const Grid *grid, Slot slot, Axis axis, Side side) {
    const int64_t line = side == SIDE_LOW ? 0 : grid_domain_cells(grid, axis);
    return (double)(line + grid->layer[axis][SIDE_LOW]) - stagger(grid, slot, axis);
}

void site_position(const Grid *grid, Site site, double point[]) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        point[axis] = grid_position(grid, site.slot, axis, (double)site_index(site, axis));
    }
}

bool point_in_domain(const Grid *grid, const double point[]) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        // The domain's size may have been rounded down by this much.
        const double slack = GRID_TOLERANCE * (grid->to[axis] - grid->from[axis]);
        if (point[axis] < grid->from[axis] - slack || point[axis] > grid->to[axis] + slack) {
            return false;
        }
    }
    return true;
}

double grid_cell_at(const Grid *grid, Axis axis, double position) {
    (void)position;
    return grid->spacing[axis];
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

double grid_layer_width(const Grid *grid, Axis axis, Side side) {
    const double line = side == SIDE_LOW ? -0.5 : (double)grid_domain_cells(grid, axis) + 0.5;
    return grid_cell_at(grid, axis, grid_line_position(grid, axis, line));
}

double grid_smallest_cell(const Grid *grid) {
    const double in_plane = fmin(grid->spacing[AXIS_X], grid->spacing[AXIS_Y]);
    return grid_is_3d(grid) ? fmin(in_plane, grid->spacing[AXIS_Z]) : in_plane;
}

double grid_largest_cell(const Grid *grid) {
    const double in_plane = fmax(grid->spacing[AXIS_X], grid->spacing[AXIS_Y]);
    return grid_is_3d(grid) ? fmax(in_plane, grid->spacing[AXIS_Z]) : in_plane;
}

double grid_courant_limit(const Grid *grid) {
    double sum = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        sum += pow(grid->reference_length / grid->spacing[axis], 2);
    }
    return grid->reference_length / (SPEED_OF_LIGHT * sqrt(sum));
}

double grid_reference_length(const Grid *grid) {
    return grid->reference_length;
}

double grid_reference_area(const Grid *grid) {
    const double length = grid_reference_length(grid);
    return grid_is_3d(grid) ? length * length : length;
}

double grid_relative_width(const Grid *grid, Site site, Axis axis) {
    return grid_width(grid, site, axis) / grid_reference_length(grid);
}

double grid_span(const Grid *grid, Slot slot, Axis axis, double from, double to) {
    return (to - from) * grid_relative_width(grid, (Site){.slot = slot}, axis);
}
