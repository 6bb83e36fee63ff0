// The arrays that the library hands out.
#pragma once

#include "fdtd.h"
#include "scenario/scenario.h"

enum { ARRAY_MAX_RANK = 1 + AXES_3D };

struct FdtdArray {
    size_t rank, count;
    Numbers coordinates[ARRAY_MAX_RANK];
    double *values, *imaginary;
    const char *unit, *dimensions[ARRAY_MAX_RANK]; // constants, or copies in the pool
    Pool pool;
};

extern const char *const AXIS_DIMENSIONS[AXES_3D];

// Copies the coordinates along each dimension, and makes room for the values. NULL if memory ran
// out.
FdtdArray *array_create(const Numbers coordinates[], size_t rank, bool is_complex);

// Names the last dimensions after the axes of space, with x last.
void array_name_axes(FdtdArray *array, size_t axes);
