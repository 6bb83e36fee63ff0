// Keeps waves from leaking through conductors that are thinner than a cell.
//
// Two E edges are coupled only through the H face that they share. Each edge stands for its longest
// stretch outside conductors. If a conductor separates those stretches within a face, the edges on
// the side that holds most of them stay, and the others are sealed: they become conductors. So no
// chain of open edges leads through any wall, however thin.
#pragma once

#include "geometry/region.h"
#include "media/cut_cells.h"

// Whether a scenario can have thin conductors that geometry_build does not widen. The joint of two
// shapes, or of two copies of one, may be thinner than either.
bool thin_walls_possible(const Geometry *geometry);
// Sets bit n of `edges` if face_edge n must be sealed. `region` is the site's box. False if memory
// ran out.
bool thin_walls_find(const Geometry *geometry, const Region *region, Site face, unsigned *edges);
// An edge in a conductor's surface looks different from either side. It must be sealed if the sides
// take it to stand for stretches that do not meet. The arguments are as above, for an electric
// site.
bool thin_walls_check_edge(const Geometry *geometry, const Region *region, Site edge, bool *sealed);
