// Sorts a scene's solids into the k-d tree that rays walk through. Boxes are split at the solids'
// bounds, which makes upright faces exact, and then halved until one plane fits the surface.
#pragma once

#include "core/perspective.h"
#include "geometry/geometry.h"

// The pool gets the tree's arrays. False if memory ran out.
bool solid_tree_build(const Geometry *geometry, Pool *pool, SolidTree *tree);
