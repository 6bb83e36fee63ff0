// Makes one vertex of those that coincide, as in STL files, which list them for every triangle.
#pragma once

#include "scenario/mesh.h"

// Joins vertices within a millionth of the mesh's diagonal, and drops those that no triangle uses,
// and the triangles that lose a corner. False if memory ran out.
bool mesh_weld(MeshDraft *draft);
// Keeps one of the triangles that have the same corners, or none of two that face each other.
// Returns how many it dropped.
size_t mesh_drop_duplicates(MeshDraft *draft);
