// What the box of one site holds of solids whose faces may lie in any direction.
#pragma once

#include "geometry/bounds.h"

enum { MOST_FACET_LEVELS = 16 };

// Solids add to it. It starts zeroed, with a `fill` of -1.
typedef struct {
    double area;            // of the faces
    double normal[AXES_3D]; // the integral of the outward normal n over them
    double facing[AXES_3D]; // that of n⁴: how well lines along each axis measure them
    double fill;            // the share inside, where a single solid knows it
    // Where faces lie across each axis. Scan lines are placed between them.
    double levels[AXES_3D][MOST_FACET_LEVELS];
    int level_count[AXES_3D];
    bool sampled; // not all faces are among the levels, so lines are spread evenly too
} BoxFacets;

// `normal` has any length but 0.
void facets_add_face(BoxFacets *facets, const double normal[AXES_3D], double area);
void facets_add_level(BoxFacets *facets, const Bounds *box, Axis axis, double at);
// The share of a box in which normal · (x - point) < 0.
double box_share_below_plane(const Bounds *box, const double normal[AXES_3D],
                             const double point[AXES_3D]);
