// Writes GDSII records, sound or not, with a database unit of 1 nm.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "core/list.h"

// A record's type, and that of its data.
typedef enum {
    HEADER = 0x0002,
    UNITS = 0x0305,
    ENDLIB = 0x0400,
    BGNSTR = 0x0502,
    STRNAME = 0x0606,
    ENDSTR = 0x0700,
    BOUNDARY = 0x0800,
    PATH = 0x0900,
    SREF = 0x0A00,
    AREF = 0x0B00,
    LAYER = 0x0D02,
    WIDTH = 0x0F03,
    XY = 0x1003,
    ENDEL = 0x1100,
    SNAME = 0x1206,
    COLROW = 0x1302,
    NODE = 0x1500,
    STRANS = 0x1A01,
    MAG = 0x1B05,
    ROTATION = 0x1C05,
    PATHTYPE = 0x2102,
    BOX = 0x2D00,
    BOXTYPE = 0x2E02
} GdsRecord;

static inline void gds_bytes(FILE *file, uint64_t value, size_t count) {
    while (count-- > 0) {
        fputc((int)(value >> 8 * count & 0xFF), file);
    }
}

static inline void gds_head(FILE *file, GdsRecord record, size_t size) {
    gds_bytes(file, (size + 4) << 16 | record, 4);
}

static inline uint64_t gds_real(double value) {
    int exponent = 0;
    frexp(value, &exponent);
    const int power = (int)ceil(exponent / 4.0);
    return (uint64_t)(value < 0) << 63 | (uint64_t)(power + 64) << 56 |
           (uint64_t)ldexp(fabs(value), 56 - 4 * power);
}

static inline void gds_numbers(FILE *file, GdsRecord record, const double *values, size_t count) {
    const size_t size = (record & 0xFF) == 5 ? 8 : (record & 0xFF) == 3 ? 4 : 2;
    gds_head(file, record, size * count);
    for (size_t k = 0; k < count; k++) {
        gds_bytes(file, size == 8 ? gds_real(values[k]) : (uint64_t)(int64_t)values[k], size);
    }
}

#define GDS(file, record, ...)                                                                     \
    gds_numbers(file, record, (const double[]){__VA_ARGS__},                                       \
                COUNT_OF(((const double[]){__VA_ARGS__})))

static inline void gds_mark(FILE *file, GdsRecord record) {
    gds_head(file, record, 0);
}

static inline void gds_text(FILE *file, GdsRecord record, const char *text) {
    const size_t size = (strlen(text) + 1) / 2 * 2;
    gds_head(file, record, size);
    fwrite(text, 1, size, file);
}

static inline FILE *gds_begin(FILE *file) {
    GDS(file, HEADER, 600);
    GDS(file, UNITS, 1e-3, 1e-9);
    return file;
}

static inline void gds_end(FILE *file) {
    gds_mark(file, ENDLIB);
    fclose(file);
}

static inline void gds_begin_cell(FILE *file, const char *name) {
    gds_mark(file, BGNSTR);
    gds_text(file, STRNAME, name);
}

static inline void gds_end_cell(FILE *file) {
    gds_mark(file, ENDSTR);
}

static inline void gds_polygon(FILE *file, int layer, const double *points, size_t count) {
    gds_mark(file, BOUNDARY);
    GDS(file, LAYER, layer);
    gds_numbers(file, XY, points, 2 * count);
    gds_mark(file, ENDEL);
}

static inline void gds_rectangle(FILE *file, int layer, double left, double bottom, double right,
                                 double top) {
    gds_polygon(file, layer,
                (const double[]){left, bottom, right, bottom, right, top, left, top, left, bottom},
                5);
}

// A square array, with its first copy at (start, start).
static inline void gds_array(FILE *file, const char *cell, int count, double start, double pitch) {
    gds_mark(file, AREF);
    gds_text(file, SNAME, cell);
    GDS(file, COLROW, count, count);
    GDS(file, XY, start, start, start + count * pitch, start, start, start + count * pitch);
    gds_mark(file, ENDEL);
}
