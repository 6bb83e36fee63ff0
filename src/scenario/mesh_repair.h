// Turns the triangles of a file into a closed surface that faces outwards, or says where that
// fails.
#pragma once

#include "scenario/mesh_edges.h"
#include "scenario/mistakes.h"

// The pool gets all that the mesh points to. The draft is used up.
bool mesh_repair(MeshDraft *draft, Pool *pool, Mesh *mesh, MeshRepairs *repairs,
                 Complaint *complaint);

// What its steps share.
typedef struct {
    MeshDraft *draft;
    HalfEdges edges;
    SetMember *shells; // by triangle; those that close holes come later and have none
    bool *flipped;     // by triangle: it faces the other way than in the file
    MeshRepairs *repairs;
    Complaint *complaint; // stays empty if memory ran out
} MeshRepair;

// Closes each loop of open edges with a fan. Then sets every triangle's `shell` to its set's root.
bool mesh_close_holes(MeshRepair *job);
// Makes bodies face outwards and voids inwards, and builds the tree. `given` triangles are the
// file's.
bool mesh_face_shells(MeshRepair *job, size_t given, Pool *pool, Mesh *mesh);
// "(1, 2.5, 3)", as in the file.
Phrase mesh_place(const double point[AXES_3D]);
