// A patch that is a sphere. Lengths are in cells. Past `edges` nothing changes any more, so a
// sphere that an edge cuts goes on as a cylinder.
#pragma once

#include "geometry/mask.h"

// Where a line enters and leaves a solid.
typedef struct {
    double ends[SIDE_COUNT];
    double facing; // |cos| of the angle between the line and the normal there; 0 if the line misses
} Chord;

MaskCover sphere_cover(const Patch *sphere, const Bounds *edges, const Bounds *box);
Chord sphere_chord(const Patch *sphere, const Bounds *edges, Axis along,
                   const double point[AXES_3D]);
// n² along an axis, for the normal that passes through a point.
double sphere_across(const Patch *sphere, const Bounds *edges, Axis axis,
                     const double point[AXES_3D]);
// How much lines along an axis should count in a volume near a point: those that graze the face
// give it poorly. It is never 0.
double sphere_weight(const Patch *sphere, const Bounds *edges, Axis along,
                     const double point[AXES_3D]);
// The share of a site's box that lies inside, for a radius of several cells.
double sphere_fill(const Patch *sphere, const Bounds *edges, const Bounds *box,
                   const double site[AXES_3D]);
