// Where and when the lattice's values lie, in metres and seconds.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/components.h"
#include "core/problem.h"

// Ez lies on the cells' corners and Hz at their centres, so that tangential E lies on every wall.
// An axis of n cells has n + 1 indices, or n if it is periodic. In TE, index 0 of slot Z lies half
// a cell before the first corner. In a volume, E lies on the cells' edges and H on their faces.
typedef struct {
    Polarization polarization;
    double cell;                       // m
    double dt;                         // s
    double from[AXES_3D], to[AXES_3D]; // m: the domain, in whole cells, without its layers
    Boundary boundary[AXES_3D][SIDE_COUNT];
    int64_t layer[AXES_3D][SIDE_COUNT]; // cells of PML or absorber outside the domain
    int64_t cells[AXES_3D];             // with the layers
    Lattice lattice;
} Grid;

// Positions this many cells apart, and sizes that differ by this share, count as the same.
static const double GRID_TOLERANCE = 1e-6;

static inline bool grid_is_3d(const Grid *grid) {
    return grid->polarization == POLARIZATION_BOTH;
}

// These two are the ends of loops over the grid's own axes and slots.
static inline Axis grid_axes(const Grid *grid) {
    return grid_is_3d(grid) ? AXES_3D : AXES_2D;
}

static inline Slot grid_slots(const Grid *grid) {
    return grid_is_3d(grid) ? SLOTS_3D : SLOTS_2D;
}

static inline bool grid_is_periodic(const Grid *grid, Axis axis) {
    return grid->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC;
}

// How many indices an axis has. A 2-D grid has one along z.
static inline int64_t grid_indices(const Grid *grid, Axis axis) {
    return grid->cells[axis] + !grid_is_periodic(grid, axis);
}

// The cells along an axis, without the layers.
static inline int64_t grid_domain_cells(const Grid *grid, Axis axis) {
    return grid->cells[axis] - grid->layer[axis][SIDE_LOW] - grid->layer[axis][SIDE_HIGH];
}

// The position, in metres, of a grid line. Line 0 is the domain's low edge, so those in a low PML
// are negative. Fractions lie between the lines.
double grid_line_position(const Grid *grid, Axis axis, double line);
// The inverse of grid_line_position.
double grid_line(const Grid *grid, Axis axis, double position);
// The position, in metres, of a slot's value with this index.
double grid_position(const Grid *grid, Slot slot, Axis axis, double index);
// The inverse of grid_position: a fractional index.
double grid_index(const Grid *grid, Slot slot, Axis axis, double position);

// The metric, in metres. Each site has a box around it, and the boxes of one slot fill the grid. A
// 2-D grid is 1 m deep, so its areas and volumes are per metre along z.
double grid_width(const Grid *grid, Site site, Axis axis);
// Of the site's box: along its component, across it, and in all.
double grid_length(const Grid *grid, Site site);
double grid_area(const Grid *grid, Site site);
double grid_volume(const Grid *grid, Site site);
// The width along an axis of the cell that holds this position.
double grid_cell_at(const Grid *grid, Axis axis, double position);
// The least and the greatest width of any cell along any axis.
double grid_smallest_cell(const Grid *grid);
double grid_largest_cell(const Grid *grid);

// The cells whose value in `slot` lies in the domain or on its edge.
Box grid_domain_box(const Grid *grid, Slot slot);
// With the layers.
double grid_cell_count(const Grid *grid);
