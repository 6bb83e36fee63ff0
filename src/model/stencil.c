#include "model/stencil.h"

#include <math.h>

// A point this many cells from a site is on it.
static const double TOLERANCE = 1e-6;

typedef struct {
    int32_t index;
    double weight;
} Neighbour;

// A site past a wall stands for its mirror image. Only normal E and tangential H lie off the
// walls; they are even across an electric wall and odd across a magnetic one.
static Neighbour fold_into_lattice(const Grid *grid, Slot slot, Axis axis, double index,
                                   double weight) {
    if (grid->lattice.periodic[axis]) {
        return (Neighbour){(int32_t)lattice_wrap(&grid->lattice, axis, (int64_t)index), weight};
    }
    const double low_wall = round(2 * grid_index(grid, slot, axis, grid->from[axis])) / 2 -
                            (double)grid->layer[axis][SIDE_LOW];
    const double high_wall = low_wall + (double)grid->cells[axis];
    if (index < low_wall || index > high_wall) {
        const Side side = index < low_wall ? SIDE_LOW : SIDE_HIGH;
        index = 2 * (side == SIDE_LOW ? low_wall : high_wall) - index;
        weight = grid->boundary[axis][side] == BOUNDARY_PMC ? -weight : weight;
    }
    const double last = (double)grid->lattice.count[axis] - 1;
    return (Neighbour){(int32_t)fmin(fmax(index, 0), last), weight};
}

Stencil stencil_at(const Grid *grid, Slot slot, const double point[]) {
    Neighbour pairs[VOLUME_AXES][2] = {[AXIS_Z] = {{.weight = 1}}};
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        const double exact = grid_index(grid, slot, axis, point[axis]);
        const double index = fabs(exact - round(exact)) < TOLERANCE ? round(exact) : exact;
        const double below = floor(index);
        pairs[axis][0] = fold_into_lattice(grid, slot, axis, below, 1 - (index - below));
        pairs[axis][1] = fold_into_lattice(grid, slot, axis, below + 1, index - below);
    }
    Stencil stencil = {0};
    for (int corner = 0; corner < STENCIL_SIZE; corner++) {
        const Neighbour x = pairs[AXIS_X][corner % 2], y = pairs[AXIS_Y][corner / 2 % 2];
        const Neighbour z = pairs[AXIS_Z][corner / 4];
        const double weight = x.weight * y.weight * z.weight;
        if (weight != 0) {
            stencil.sites[stencil.count] = (Site){x.index, y.index, z.index, slot};
            stencil.weights[stencil.count++] = weight;
        }
    }
    return stencil;
}

bool point_in_domain(const Grid *grid, const double point[]) {
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        // The size may have been rounded down by a millionth.
        const double slack = TOLERANCE * (grid->to[axis] - grid->from[axis]);
        if (point[axis] < grid->from[axis] - slack || point[axis] > grid->to[axis] + slack) {
            return false;
        }
    }
    return true;
}
