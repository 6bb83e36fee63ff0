// What a plane cuts out of a mesh.
#pragma once

#include "scenario/shape.h"

// Sets the `points` and the `layout` of a flat shape to the loops just above the plane, in the
// coordinates of slice_axis. False if memory ran out.
bool mesh_section(const Mesh *mesh, Axis normal, double position, Pool *pool, Shape *flat);
