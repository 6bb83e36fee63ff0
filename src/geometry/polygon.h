// Polygons in the x-y plane, of one closed loop or several. A point is inside where the winding
// number is not zero.
#pragma once

#include "geometry/bounds.h"
#include "geometry/crossings.h"

typedef struct {
    double at[AXES_2D];
    bool face; // whether the edge to the next vertex is a surface: a cut or a ring's slit is not
    uint32_t back; // of the vertex that ends a loop: how many places before it the loop begins
} Vertex;

typedef LIST(Vertex) Vertices;

// A range of a list, which copies of the polygon share.
typedef struct {
    const Vertices *store;
    size_t first, count;
} Polygon;

// Removes what lies past `at` on one side. Whatever the line cuts through is then continued
// straight on to `reach`, which equals `at` for a plain cut.
typedef struct {
    Axis axis;
    Side side;
    double at, reach;
} ClipLine;

// Vertex k = count is the first again.
static inline const Vertex *polygon_vertex(Polygon polygon, size_t k) {
    return &polygon.store->items[polygon.first + (k < polygon.count ? k : 0)];
}

// The other end of the edge that leaves vertex k. The last loop needs no `back` if it is the only
// one.
static inline size_t polygon_next_index(Polygon polygon, size_t k) {
    const size_t back = polygon.store->items[polygon.first + k].back;
    return back > 0 ? k - back : k + 1 < polygon.count ? k + 1 : 0;
}

static inline const Vertex *polygon_next(Polygon polygon, size_t k) {
    return &polygon.store->items[polygon.first + polygon_next_index(polygon, k)];
}

// The loop that begins at vertex k.
Polygon polygon_loop(Polygon polygon, size_t k);
// Sets the bounds along x and y to those of the polygon, moved by `offset`.
void polygon_bounds(Polygon polygon, const double offset[AXES_2D], Bounds *bounds);
// Loops that wind in opposite directions cancel.
double polygon_area(Polygon polygon);
bool polygon_contains(Polygon polygon, double x, double y);
// Adds the crossings of the line along x or y whose other coordinate is `line`, each moved along it
// by `shift`.
void polygon_scan(Polygon polygon, Axis along, double line, double shift, Crossings *crossings);
// The Sutherland-Hodgman algorithm. It appends the new vertices to `store`. False if memory ran
// out.
bool polygon_clip(Polygon *polygon, ClipLine line, Vertices *store);
// Moves the faces outwards, with mitred corners. It is meant for drawing: faces that pass each
// other are not removed.
bool polygon_offset(Polygon *polygon, double distance, Vertices *store);
// Leaves out the loops whose bounds miss a box, in the same way.
bool polygon_keep_loops(Polygon *polygon, const Bounds *box, Vertices *store);
