// Finds the mixture at every site of a slot, at a cost that follows the size of the faces.
#pragma once

#include <stdatomic.h>

#include "grid/part.h"
#include "media/subpixel.h"

// Threads paint bands of this many rows along y and z.
enum { BAND_WIDTH = 64 };

// The bands cover all the stepped cells, whichever of them a part stores.
size_t band_count(const Grid *grid);
Box band_cells(const Grid *grid, size_t band);

// What painting finds out about a shape. The numbers count boxes, or blocks of equal ones. A part
// counts those that start in the cells that it owns.
typedef struct {
    atomic_bool seen;                        // whether it shows anywhere
    atomic_size_t slanted_metal, thin_metal; // with a slanted face of a metal; with two such faces
    atomic_size_t split_metal;               // corners at which such a face has split flux
    // Single cells with a slanted face that corner.h takes, and that are left to subpixel.h.
    atomic_size_t coupled, diagonal;
    atomic_size_t stairs;      // those of the second kind that a plasmonic face divides
    atomic_size_t cut, sealed; // with a face of a conductor; with edges of thin_walls.h
    atomic_bool rounded;       // whether it is an image whose pixels draw the face of a conductor
    atomic_size_t crowded;     // with more than MOST_MIXED_MATERIALS
} ShapeFindings;

void findings_add(ShapeFindings *sum, const ShapeFindings *other);

// The shape that a metal's face counts for: the topmost metal among a region's solids, or else the
// topmost.
size_t metal_shape(const Scenario *scenario, double frequency, const Region *region);

// Sites that share one mixture, of which the part stores some. `region` has no solids, or is the
// box of the first of them.
typedef struct {
    Slot slot;
    Box sites;
    Mixture mixture;
    const Region *region;
    size_t band;
} PaintedBlock;

typedef struct {
    const Geometry *geometry;
    const Part *part;
    double frequency; // Hz: the main one
    // Takes each block. A block lies within one band, and bands run in parallel. False if memory
    // ran out.
    bool (*store)(void *context, const PaintedBlock *block);
    void *context;
    ShapeFindings *findings; // one a shape, which painting adds to
} PaintJob;

// Stores every site of the slot once. False if memory ran out.
bool paint_slot(const PaintJob *job, Slot slot);
