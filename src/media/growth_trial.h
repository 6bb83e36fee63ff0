// Steps the cubes of cut_spectrum.h from a random start, to see whether any of their modes grows.
#pragma once

#include "core/pool.h"
#include "grid/grid.h"

// The three edges and the three faces at a node, which is the lowest corner of a cube. With (a, b,
// c) in cyclic order, edge a lies between the faces c of this cell and of the one below along b,
// and likewise the faces b along c. The operator is curlᵀ curl / mass.
typedef struct {
    float curl[AXES_3D][2][SIDE_COUNT]; // [a][along b or c][the face below, or its own]
    float inverse_root_mass[AXES_3D];
    float e[AXES_3D], h[AXES_3D], change[AXES_3D];
} TrialCell;

// The cell after the last, which stays 0, stands for missing ones.
typedef struct {
    size_t below[AXES_3D], above[AXES_3D];
} TrialLinks;

// Counts the nodes of the whole grid along x, then y, then z. SIZE_MAX past a wall.
size_t grid_node_number(const Grid *grid, Site node);

// For nodes in any order. NULL if memory ran out.
const TrialLinks *growth_trial_link(const Grid *grid, const Site *nodes, size_t count, Pool *pool);
// Whether an eigenvalue is above `top`, as far as these steps show. `cells` has one more than
// `count`.
bool growth_trial_grows(TrialCell *cells, const TrialLinks *links, size_t count, double top,
                        int steps);
