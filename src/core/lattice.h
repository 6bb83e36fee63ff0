// The Yee lattice as kernels see it: indices, with no units.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/real.h"

typedef enum { AXIS_X, AXIS_Y, AXIS_COUNT } Axis;

// A cell's three values: Hx, Hy, Ez in TM, and -Ex, -Ey, Hz in TE, which obey the same equations.
// SLOT_X lies half a cell above SLOT_Z, and SLOT_Y half a cell to its right.
typedef enum { SLOT_X, SLOT_Y, SLOT_Z, SLOT_COUNT } Slot;

// Rows start on a multiple of this many cells.
enum { PITCH_MULTIPLE = 32 };

// Past the ends of an axis that is not periodic, every field is zero.
typedef struct {
    int64_t count[AXIS_COUNT];
    int64_t pitch; // cell (i, j) is element j pitch + i of an array
    bool periodic[AXIS_COUNT];
} Lattice;

// The cells with from <= index < to.
typedef struct {
    int64_t from[AXIS_COUNT], to[AXIS_COUNT];
} Box;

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

// The length of an array with one element a cell.
SHARED_INLINE int64_t lattice_length(const Lattice *lattice) {
    return lattice->pitch * lattice->count[AXIS_Y];
}

SHARED_INLINE int64_t box_extent(const Box *box, Axis axis) {
    return box->to[axis] - box->from[axis];
}

SHARED_INLINE int64_t box_area(const Box *box) {
    return box_extent(box, AXIS_X) * box_extent(box, AXIS_Y);
}
