// The Yee grid (Yee, IEEE Trans. Antennas Propag. 14, 302, 1966) and its metric: where each field
// value lies, in metres, and how large the box around it is.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/components.h"
#include "core/pool.h"
#include "core/problem.h"

// E lies on the cells' edges and H on their faces, so that tangential E lies on every wall. In 2-D,
// Ez lies on the corners and Hz at the centres; in TE, index 0 of Hz is half a cell before the
// first corner. An axis of n cells has n + 1 indices, or n if it is periodic.
typedef struct Grid {
    Polarization polarization;
    double dt;                         // s
    double from[AXES_3D], to[AXES_3D]; // m: the domain, in whole cells, without its layers
    Boundary boundary[AXES_3D][SIDE_COUNT];
    int64_t layer[AXES_3D][SIDE_COUNT]; // cells of PML or absorber outside the domain
    int64_t cells[AXES_3D];             // with the layers

    // m: a material whose skin depth is under a tenth of this is stepped as a perfect conductor. On
    // a uniform grid it is the smallest cell.
    double skin_cell;

    // Whether the lines were placed on the shapes, as `grid = graded` does. Its axes may still be
    // even.
    bool fitted;

    // Whether the last index is left out. Behind a PML it holds no field, and without it the rows
    // of a 3-D grid are as long as its cells, which the GPU's windows then fit more often.
    bool trimmed[AXES_3D];

    // Only one side of each mirror plane is stepped. Indices and cells are still those of the
    // whole.
    Symmetry mirror[AXES_3D];

    // Whether a period turns the field's phase. A site past it then differs from its image within.
    bool bloch[AXES_3D];

    // Only grid.c reads these. All other code asks the metric below.
    const double
        *lines[AXES_3D]; // m: of the domain, from edge to edge; NULL if its cells are equal
    double smallest[AXES_3D], largest[AXES_3D]; // m: the widths of the cells
    double reference_length;                    // m
    const struct Grid *corrected;               // NULL, or see grid_corrected
} Grid;

// The counts are whole numbers of any size. A layer's cells are as wide as the domain's last one.
typedef struct {
    double from, cell; // m: the domain's low edge, and the width of a cell
    double domain_cells, layer_cells[SIDE_COUNT];
    Boundary boundary[SIDE_COUNT];
    const double *lines; // m: NULL, or domain_cells + 1 rising ones in place of `from` and `cell`
} AxisLayout;

// Takes two axes, or three for POLARIZATION_BOTH, and borrows their lines. The time step is left at
// 0.
Grid grid_create(Polarization polarization, const AxisLayout axes[]);
// The same grid with other lines: those of the axes, whose counts must be its own.
Grid grid_with_lines(const Grid *grid, const AxisLayout axes[]);
// The same grid with its lines in the pool, for a copy that outlives its model. It has no corrected
// widths.
Grid grid_copy(const Grid *grid, Pool *pool);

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

// An axis with more cells than this is cut short, and such a grid can only be refused for its size.
static inline double grid_most_cells(const Grid *grid) {
    return grid_is_3d(grid) ? 1 << 19 : 1 << 30;
}

static inline bool slot_is_electric(const Grid *grid, Slot slot) {
    return (slot_phase(slot) == PHASE_E) != (grid->polarization == POLARIZATION_TE);
}

static inline bool grid_is_periodic(const Grid *grid, Axis axis) {
    return grid->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC;
}

static inline bool side_is_wall(const Grid *grid, Axis axis, Side side) {
    return grid->boundary[axis][side] == BOUNDARY_PEC || grid->boundary[axis][side] == BOUNDARY_PMC;
}

// Whether the cells along an axis differ in width.
static inline bool axis_is_graded(const Grid *grid, Axis axis) {
    return grid->lines[axis] != NULL;
}

// The cells of PML and absorber on both sides of an axis.
static inline int64_t grid_layer_cells(const Grid *grid, Axis axis) {
    return grid->layer[axis][SIDE_LOW] + grid->layer[axis][SIDE_HIGH];
}

