// Finds the mixture at every site of a slot, at a cost that follows the size of the faces.
#pragma once

#include "media/subpixel.h"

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

// What painting finds out about a shape. The numbers count boxes, or blocks of equal ones.
typedef struct {
    size_t seen;                      // 0 if it shows nowhere, and else 1
    size_t slanted_metal, thin_metal; // with a slanted face of a metal; with two such faces
    size_t cut, sealed; // with a face of a conductor; with edges that thin_walls.h closed
    size_t crowded;     // with more than MOST_PARTS materials
} ShapeFindings;

// Sites that share one mixture. `stack` has no patches, or is the box of the first of them.
typedef struct {
    Box sites;
    Mixture mixture;
    const Stack *stack;
} PaintedBlock;

// A block lies within one band, and bands run in parallel. False if memory ran out.
typedef bool Brush(void *canvas, const PaintedBlock *block);

// Gives every site of the slot to the brush once, and adds to the findings, one a shape. False if
// memory ran out.
bool paint_slot(const Scenery *scenery, Slot slot, Brush *brush, void *canvas,
                ShapeFindings *findings);

// The topmost shape of a stack with patches whose material is among these, or else the topmost.
size_t blamed_shape(const Scenery *scenery, const Stack *stack, const bool *materials);

static inline void findings_count(size_t *number) {
    __atomic_add_fetch(number, 1, __ATOMIC_RELAXED);
}
