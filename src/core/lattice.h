// The Yee lattice as kernels see it: indices, with no units.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/real.h"

// A 2-D lattice has the first AXES_2D axes.
typedef enum { AXIS_X, AXIS_Y, AXIS_Z, AXES_3D, AXES_2D = AXIS_Z } Axis;

// The field components of a Yee cell. A 2-D lattice has the first three: Hx, Hy, Ez in TM, and
// -Ex, -Ey, Hz in TE, which obey the same equations. There SLOT_HX lies half a cell above SLOT_EZ,
// and SLOT_HY half a cell to its right.
typedef enum {
    SLOT_HX,
    SLOT_HY,
    SLOT_EZ,
    SLOT_EX,
    SLOT_EY,
    SLOT_HZ,
    SLOTS_3D,
    SLOTS_2D = SLOT_EX
} Slot;

// The two halves of a step, in their order. In TE the names of E and H are exchanged.
typedef enum { PHASE_H, PHASE_E, PHASE_COUNT } Phase;

// Rows start on a multiple of this many cells.
enum { PITCH_MULTIPLE = 32, PITCH_MULTIPLE_3D = 8 };

// Past the ends of an axis that is not periodic, every field is zero.
typedef struct {
    int64_t count[AXES_3D]; // 0 along z in 2-D
    int64_t pitch;          // cell (i, j, k) is element (k count[AXIS_Y] + j) pitch + i
    bool periodic[AXES_3D];
} Lattice;

typedef struct {
    int64_t at[AXES_3D];
} CellIndex;

// The cells with from <= index < to. In 2-D, the range along z is not read.
typedef struct {
    int64_t from[AXES_3D], to[AXES_3D];
} Box;

SHARED_INLINE Phase slot_phase(Slot slot) {
    return slot >= SLOT_EZ && slot < SLOT_HZ ? PHASE_E : PHASE_H;
}

// Along which its component points.
SHARED_INLINE Axis slot_axis(Slot slot) {
    return (Axis)(slot % SLOTS_2D);
}

// The component of H or E along an axis.
SHARED_INLINE Slot slot_of(Phase phase, Axis axis) {
    const bool dual = (phase == PHASE_E) != (axis == AXIS_Z);
    return (Slot)((int)axis + (dual ? SLOTS_2D : 0));
}

// x, y, z, x, ...
SHARED_INLINE Axis next_axis(Axis axis) {
    return axis == AXIS_Z ? AXIS_X : (Axis)(axis + 1);
}

// The axis that is neither of two different ones.
SHARED_INLINE Axis third_axis(Axis a, Axis b) {
    return (Axis)(AXIS_X + AXIS_Y + AXIS_Z - a - b);
}

SHARED_INLINE bool lattice_is_3d(const Lattice *lattice) {
    return lattice->count[AXIS_Z] > 0;
}

// These two are the ends of loops over a lattice's own axes and slots.
SHARED_INLINE Axis lattice_axes(const Lattice *lattice) {
    return lattice_is_3d(lattice) ? AXES_3D : AXES_2D;
}

SHARED_INLINE Slot lattice_slots(const Lattice *lattice) {
    return lattice_is_3d(lattice) ? SLOTS_3D : SLOTS_2D;
}

SHARED_INLINE int64_t index_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

SHARED_INLINE int64_t index_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// For count >= 0.
SHARED_INLINE int64_t divide_up(int64_t count, int64_t divisor) {
    return (count + divisor - 1) / divisor;
}

SHARED_INLINE int64_t round_up(int64_t count, int64_t multiple) {
    return divide_up(count, multiple) * multiple;
}

// With the pitch that its rows need.
SHARED_INLINE Lattice lattice_padded(Lattice lattice) {
    lattice.pitch = round_up(lattice.count[AXIS_X],
                             lattice_is_3d(&lattice) ? PITCH_MULTIPLE_3D : PITCH_MULTIPLE);
    return lattice;
}