static inline int64_t grid_domain_cells(const Grid *grid, Axis axis) {
    return grid->cells[axis] - grid_layer_cells(grid, axis);
}

// How many indices an axis has. A 2-D grid has one along z.
static inline int64_t grid_indices(const Grid *grid, Axis axis) {
    return grid->cells[axis] + (!grid_is_periodic(grid, axis) && !grid->trimmed[axis]);
}

// Whether two grids have the same lines, boundaries, mirror planes and time step.
bool grids_equal(const Grid *a, const Grid *b);
// Whether any axis is graded.
bool grid_is_graded(const Grid *grid);
// Whether all cells are the same square or cube, so that all relative widths are 1.
bool grid_is_cubic(const Grid *grid);
// Whether any side is of this kind.
bool grid_has_boundary(const Grid *grid, Boundary boundary);
// With the layers.
double grid_cell_count(const Grid *grid);
// The cells whose value in `slot` lies in the domain or on its edge.
Box grid_domain_box(const Grid *grid, Slot slot);

// The position, in metres, of a grid line. Line 0 is the domain's low edge, so those in a low PML
// are negative. Fractions divide a cell evenly. Lines go on past the grid: they repeat along a
// periodic axis, and are mirrored in a wall.
double grid_line_position(const Grid *grid, Axis axis, double line);
// The inverse of grid_line_position.
double grid_line(const Grid *grid, Axis axis, double position);
// The position, in metres, of a slot's value with this index.
double grid_position(const Grid *grid, Slot slot, Axis axis, double index);
// The inverse of grid_position: a fractional index.
double grid_index(const Grid *grid, Slot slot, Axis axis, double position);
// The index of the domain's edge, which is exactly a multiple of 1/2.
double grid_edge_index(const Grid *grid, Slot slot, Axis axis, Side side);
// Writes one coordinate, in metres, for each of the grid's axes.
void site_position(const Grid *grid, Site site, double point[]);
// Whether such a point lies in the domain or on its edge.
bool point_in_domain(const Grid *grid, const double point[]);

// The metric, in metres. Each site has a box around it, and the boxes of one slot fill the grid. A
// 2-D grid is 1 m deep, so its areas and volumes are per metre along z.
double grid_width(const Grid *grid, Site site, Axis axis);
// Of the site's box: along its component, across it, and in all.
double grid_length(const Grid *grid, Site site);
double grid_area(const Grid *grid, Site site);
double grid_volume(const Grid *grid, Site site);
// The width along an axis of the cell that holds this position.
double grid_cell_at(const Grid *grid, Axis axis, double position);
// The width, along the axis, of the cells in a side's layer, which are all equal.
double grid_layer_width(const Grid *grid, Axis axis, Side side);
// The least and the greatest width of any cell along any axis.
double grid_smallest_cell(const Grid *grid);
double grid_largest_cell(const Grid *grid);
// The same along one axis.
double axis_smallest_cell(const Grid *grid, Axis axis);
double axis_largest_cell(const Grid *grid, Axis axis);
// The largest stable time step in vacuum, in seconds: 1 / (c sqrt(1 / Δx² + 1 / Δy² + 1 / Δz²)),
// with the corrected widths.
double grid_courant_limit(const Grid *grid);

// The grid as the fields see it, for its metric alone. The dispersion correction narrows the larger
// cells of unequal ones (grid/corrected_widths.h). Shapes and positions belong to the true grid;
// differences, current densities, fluxes and energies to this one.
const Grid *grid_corrected(const Grid *grid);
// Where a position of the true grid lies on it.
double grid_corrected_position(const Grid *grid, Axis axis, double position);

// The discrete equations count lengths in units of one reference length L, in metres: the width
// of the smallest cell. On a cubic grid all relative widths are exactly 1.
double grid_reference_length(const Grid *grid);
// L² in 3-D, and L in 2-D.
double grid_reference_area(const Grid *grid);
// The corrected grid's grid_width / L.
double grid_relative_width(const Grid *grid, Site site, Axis axis);
// The signed distance, over L, from one fractional index of a slot to another.
double grid_span(const Grid *grid, Slot slot, Axis axis, double from, double to);
