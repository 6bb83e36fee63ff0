#include "grid/grid.h"

#include <math.h>

#include "core/constants.h"
#include "core/fold.h"
#include "grid/locate.h"
#include "grid/site.h"

// How far index 0 lies past the first corner, in cells: -1/2, 0 or 1/2.
static double stagger(const Grid *grid, Slot slot, Axis axis) {
    return (slot_is_staggered(slot, axis) ? 0.5 : 0) -
           (grid->polarization == POLARIZATION_TE ? 0.5 : 0);
}

static void set_lines(Grid *grid, Axis axis, const AxisLayout *layout) {
    const double *lines = grid->lines[axis] = layout->lines;
    const int64_t count = lines ? (int64_t)layout->domain_cells : 0;
    grid->from[axis] = lines ? lines[0] : layout->from;
    grid->to[axis] = lines ? lines[count] : layout->from + layout->domain_cells * layout->cell;
    grid->smallest[axis] = grid->largest[axis] = lines ? lines[1] - lines[0] : layout->cell;
    for (int64_t k = 1; k < count; k++) {
        grid->smallest[axis] = fmin(grid->smallest[axis], lines[k + 1] - lines[k]);
        grid->largest[axis] = fmax(grid->largest[axis], lines[k + 1] - lines[k]);
    }
}

Grid grid_create(Polarization polarization, const AxisLayout axes[]) {
    Grid grid = {.polarization = polarization, .smallest[AXIS_Z] = 1, .largest[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(&grid); axis++) {
        const AxisLayout *own = &axes[axis];
        set_lines(&grid, axis, own);
        double cells = own->domain_cells;
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            grid.boundary[axis][side] = own->boundary[side];
            grid.layer[axis][side] =
                (int64_t)fmin(own->layer_cells[side], grid_most_cells(&grid) / 4);
            cells += own->layer_cells[side];
        }
        grid.cells[axis] = (int64_t)fmin(cells, grid_most_cells(&grid));
    }
    grid.skin_cell = grid.reference_length = grid_smallest_cell(&grid);
    return grid;
}

Grid grid_with_lines(const Grid *grid, const AxisLayout axes[]) {
    Grid result = *grid;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        set_lines(&result, axis, &axes[axis]);
    }
    return result;
}

static size_t line_count(const Grid *grid, Axis axis) {
    return axis_is_graded(grid, axis) ? (size_t)grid_domain_cells(grid, axis) + 1 : 0;
}

Grid grid_copy(const Grid *grid, Pool *pool) {
    Grid copy = *grid;
    copy.corrected = NULL;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (axis_is_graded(grid, axis)) {
            copy.lines[axis] =
                pool_copy(pool, grid->lines[axis], line_count(grid, axis), sizeof(double));
        }
    }
    return copy;
}

bool grids_equal(const Grid *a, const Grid *b) {
    bool equal = a->polarization == b->polarization && a->dt == b->dt &&
                 a->skin_cell == b->skin_cell && a->fitted == b->fitted;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        equal &= a->from[axis] == b->from[axis] && a->smallest[axis] == b->smallest[axis] &&
                 a->cells[axis] == b->cells[axis] && line_count(a, axis) == line_count(b, axis) &&
                 a->mirror[axis] == b->mirror[axis];
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            equal &= a->boundary[axis][side] == b->boundary[axis][side] &&
                     a->layer[axis][side] == b->layer[axis][side];
        }
        for (size_t k = 0; equal && k < line_count(a, axis); k++) {
            equal = a->lines[axis][k] == b->lines[axis][k];
        }
    }
    return equal;
}

bool grid_is_graded(const Grid *grid) {
    return axis_is_graded(grid, AXIS_X) || axis_is_graded(grid, AXIS_Y) ||
           axis_is_graded(grid, AXIS_Z);
}

bool grid_is_cubic(const Grid *grid) {
    return grid_smallest_cell(grid) == grid_largest_cell(grid);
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

// A graded axis maps line numbers to positions piecewise linearly. This is one of those two scales.
typedef struct {
    double edge[SIDE_COUNT]; // of the domain
    double cell[SIDE_COUNT]; // the width of a layer's cells
} AxisScale;

typedef double WithinDomain(const double *lines, int64_t cells, double at);

static double position_within(const double *lines, int64_t cells, double line) {
    const int64_t k = index_min((int64_t)line, cells - 1);
    const double share = line - (double)k;
    return share == 1 ? lines[k + 1] : lines[k] + share * (lines[k + 1] - lines[k]);
}

static double line_within(const double *lines, int64_t cells, double position) {
    int64_t low = 0;
    for (int64_t high = cells; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        *(lines[middle] <= position ? &low : &high) = middle;
    }
    return (double)low + (position - lines[low]) / (lines[low + 1] - lines[low]);
}

// Continues a map from one scale to the other past the domain: through periods, walls and layers.
static double continued(const Grid *grid, Axis axis, WithinDomain *within, AxisScale from,
                        AxisScale to, double at) {
    const double span = from.edge[SIDE_HIGH] - from.edge[SIDE_LOW];
    const bool walled = side_is_wall(grid, axis, SIDE_LOW) && side_is_wall(grid, axis, SIDE_HIGH);
    if (!isfinite(at)) {
        return at;
    }
    const double spans = grid_is_periodic(grid, axis) ? floor((at - from.edge[SIDE_LOW]) / span)
                         : walled ? 2 * round((at - from.edge[SIDE_LOW]) / (2 * span))
                                  : 0;
    double offset = spans * (to.edge[SIDE_HIGH] - to.edge[SIDE_LOW]), sign = 1;
    at -= spans * span;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        if (side_is_wall(grid, axis, side) && (at < from.edge[side]) == (side == SIDE_LOW)) {
            at = 2 * from.edge[side] - at;
            offset += sign * 2 * to.edge[side];
            sign = -sign;
        }
    }
    const Side side = at < from.edge[SIDE_LOW] ? SIDE_LOW : SIDE_HIGH;
    const double mapped =
        side == SIDE_LOW || at > from.edge[SIDE_HIGH]
            ? to.edge[side] + (at - from.edge[side]) / from.cell[side] * to.cell[side]
            : within(grid->lines[axis], grid_domain_cells(grid, axis), at);
    return offset + sign * mapped;
}

