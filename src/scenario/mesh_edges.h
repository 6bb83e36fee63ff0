// Which triangles of a mesh share an edge.
#pragma once

#include "scenario/mesh.h"

// One side of one triangle.
typedef struct {
    uint32_t low, high; // its vertices
    uint32_t triangle;
    bool rises; // the triangle runs from `low` to `high`
} HalfEdge;

typedef LIST(HalfEdge) HalfEdges;

// Lists all sides, so that those of one edge stand together. False if memory ran out.
bool half_edges_find(const MeshDraft *draft, HalfEdges *edges);
// The index after the last side of the edge that begins at `first`.
size_t half_edges_end(const HalfEdges *edges, size_t first);
// The rising sides of that edge less the falling ones. It is 0 all over a closed surface.
int64_t half_edges_excess(const HalfEdges *edges, size_t first);

// Disjoint sets (union-find), in which a member is also like or unlike its set's root.
typedef struct {
    uint32_t parent;
    bool unlike;
} SetMember;

// Each member alone in its set. NULL if memory ran out; the caller frees it.
SetMember *sets_create(size_t count);
// The root, and how the member compares with it.
SetMember sets_find(SetMember *sets, uint32_t member);
// Nothing changes if the two are in one set already.
void sets_join(SetMember *sets, uint32_t a, uint32_t b, bool unlike);
