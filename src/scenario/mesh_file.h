// STL, OBJ and PLY files, which Assimp reads once they are known to be whole.
#pragma once

#include "scenario/mesh.h"
#include "scenario/mistakes.h"

typedef enum { MESH_STL, MESH_OBJ, MESH_PLY, MESH_FORMATS } MeshFormat;

// By the extension. MESH_FORMATS if it is none of them.
MeshFormat mesh_format_of(const char *path);
// Whether the file holds all that its header promises. It drops what Assimp would stumble over.
bool mesh_file_check(MeshFormat format, const char **bytes, size_t *size, Complaint *complaint);
// The triangles as they stand in the file. Call mesh_draft_free even after a failure.
bool mesh_file_parse(MeshFormat format, const char *bytes, size_t size, MeshDraft *draft,
                     Complaint *complaint);
