// Places the lines of one graded axis, by equidistribution of a size function with a limited slope
// (Persson, Engineering with Computers 22, 95, 2006). Lengths are in metres.
//
// No cell is wider than a limit that it lies in, and neighbours differ by at most `growth`, across
// a periodic seam too. Anchors are wishes: one is dropped where it would force a sliver, since
// subpixel smoothing and conformal conductors serve a face between two lines as well. Mirror-
// symmetric demands give symmetric lines.
#pragma once

#include <stdint.h>

#include "core/pool.h"

// The widest cell allowed from one position to another, which may be the same.
typedef struct {
    double from, to, cell;
} CellLimit;

// A place that should get a line. Of two that are too close, the lighter one is dropped. Those at
// one place add their weights.
typedef struct {
    double at, weight;
} Anchor;

typedef struct {
    double from, to; // the domain's edges
    bool periodic;
    double largest, growth;
    double subdivision; // each stretch between anchors gets this many times its cells
    LIST(CellLimit) limits;
    LIST(Anchor) anchors;
} AxisDemands;

typedef struct {
    double cells;        // a whole number of any size
    const double *lines; // cells + 1 of them; NULL if the cells are equal or too many
} GradedAxis;

// Reorders the demands, and adds to both lists. Memory that runs out fails the pool.
GradedAxis grading_place_lines(AxisDemands *demands, double most_cells, Pool *pool);
