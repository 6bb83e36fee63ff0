// The type and shape of a dense array, and its division into slabs that are small enough to hold.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/lattice.h"
#include "core/real.h"

typedef enum {
    ELEMENT_UINT16,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_COMPLEX, // a Phasor
    ELEMENT_TEXT,    // a `const char *`
    ELEMENT_REAL = sizeof(Real) == sizeof(float) ? ELEMENT_FLOAT : ELEMENT_DOUBLE
} Element;

enum { MOST_RANK = 4, SLAB_BYTES = 2 << 20 };

typedef struct {
    Element element;
    int rank;
    size_t extents[MOST_RANK]; // the last changes fastest
} ArrayLayout;

// A box of an array's indices, whose elements follow each other: `count` of them from `offset` on.
typedef struct {
    size_t first[MOST_RANK], extents[MOST_RANK];
    size_t offset, count;
} ArraySlab;

size_t element_bytes(Element element);
size_t array_count(const ArrayLayout *layout);
// Moves a slab, which starts zeroed, on to the array's next. None is larger than the first, or than
// SLAB_BYTES. False after the last.
bool array_next_slab(const ArrayLayout *layout, ArraySlab *slab);

// The cells of a box as [z][y][x], and those of them that a slab of that array holds.
ArrayLayout array_layout_of_box(Element element, const Box *box);
Box array_slab_box(const ArraySlab *slab, const Box *whole);
