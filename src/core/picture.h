// A request for a picture: a value for each cell, coarsened in blocks, then rotated into pixels.
#pragma once

#include <stdint.h>

#include "core/lattice.h"

// What a cell shows, before `scale`.
typedef enum {
    SHOW_FIELD,        // gain F of one slot
    SHOW_FLUX,         // F (1 + keep) / 2 of one slot, which is D or B; 0 where gain is 0
    SHOW_INVERSE_GAIN, // (1 + keep) / (2 gain) of one slot, which is ε or μ; 0 where gain is 0
    SHOW_ENERGY,       // gain F², summed over the slots
    SHOW_AVERAGE,      // what the back end's `average` has gathered
} Show;

// REDUCE_PEAK keeps the value of largest magnitude, and the positive one in a tie.
typedef enum { REDUCE_MEAN, REDUCE_PEAK } Reduce;

// Blocks start at region.from; the last ones hold only the cells that are left. A pixel gathers
// from the four nearest block centres, bilinearly, and is NaN outside `clip`.
typedef struct {
    Show show;
    Slot slot;
    double scale;

    Box region;    // within the lattice, and not empty
    int64_t block; // cells per side
    Reduce reduce;

    // Pixel (column, row) lies at corner + column across + row down, in lattice indices: the value
    // of cell (i, j) stands at (i, j).
    int width, height;
    double corner[AXIS_COUNT], across[AXIS_COUNT], down[AXIS_COUNT];
    double clip_from[AXIS_COUNT], clip_to[AXIS_COUNT];
} PictureRequest;
