// Bloch sides: u(r + period) = exp(i phase) u(r), for a complex field u that goes as exp(-iωt).
//
// The real and the imaginary part of u are two copies of the period, each with ghost cells on both
// sides. All copies lie in one periodic lattice, and are stepped as ordinary cells. What is wrong
// past the ghosts moves in by a cell a step. So every few steps the ghosts are refreshed: each
// takes the state of the cell that it stands for, turned by the phase.
//
// Copy 2 w is the real part for wave vector w, and copy 2 w + 1 its imaginary part. Copy 0 starts
// at index 0, so that it has the indices of the lattice without Bloch sides.
#pragma once

#include <stddef.h>

#include "core/lattice.h"

typedef struct {
    double phase[AXES_3D]; // radians a period
} BlochPhase;

// All zero without Bloch sides.
typedef struct {
    int64_t period[AXES_3D]; // cells; 0 along an axis that has none
    int64_t ghosts;          // on each side of each copy
    Axis axis;               // along which the copies follow each other
    // The ghosts are refreshed after every step that this divides. Turning and stepping round
    // otherwise than stepping and turning, so it is the same on every back end.
    int interval;
    const BlochPhase *waves;
    size_t wave_count;
} BlochCopies;

// What an index of the lattice stands for.
typedef struct {
    int64_t copy;    // 0 along the other axes
    int64_t index;   // within the period
    int64_t periods; // by how many the ghost lies past it; 0 within the period
} BlochIndex;

// From one copy to the next.
SHARED_INLINE int64_t bloch_stride(const BlochCopies *bloch, Axis axis) {
    return bloch->period[axis] + 2 * bloch->ghosts;
}

// The indices along a Bloch axis.
SHARED_INLINE int64_t bloch_count(const BlochCopies *bloch, Axis axis) {
    return bloch_stride(bloch, axis) * (axis == bloch->axis ? 2 * (int64_t)bloch->wave_count : 1);
}

// For an index within the lattice.
SHARED_INLINE BlochIndex bloch_index(const BlochCopies *bloch, Axis axis, int64_t index) {
    const int64_t period = bloch->period[axis];
    BlochIndex found = {0, index, 0};
    if (period > 0) {
        const int64_t shifted = (index + bloch->ghosts) % bloch_count(bloch, axis);
        const int64_t place = shifted % bloch_stride(bloch, axis) - bloch->ghosts;
        found.copy = shifted / bloch_stride(bloch, axis);
        found.index = (place % period + period) % period;
        found.periods = (place - found.index) / period;
    }
    return found;
}

// The lattice's index for a copy's own, which may lie among its ghosts.
SHARED_INLINE int64_t bloch_place(const BlochCopies *bloch, Axis axis, int64_t copy,
                                  int64_t index) {
    if (bloch->period[axis] == 0) {
        return index;
    }
    const int64_t start = axis == bloch->axis ? copy * bloch_stride(bloch, axis) : 0;
    return (start + index + bloch_count(bloch, axis)) % bloch_count(bloch, axis);
}

SHARED_INLINE double bloch_turn(const BlochPhase *wave, const int64_t periods[AXES_3D]) {
    return wave->phase[AXIS_X] * (double)periods[AXIS_X] +
           wave->phase[AXIS_Y] * (double)periods[AXIS_Y] +
           wave->phase[AXIS_Z] * (double)periods[AXIS_Z];
}

// The lattice of all copies, from that of one period.
SHARED_INLINE Lattice bloch_lattice(const BlochCopies *bloch, Lattice lattice) {
    for (int axis = 0; axis < AXES_3D; axis++) {
        if (bloch->period[axis] > 0) {
            lattice.count[axis] = bloch_count(bloch, (Axis)axis);
        }
    }
    return lattice_padded(lattice);
}

// A box that spans the period then spans all copies.
SHARED_INLINE Box bloch_box(const BlochCopies *bloch, Box box) {
    for (int axis = 0; axis < AXES_3D; axis++) {
        if (bloch->period[axis] > 0) {
            box.to[axis] = bloch_count(bloch, (Axis)axis);
        }
    }
    return box;
}
