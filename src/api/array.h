// The arrays that the library hands out.
#pragma once

#include "fdtd.h"
#include "scenario/scenario.h"

enum { ARRAY_MAX_RANK = 1 + AXES_3D };

struct FdtdArray {
    size_t rank, count;
    Numbers coordinates[ARRAY_MAX_RANK];
    double *values, *imaginary;
    Pool pool;
};

// Copies the coordinates along each dimension, and makes room for the values. NULL if memory ran
// out.
FdtdArray *array_create(const Numbers coordinates[], size_t rank, bool is_complex);
