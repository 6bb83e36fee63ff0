// Surfaces for the Poynting flux. Each lies midway between two layers of nodes, where the grid
// conserves the power to rounding. In 2-D they are lines.
#pragma once

#include "grid/tangential.h"
#include "scenario/scenario.h"

// One tangential component of E with its H. A surface has one such face in 2-D, and two in 3-D.
typedef struct {
    Axis normal;
    Slot e_slot;
    int64_t index;                     // it lies between this node along the normal and the next
    double from[AXES_3D], to[AXES_3D]; // its edges along the other axes, in nodes
    double weight; // its share in a sum of faces; negative where that counts towards -normal
} FluxFace;

// Each side of a box is interpolated between two surfaces.
enum { MOST_FLUX_FACES = 2 * 2 * SIDE_COUNT * AXES_3D };

typedef struct {
    FluxFace items[MOST_FLUX_FACES];
    size_t count;
} FluxFaces;

static inline Slot face_h_slot(const FluxFace *face) {
    return tangential_h_slot(face->e_slot, face->normal);
}

// The sites of a slot that a face needs: the layer of H on it, or the two layers of E beside it.
Box face_box(const Grid *grid, const FluxFace *face, Slot slot);
// The length of the face, over L, that the sites of H with this index stand for; 1 along an axis
// that the face does not run along. A site's area is the product over the axes.
double face_site_width(const Grid *grid, const FluxFace *face, Axis axis, int64_t node);
// The site of H in the middle of a face, or that of E just before it.
Site face_middle(const FluxFace *face, Slot slot);
// In m², or in m in 2-D.
double face_area(const Grid *grid, const FluxFace *face);

// These leave out faces on walls, which pass no power. Positions are in metres.
// The faces that interpolate to the line or rectangle across `direction` that starts at `from`.
void faces_add_side(FluxFaces *faces, const Grid *grid, Direction direction,
                    const double from[AXES_3D], const double to[AXES_3D]);
// All sides of a box, counted outwards.
void faces_add_box(FluxFaces *faces, const Grid *grid, const double low[AXES_3D],
                   const double high[AXES_3D]);
