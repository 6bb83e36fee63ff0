// A GDSII stream file in memory: its cells, with their polygons, paths and references. Lengths are
// in database units, and angles in degrees.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "core/pool.h"
#include "scenario/mistakes.h"

typedef struct {
    int32_t x, y;
} GdsPoint;

typedef struct {
    uint16_t number, datatype;
} GdsLayer;

// The values of PATHTYPE.
typedef enum { PATH_FLUSH = 0, PATH_ROUND = 1, PATH_SQUARE = 2, PATH_EXTENDED = 4 } GdsPathEnds;

typedef struct {
    GdsPathEnds ends;
    int32_t width;        // a negative one is not magnified
    int32_t extension[2]; // of PATH_EXTENDED: past the first point and the last
} GdsPath;

// The cell is reflected in the x axis, magnified, turned, and moved to the first point. An array
// has two more points, which lie as far from it as all its columns and all its rows reach.
typedef struct {
    double magnification, angle;
    uint32_t name; // its place in the library's `names`
    uint32_t cell; // or GDS_NO_CELL, if the file does not define it
    uint16_t columns, rows;
    bool reflected, absolute_magnification, absolute_angle;
} GdsReference;

#define GDS_NO_CELL UINT32_MAX

typedef enum { GDS_POLYGON, GDS_PATH, GDS_REFERENCE } GdsKind;

typedef struct {
    GdsKind kind;
    GdsLayer layer;
    uint32_t first, count; // in the library's points
    GdsPath path;
    GdsReference reference;
} GdsElement;

typedef struct {
    const char *name;
    uint32_t first, count; // in the library's elements
    bool is_top;           // no other cell refers to it
} GdsCell;

typedef struct {
    double unit;          // m
    const GdsCell *cells; // sorted by name
    size_t cell_count;
    const GdsElement *elements;
    const GdsPoint *points;
    const char *names;
} GdsLibrary;

// The pool owns the library's arrays.
bool gds_read(FILE *file, Pool *pool, GdsLibrary *library, Complaint *complaint);
// GDS_NO_CELL if there is none.
uint32_t gds_find_cell(const GdsLibrary *library, const char *name);

static inline const GdsElement *gds_element(const GdsLibrary *library, uint32_t cell, size_t k) {
    return &library->elements[library->cells[cell].first + k];
}
