// Lines of the lattice, through which the power is conserved to rounding.
#pragma once

#include "core/grid.h"
#include "model/link.h"

// The line midway between two columns, or two rows, of slot Z's sites.
typedef struct {
    Axis normal;
    int64_t index;   // it lies between this index along the normal and the next
    double from, to; // its ends, as fractional indices of slot Z along the other axis
    double weight;   // its share in a sum of faces; negative where that counts towards -normal
} Face;

// A closed box between faces needs two on each side.
enum { FACE_LIMIT = 4 * PLANE_AXES };

typedef struct {
    Face items[FACE_LIMIT];
    size_t count;
} Faces;

// The slot whose sites lie on the face, and whose component points along it.
static inline Slot face_slot(const Face *face) {
    return link_slot(face->normal);
}

// The sites of a slot that a face needs: one line of face_slot, or the two of slot Z beside it.
Box face_box(const Face *face, Slot slot);
// How much of the cell with this index along the face the face covers, from 0 to 1.
double face_cover(const Face *face, int64_t index);

// Whether a side is a PEC or PMC wall.
bool side_is_wall(const Grid *grid, Axis axis, Side side);

// These leave out faces on walls, which pass no power. Positions are in metres.
// One or two faces that interpolate to a line across `direction`.
void faces_add_line(Faces *faces, const Grid *grid, Direction direction,
                    const double from[PLANE_AXES], const double to[PLANE_AXES]);
// The four lines of a rectangle, counted outwards.
void faces_add_rectangle(Faces *faces, const Grid *grid, const double low[PLANE_AXES],
                         const double high[PLANE_AXES]);
