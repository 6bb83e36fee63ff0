// Two ways to lay 3-D data on 2-D grids of threads. Both hold for any count below 2^63.
#pragma once

#include "core/lattice.h"

__extension__ typedef unsigned __int128 Wide;

// Divides by a multiply and a shift. With l = ceil(log2 d) and m = ceil(2^(63 + l) / d), the error
// m d - 2^(63 + l) is below 2^l, so n m >> (63 + l) is n / d for all n < 2^63 (Granlund and
// Montgomery, 1994). A floating-point reciprocal would go wrong on large grids.
typedef struct {
    uint64_t multiplier;
    int64_t divisor;
    int shift; // l
} Divisor;

// For divisor >= 1.
static inline Divisor divisor_of(int64_t divisor) {
    Divisor result = {0, divisor, 0};
    while (((uint64_t)1 << result.shift) < (uint64_t)divisor) {
        result.shift++;
    }
    result.multiplier = (uint64_t)((((Wide)1 << (63 + result.shift)) - 1) / (uint64_t)divisor + 1);
    return result;
}

SHARED_INLINE int64_t quotient(int64_t dividend, const Divisor *divisor) {
    const uint64_t high = (uint64_t)((Wide)((uint64_t)dividend << 1) * divisor->multiplier >> 64);
    return (int64_t)(high >> divisor->shift);
}

// For pointwise work: a flat index runs along x, then y, then z.
typedef struct {
    Divisor width, height;
    int64_t count;
} LinearMap;

static inline LinearMap linear_map_create(int64_t width, int64_t height, int64_t depth) {
    const LinearMap map = {divisor_of(index_max(width, 1)), divisor_of(index_max(height, 1)),
                           width * height * depth};
    return map;
}

// Of a solid box, counted from its corner.
static inline LinearMap linear_map_of(Box box) {
    return linear_map_create(box_extent(&box, AXIS_X), box_extent(&box, AXIS_Y),
                             box_extent(&box, AXIS_Z));
}

SHARED_INLINE CellIndex linear_map_split(const LinearMap *map, int64_t index) {
    const int64_t row = quotient(index, &map->width), plane = quotient(row, &map->height);
    const CellIndex place = {
        {index - row * map->width.divisor, row - plane * map->height.divisor, plane}};
    return place;
}

// A launch grid has at most this many rows, and 2^31 - 1 columns.
enum { MOST_BLOCK_ROWS = 65535 };

// For work on whole planes: each slice is a sheet of blocks, and the sheets lie side by side along
// the launch grid's rows, as few to a row as its height allows.
typedef struct {
    LinearMap blocks;      // across a sheet, up it, and the slices
    int64_t columns, rows; // of the launch grid
} SliceMap;

static inline SliceMap slice_map_create(int64_t across, int64_t up, int64_t slices) {
    const int64_t side_by_side = index_max(divide_up(slices, MOST_BLOCK_ROWS), 1);
    const SliceMap map = {linear_map_create(across, up, slices), side_by_side * across * up,
                          divide_up(slices, side_by_side)};
    return map;
}

// The number of a block of the launch grid. Those from blocks.count on have no work.
SHARED_INLINE int64_t slice_map_block(const SliceMap *map, int64_t column, int64_t row) {
    return row * map->columns + column;
}
