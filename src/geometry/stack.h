// What the shapes put into one box. Lengths are in cells, from the low corner of the domain.
#pragma once

#include "core/problem.h"
#include "geometry/scenery.h"

// A box of `ground`, a shape or NO_SHAPE, under patches that are clipped to it along x and y.
typedef struct {
    Bounds box;
    size_t ground;
    const Patch *patches;
    size_t count;
    bool varies[AXES_3D]; // false where no patch changes along the axis
} Stack;

// Holds the patches of one stack at a time. It starts zeroed.
typedef struct {
    Patches patches;
    Outline vertices;
} StackStore;

Stack stack_of_scenery(const Scenery *scenery);
// What `outer` shows in a box within its own. False if memory ran out.
bool stack_narrow(const Scenery *scenery, const Stack *outer, Bounds box, StackStore *store,
                  Stack *stack);
void stack_store_free(StackStore *store);

// The topmost shape at a point, or NO_SHAPE.
size_t stack_shape_at(const Scenery *scenery, const Stack *stack, const double point[AXES_3D]);

// Converts from metres, along the grid's axes.
void point_in_cells(const Grid *grid, const double metres[], double point[AXES_3D]);
void site_in_cells(const Grid *grid, Site site, double point[AXES_3D]);
// The cell-sized boxes around a slot's sites, less the half that a PMC wall through a site cuts
// off.
Bounds sites_bounds(const Grid *grid, Slot slot, const Box *sites);
