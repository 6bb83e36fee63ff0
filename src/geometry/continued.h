// For solids that go straight on past the domain's edges, since a point there counts as if it lay
// on the edge. Their own coordinates count from the solid's offset.
#pragma once

#include "geometry/solid.h"

void continued_point(const Bounds *edges, const Solid *solid, const double point[AXES_3D],
                     double own[AXES_3D]);
// It is flat along an axis on which it lies past an edge.
Bounds continued_box(const Bounds *edges, const Solid *solid, const Bounds *box);
bool continued_is_within(const Bounds *edges, const Bounds *box);
// Turns the crossings of a scan line, from `first` on, from the solid's coordinates into the
// domain's.
void continued_scan(const Bounds *edges, const Solid *solid, Axis along,
                    const double point[AXES_3D], Crossings *crossings, size_t first);

// As SolidKind's `cast`, in the solid's coordinates.
typedef void OwnCast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                     Crossings *crossings);
void continued_cast(const Bounds *edges, const Solid *solid, OwnCast *cast,
                    const double from[AXES_3D], const double to[AXES_3D], Crossings *crossings);

// These are as in SolidKind. Such a solid is neither widened nor merged with its periodic images.
bool continued_extend(Solid *solid, SolidContext *context, bool endless[AXES_3D]);
void continued_widen(Shape *shape, const double cell[AXES_3D]);

// Sets the bounds to the solid's own, and moves it to the shape's centre.
void continued_place(Solid *solid, const Shape *shape, Bounds own);
// Shrinks the bounds to their part in a box.
void continued_keep(Solid *solid, const Bounds *box);
