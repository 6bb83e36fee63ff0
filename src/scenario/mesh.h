// A closed surface of triangles, with a bounding volume hierarchy (BVH). A point is inside where
// the winding number is not zero.
#pragma once

#include <stdint.h>

#include "core/lattice.h"
#include "core/pool.h"

typedef struct {
    double at[AXES_3D];
} MeshVertex;

// The matrix that takes a point from a shape's own axes to the domain's.
typedef struct {
    double of[AXES_3D][AXES_3D];
} Rotation;

enum { TRIANGLE_CORNERS = 3 };

typedef struct {
    uint32_t corner[TRIANGLE_CORNERS]; // anticlockwise, seen from outside
    uint32_t shell;                    // the same for all triangles of one body or void
} Triangle;

// A leaf holds `count` triangles from `first` on. Any other node has the children `first` and
// `first` + 1, which stand after it.
typedef struct {
    double from[AXES_3D], to[AXES_3D];
    uint32_t first, count;
} MeshNode;

// What reading changed. Lengths are in the file's unit.
typedef struct {
    size_t holes;           // that were closed; cracks of no area do not count
    double hole_area;       // of the largest,
    double hole[AXES_3D];   // and its middle
    size_t flipped;         // triangles that faced the wrong way
    size_t duplicates;      // triangles that were given twice
    size_t enclosed_bodies; // that lie within another and face outwards, so that they add nothing
} MeshRepairs;

typedef struct {
    const MeshVertex *vertices;
    const Triangle *triangles;
    const MeshNode *nodes; // the first is the root
    size_t vertex_count, triangle_count, node_count;
} Mesh;

// A mesh while it is read and repaired. It starts zeroed.
typedef struct {
    LIST(MeshVertex) vertices;
    LIST(Triangle) triangles;
} MeshDraft;

// Below this share of a normal's length, a component counts as 0.
static const double NORMAL_TOLERANCE = 1e-6;

static inline double vector_dot(const double a[AXES_3D], const double b[AXES_3D]) {
    return a[AXIS_X] * b[AXIS_X] + a[AXIS_Y] * b[AXIS_Y] + a[AXIS_Z] * b[AXIS_Z];
}

// (b - a) × (c - a) / 2: the normal, as long as the triangle's area.
static inline MeshVertex area_vector(const double *a, const double *b, const double *c) {
    const double u[] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    const double v[] = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    return (MeshVertex){{(u[1] * v[2] - u[2] * v[1]) / 2, (u[2] * v[0] - u[0] * v[2]) / 2,
                         (u[0] * v[1] - u[1] * v[0]) / 2}};
}

static inline MeshVertex triangle_normal(const MeshVertex *vertices, const Triangle *triangle) {
    return area_vector(vertices[triangle->corner[0]].at, vertices[triangle->corner[1]].at,
                       vertices[triangle->corner[2]].at);
}

static inline void triangle_flip(Triangle *triangle) {
    const uint32_t first = triangle->corner[0];
    triangle->corner[0] = triangle->corner[1];
    triangle->corner[1] = first;
}

// The axis that a normal lies along, or AXES_3D.
Axis normal_axis(const double normal[AXES_3D]);
// The diagonal of the box around the vertices.
double mesh_draft_diagonal(const MeshDraft *draft);
void mesh_draft_free(MeshDraft *draft);

// Sorts the triangles into the leaves of a BVH. The mesh points into the draft, and the pool gets
// the nodes. False if memory ran out.
bool mesh_build_tree(MeshDraft *draft, Pool *pool, Mesh *mesh);
// Multiplies the vertices by a rotation times a scale. False if memory ran out.
bool mesh_transform(Mesh *mesh, const Rotation *matrix, Pool *pool);

// Returns whether the search goes on.
typedef bool TriangleVisitor(void *context, const Triangle *triangle);
// Visits the triangles whose bounds meet a box, or touch it.
void mesh_search(const Mesh *mesh, const double from[AXES_3D], const double to[AXES_3D],
                 TriangleVisitor *visit, void *context);
// What the line through a point along an axis adds to the winding number at a triangle, and where.
// The test is watertight: a line through an edge meets one of its two triangles.
int triangle_crossing(const Mesh *mesh, const Triangle *triangle, Axis along,
                      const double point[AXES_3D], double *at);
enum { NO_SHELL = INT32_MAX };
// The winding number at a point, without one shell's triangles.
int mesh_winding(const Mesh *mesh, const double point[AXES_3D], uint32_t skipped_shell);
