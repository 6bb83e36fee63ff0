// Keeps conductors closed that are thinner than a cell.
//
// Two E edges are coupled only through the H face that they share. Each edge stands for its longest
// open stretch. If a conductor parts those stretches within a face, all edges are closed but those
// on the side that holds most of them. So no chain of open edges leads through any wall, however
// thin. In TM a face is the line between two sites of Ez.
#pragma once

#include "geometry/stack.h"

enum { FACE_EDGES = 4 };

// Whether a scenario can have thin conductors that scenery_build does not widen. The joint of two
// plates may be thinner than either.
bool thin_walls_possible(const Scenery *scenery);
// Edge n of a magnetic site. In TM only 0 and 1 exist.
Site face_edge(const Grid *grid, Site face, int n);
// Sets bit n of `edges` if edge n must be closed. `stack` is of the site's box. False if memory ran
// out.
bool thin_walls_find(const Scenery *scenery, const Stack *stack, Site face, unsigned *edges);
// An edge in a conductor's face looks different from either side. It must be closed if the sides
// take it to stand for stretches that do not meet. The arguments are as above, for an electric
// site.
bool thin_walls_check_edge(const Scenery *scenery, const Stack *stack, Site edge, bool *closed);
