// An outline that is extruded along z. The calls are those of SolidKind, for kinds that build on
// it.
#pragma once

#include "geometry/solid.h"

bool extrusion_create(Solid *solid, const Shape *shape, SolidContext *context);
// It merges with its periodic images only along z.
bool extrusion_extend(Solid *solid, SolidContext *context, bool endless[AXES_3D]);
Cover extrusion_clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]);
bool extrusion_contains(const Solid *solid, const double point[AXES_3D]);
void extrusion_scan(const Solid *solid, Axis along, const double point[AXES_3D],
                    Crossings *crossings);
void extrusion_cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                    Crossings *crossings);
// Across z it is the shape itself, and across x or y a row of rectangles.
bool extrusion_section(const Solid *solid, const Shape *shape, Axis normal, double position,
                       FlatShapes *cuts);
bool extrusion_vertex(const Solid *solid, size_t k, Axis axis, double *at);
