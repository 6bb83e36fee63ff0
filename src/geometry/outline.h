// Every shape as one closed polygon, for the materials on the grid and for drawing.
#pragma once

#include <stdbool.h>

#include "core/list.h"
#include "scenario/scenario.h"

typedef struct {
    double at[AXES_2D];
    bool face; // whether the edge to the next vertex is a face: the slit into a ring's hole is not
} Vertex;

// A point is inside where the winding number is not zero.
typedef LIST(Vertex) Outline;

// Appends the shape's first copy, in metres; an image gives its frame, and a sphere its equator.
// Curves keep their area and stray by at most `tolerance`. False if memory ran out.
bool outline_of_shape(const Shape *shape, double tolerance, Outline *outline);
