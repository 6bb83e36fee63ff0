// Finds the mixture at every site of a slot, at a cost that follows the size of the faces.
#pragma once

#include "model/coverage.h"

// Threads paint bands of this many rows and planes.
enum { BAND_WIDTH = 64 };

// The band that holds row j of plane k.
static inline size_t band_of(const Lattice *lattice, int64_t j, int64_t k) {
    return (size_t)(k / BAND_WIDTH * divide_up(lattice->count[AXIS_Y], BAND_WIDTH) +
                    j / BAND_WIDTH);
}

static inline size_t band_count(const Lattice *lattice) {
    return band_of(lattice, lattice->count[AXIS_Y] - 1, lattice_planes(lattice) - 1) + 1;
}

// Takes sites that share one mixture. They lie within one band, and bands run in parallel. False
// if memory ran out.
typedef bool Brush(void *canvas, const Box *sites, const Mixture *mixture);

// Gives every site of the slot to the brush once, and marks the shapes that are seen anywhere.
// False if memory ran out.
bool paint_slot(const Scenery *scenery, Slot slot, Brush *brush, void *canvas, bool *shape_seen);