// The index within the lattice that `index` stands for, or -1 past an end that is not periodic.
SHARED_INLINE int64_t lattice_wrap(const Lattice *lattice, Axis axis, int64_t index) {
    const int64_t count = lattice->count[axis];
    if (index >= 0 && index < count) {
        return index;
    }
    if (!lattice->periodic[axis]) {
        return -1;
    }
    const int64_t rest = (int32_t)index % (int32_t)count; // a GPU divides 64 bits slowly
    return rest < 0 ? rest + count : rest;
}

// Along z; 1 in 2-D.
SHARED_INLINE int64_t lattice_planes(const Lattice *lattice) {
    return index_max(lattice->count[AXIS_Z], 1);
}

SHARED_INLINE int64_t lattice_rows(const Lattice *lattice) {
    return lattice->count[AXIS_Y] * lattice_planes(lattice);
}

// The length of an array with one element a cell.
SHARED_INLINE int64_t lattice_length(const Lattice *lattice) {
    return lattice->pitch * lattice_rows(lattice);
}

// k is 0 in 2-D.
SHARED_INLINE int64_t lattice_element(const Lattice *lattice, int64_t i, int64_t j, int64_t k) {
    return (k * lattice->count[AXIS_Y] + j) * lattice->pitch + i;
}

// The elements from one cell to the next along an axis.
SHARED_INLINE int64_t lattice_stride(const Lattice *lattice, Axis axis) {
    return lattice_element(lattice, axis == AXIS_X, axis == AXIS_Y, axis == AXIS_Z);
}

SHARED_INLINE int64_t box_extent(const Box *box, Axis axis) {
    return box->to[axis] - box->from[axis];
}

SHARED_INLINE int64_t box_area(const Box *box) {
    return box_extent(box, AXIS_X) * box_extent(box, AXIS_Y);
}

// The same box, with the range along z that makes loops over three axes right in 2-D too.
SHARED_INLINE Box box_solid(const Lattice *lattice, Box box) {
    if (!lattice_is_3d(lattice)) {
        box.from[AXIS_Z] = 0;
        box.to[AXIS_Z] = 1;
    }
    return box;
}

SHARED_INLINE int64_t box_cell_count(const Lattice *lattice, const Box *box) {
    return box_area(box) * (lattice_is_3d(lattice) ? box_extent(box, AXIS_Z) : 1);
}

// All its cells, as a solid box.
SHARED_INLINE Box lattice_box(const Lattice *lattice) {
    const Box box = {{0, 0, 0},
                     {lattice->count[AXIS_X], lattice->count[AXIS_Y], lattice_planes(lattice)}};
    return box;
}

// These take solid boxes. The overlap of two that are apart has no cells.
SHARED_INLINE Box box_overlap(const Box *a, const Box *b) {
    Box both;
    for (int axis = 0; axis < AXES_3D; axis++) {
        both.from[axis] = index_max(a->from[axis], b->from[axis]);
        both.to[axis] = index_max(index_min(a->to[axis], b->to[axis]), both.from[axis]);
    }
    return both;
}

SHARED_INLINE bool box_is_empty(const Box *box) {
    return box_area(box) * box_extent(box, AXIS_Z) == 0;
}

SHARED_INLINE bool box_holds(const Box *box, const int64_t cell[AXES_3D]) {
    bool holds = true;
    for (int axis = 0; axis < AXES_3D; axis++) {
        holds &= cell[axis] >= box->from[axis] && cell[axis] < box->to[axis];
    }
    return holds;
}

// `sign` is 1 to move it by the offset, and -1 to count it from there.
SHARED_INLINE Box box_moved(Box box, int sign, const int64_t offset[AXES_3D]) {
    for (int axis = 0; axis < AXES_3D; axis++) {
        box.from[axis] += sign * offset[axis];
        box.to[axis] += sign * offset[axis];
    }
    return box;
}
