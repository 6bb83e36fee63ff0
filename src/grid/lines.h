// A grid's lines as a list, for files and for the library.
#pragma once

#include "grid/grid.h"

// From one edge of the domain to the other, without the layers.
static inline size_t grid_line_count(const Grid *grid, Axis axis) {
    return (size_t)grid_domain_cells(grid, axis) + 1;
}

// Their positions, in metres. NULL if memory ran out.
static inline double *grid_list_lines(const Grid *grid, Axis axis, Pool *pool) {
    double *lines = pool_allocate(pool, grid_line_count(grid, axis), sizeof *lines);
    for (size_t k = 0; lines && k < grid_line_count(grid, axis); k++) {
        lines[k] = grid_line_position(grid, axis, (double)k);
    }
    return lines;
}
