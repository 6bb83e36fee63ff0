// What the box of one site holds of solids whose faces may lie in any direction.
#pragma once

#include "geometry/bounds.h"
#include "scenario/mesh.h"

enum { MOST_FACET_LEVELS = 16, MOST_FACET_CORNERS = 24 };

// A flat, convex piece of a surface.
typedef struct {
    MeshVertex corners[MOST_FACET_CORNERS];
    int count;
} Facet;

// Solids add to it. It starts zeroed.
typedef struct {
    double area;            // of the faces
    double normal[AXES_3D]; // the integral of the normal n over them
    double moment[AXES_3D]; // that of the position
    double facing[AXES_3D]; // that of n⁴: how well lines along each axis measure them
    // Where faces lie across each axis. Scan lines are placed between them.
    double levels[AXES_3D][MOST_FACET_LEVELS];
    int level_count[AXES_3D];
    bool sampled; // not all faces are among the levels, so lines are spread evenly too
    // Of a solid alone in the box: the plane through the faces' centroid stands for them, and the
    // solid lies behind it.
    bool is_plane;
} BoxFacets;

// Keeps what lies in the box or on its sides.
void facet_clip(Facet *facet, const Bounds *box);
// `normal` has any length. The facet's corners count from `offset`.
void facets_add(BoxFacets *facets, const Facet *facet, const double normal[AXES_3D],
                const double offset[AXES_3D]);
void facets_add_level(BoxFacets *facets, const Bounds *box, Axis axis, double at);
// Whether the faces are slanted and nearly flat. If so, it finds the points of the box that lie
// farthest behind them and before them.
bool facets_are_flat(const BoxFacets *facets, const Bounds *box, double behind[AXES_3D],
                     double before[AXES_3D]);
// The share of a box that lies behind the plane. The box may be flat.
double facets_fill(const BoxFacets *facets, const Bounds *box);