static AxisScale in_lines(const Grid *grid, Axis axis) {
    return (AxisScale){{0, (double)grid_domain_cells(grid, axis)}, {1, 1}};
}

static AxisScale in_metres(const Grid *grid, Axis axis) {
    const double *first = grid->lines[axis], *last = first + grid_domain_cells(grid, axis);
    return (AxisScale){{*first, *last}, {first[1] - *first, *last - last[-1]}};
}

double grid_line_position(const Grid *grid, Axis axis, double line) {
    if (!axis_is_graded(grid, axis)) {
        return grid->from[axis] + line * grid->smallest[axis];
    }
    const int64_t cells = grid_domain_cells(grid, axis);
    return line >= 0 && line <= (double)cells
               ? position_within(grid->lines[axis], cells, line)
               : continued(grid, axis, position_within, in_lines(grid, axis), in_metres(grid, axis),
                           line);
}

double grid_line(const Grid *grid, Axis axis, double position) {
    if (!axis_is_graded(grid, axis)) {
        return (position - grid->from[axis]) / grid->smallest[axis];
    }
    return position >= grid->from[axis] && position <= grid->to[axis]
               ? line_within(grid->lines[axis], grid_domain_cells(grid, axis), position)
               : continued(grid, axis, line_within, in_metres(grid, axis), in_lines(grid, axis),
                           position);
}

static double line_of_index(const Grid *grid, Slot slot, Axis axis, double index) {
    return index + stagger(grid, slot, axis) - (double)grid->layer[axis][SIDE_LOW];
}

double grid_position(const Grid *grid, Slot slot, Axis axis, double index) {
    return grid_line_position(grid, axis, line_of_index(grid, slot, axis, index));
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

static double distance(const Grid *grid, Axis axis, double from_line, double to_line) {
    return grid_line_position(grid, axis, to_line) - grid_line_position(grid, axis, from_line);
}

// On a line it is the mean of two cells, so that rounding cannot choose between them.
double grid_cell_at(const Grid *grid, Axis axis, double position) {
    if (!axis_is_graded(grid, axis)) {
        return grid->smallest[axis];
    }
    const double line = grid_line(grid, axis, fmin(fmax(position, -1e12), 1e12));
    const double held = grid_is_periodic(grid, axis)
                            ? line
                            : fmin(fmax(line, 0), (double)grid_domain_cells(grid, axis));
    const double middle =
        fabs(held - round(held)) < GRID_TOLERANCE ? round(held) : floor(held) + 0.5;
    return distance(grid, axis, middle - 0.5, middle + 0.5);
}

double grid_width(const Grid *grid, Site site, Axis axis) {
    if (!axis_is_graded(grid, axis)) {
        return grid->smallest[axis];
    }
    // Within the first period, so that all images of a site round alike.
    const int64_t index = grid_wrap(grid, axis, site_index(site, axis));
    const double line = line_of_index(grid, site.slot, axis, (double)index);
    return distance(grid, axis, line - 0.5, line + 0.5);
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
    return axis_is_graded(grid, axis) ? in_metres(grid, axis).cell[side] : grid->smallest[axis];
}

double grid_smallest_cell(const Grid *grid) {
    const double in_plane = fmin(grid->smallest[AXIS_X], grid->smallest[AXIS_Y]);
    return grid_is_3d(grid) ? fmin(in_plane, grid->smallest[AXIS_Z]) : in_plane;
}

double grid_largest_cell(const Grid *grid) {
    const double in_plane = fmax(grid->largest[AXIS_X], grid->largest[AXIS_Y]);
    return grid_is_3d(grid) ? fmax(in_plane, grid->largest[AXIS_Z]) : in_plane;
}

double axis_smallest_cell(const Grid *grid, Axis axis) {
    return grid->smallest[axis];
}

double axis_largest_cell(const Grid *grid, Axis axis) {
    return grid->largest[axis];
}

double grid_courant_limit(const Grid *grid) {
    double sum = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        sum += pow(grid->reference_length / grid_corrected(grid)->smallest[axis], 2);
    }
    return grid->reference_length / (SPEED_OF_LIGHT * sqrt(sum));
}

const Grid *grid_corrected(const Grid *grid) {
    return grid->corrected ? grid->corrected : grid;
}

double grid_corrected_position(const Grid *grid, Axis axis, double position) {
    return grid->corrected
               ? grid_line_position(grid->corrected, axis, grid_line(grid, axis, position))
               : position;
}

double grid_reference_length(const Grid *grid) {
    return grid->reference_length;
}

double grid_reference_area(const Grid *grid) {
    const double length = grid_reference_length(grid);
    return grid_is_3d(grid) ? length * length : length;
}

double grid_relative_width(const Grid *grid, Site site, Axis axis) {
    return grid_width(grid_corrected(grid), site, axis) / grid_reference_length(grid);
}

double grid_span(const Grid *grid, Slot slot, Axis axis, double from, double to) {
    if (!axis_is_graded(grid, axis)) {
        return (to - from) * (grid->smallest[axis] / grid->reference_length);
    }
    return (grid_position(grid, slot, axis, to) - grid_position(grid, slot, axis, from)) /
           grid->reference_length;
}
