// A request for a picture: a value for each cell, coarsened in blocks, then rotated into pixels.
#pragma once

#include <stdint.h>

#include "core/fold.h"

// What a cell shows, before `scale`. problem.h defines f, m and g.
typedef enum {
    SHOW_FIELD,    // f of one slot
    SHOW_FLUX,     // f (1 / m - g / 2) of one slot, which is D or B; 0 where m is 0
    SHOW_MATERIAL, // 1 / m - g / 2 of one slot, which is ε or μ; 0 where m is 0
    SHOW_ENERGY,   // f² / m, summed over the slots
    SHOW_AVERAGE,  // what the back end's `average` has gathered
} Show;

// REDUCE_PEAK keeps the value of largest magnitude, and the positive one in a tie.
typedef enum { REDUCE_MEAN, REDUCE_PEAK } Reduce;

// In perspective: what is left out between the eye and a slice, which then shows the field.
typedef enum { CUTAWAY_OFF, CUTAWAY_WAVES, CUTAWAY_ALL, CUTAWAY_COUNT } Cutaway;

// A box of cells within the lattice, copied out with its axes in any order.
typedef struct {
    Show show;
    Slot slot;
    double scale;
    Box box;
    Axis order[AXES_3D]; // from the one whose index runs fastest; z comes last in 2-D
    Fold fold;           // if it has planes, the box is one of the whole lattice
} Excerpt;

// The axis of a volume that runs across (AXIS_X) or up (AXIS_Y) a slice: x and y, x and z, or y and
// z.
SHARED_INLINE Axis slice_axis(Axis normal, Axis in_slice) {
    return in_slice < normal ? in_slice : (Axis)(in_slice + 1);
}

// Blocks of unequal size along one axis of a picture. Cells are counted from the region's first.
typedef struct {
    int64_t count;
    const int32_t *edges;  // count + 1: each block's first cell, and then the region's extent
    const Real *shares;    // each cell's share of its block's width, which weights it in a mean
    const double *centres; // one for each block, rising
} BlockTable;

// In 3-D, the picture is of one slice, and its x and y are those of slice_axis.
//
// Blocks start at region.from; the last ones hold only the cells that are left. A pixel gathers
// from the four nearest block centres, bilinearly, and is NaN outside `clip`.
typedef struct {
    Show show;
    Slot slot;
    double scale;

    Axis normal;   // of the slice; not read in 2-D
    int64_t slice; // its index along the normal

    Box region;    // within the lattice, and not empty
    int64_t block; // cells per side
    Reduce reduce;

    // Pixel (column, row) lies at corner + column across + row down, in lattice indices: the value
    // of cell (i, j) stands at (i, j).
    int width, height;
    double corner[AXES_2D], across[AXES_2D], down[AXES_2D];
    double clip_from[AXES_2D], clip_to[AXES_2D];

    // For cells that are not equal squares; else both counts are 0. They replace `block`, and the
    // pixels and the clip are then placed in the unit of their centres.
    BlockTable tables[AXES_2D];

    Fold fold; // if it has planes, all the indices above are those of the whole lattice
} PictureRequest;

// The cells of a volume that a picture shows, in the order of the picture's own rows.
SHARED_INLINE Excerpt slice_excerpt(const PictureRequest *request) {
    Excerpt excerpt = {
        request->show,
        request->slot,
        request->scale,
        request->region,
        {slice_axis(request->normal, AXIS_X), slice_axis(request->normal, AXIS_Y), request->normal},
        request->fold};
    for (int n = 0; n < AXES_3D; n++) {
        excerpt.box.from[excerpt.order[n]] = n < AXES_2D ? request->region.from[n] : request->slice;
        excerpt.box.to[excerpt.order[n]] = n < AXES_2D ? request->region.to[n] : request->slice + 1;
    }
    return excerpt;
}

SHARED_INLINE bool has_block_tables(const PictureRequest *request) {
    return request->tables[AXIS_X].count > 0;
}

// How far an excerpt's values lie apart along each axis.
SHARED_INLINE CellIndex excerpt_strides(const Excerpt *excerpt) {
    CellIndex strides = {{0}};
    int64_t stride = 1;
    for (int n = 0; n < AXES_3D; n++) {
        strides.at[excerpt->order[n]] = stride;
        stride *= box_extent(&excerpt->box, excerpt->order[n]);
    }
    return strides;
}

// Associative and commutative (a mean's sum, up to rounding), and 0 changes nothing.
SHARED_INLINE Real reduced(Reduce reduce, Real a, Real b) {
    if (reduce == REDUCE_MEAN) {
        return a + b;
    }
    const Real size_a = a < 0 ? -a : a, size_b = b < 0 ? -b : b;
    return size_a > size_b || (size_a == size_b && a > b) ? a : b;
}

SHARED_INLINE int64_t block_count(const PictureRequest *request, Axis axis) {
    return has_block_tables(request)
               ? request->tables[axis].count
               : divide_up(box_extent(&request->region, axis), request->block);
}
