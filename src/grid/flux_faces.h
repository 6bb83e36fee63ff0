// Lines or sheets of the lattice, through which the power is conserved to rounding.
#pragma once

#include "grid/grid.h"
#include "sources/tfsf.h"

// The links of one slot across the surface midway between two layers of nodes. A surface takes one
// face in a plane, and two in a volume.
typedef struct {
    Axis normal;
    Slot slot;                         // Z of tfsf.h
    int64_t index;                     // it lies between this node along the normal and the next
    double from[AXES_3D], to[AXES_3D]; // its edges along the other axes, in nodes
    double weight; // its share in a sum of faces; negative where that counts towards -normal
} Face;

// A closed box between nodes needs two surfaces on each side.
enum { FACE_LIMIT = 2 * 2 * SIDE_COUNT * AXES_3D };

typedef struct {
    Face items[FACE_LIMIT];
    size_t count;
} Faces;

// The slot whose sites lie on the face: G of tfsf.h.
static inline Slot face_slot(const Face *face) {
    return link_partner(face->slot, face->normal);
}

// The sites of a slot that a face needs: one layer of face_slot, or the two of its own beside it.
Box face_box(const Grid *grid, const Face *face, Slot slot);
// The share, from 0 to 1, with which a site of face_slot counts.
double face_cover(const Grid *grid, const Face *face, Site site);
// A site in the middle of a face: in its own slot just before it, or in face_slot.
Site face_middle(const Face *face, Slot slot);
// In cells; a length in a plane.
double face_area(const Grid *grid, const Face *face);

// Whether a side is a PEC or PMC wall.
bool side_is_wall(const Grid *grid, Axis axis, Side side);

// These leave out faces on walls, which pass no power. Positions are in metres.
// The faces that interpolate to the line or rectangle across `direction` that starts at `from`.
void faces_add_side(Faces *faces, const Grid *grid, Direction direction, const double from[AXES_3D],
                    const double to[AXES_3D]);
// All sides of a box, counted outwards.
void faces_add_box(Faces *faces, const Grid *grid, const double low[AXES_3D],
                   const double high[AXES_3D]);
