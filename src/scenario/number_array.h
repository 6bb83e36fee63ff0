// An array of numbers in two or three dimensions, as a .npy or an HDF5 file holds it.
#pragma once

#include <stdint.h>

#include "core/lattice.h"
#include "core/pool.h"
#include "scenario/mistakes.h"

typedef enum { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_REAL } NumberKind;

typedef struct {
    const char *bytes;
    NumberKind kind;
    size_t width; // bytes of one number
    bool big_endian, fortran_order;
    int64_t count[AXES_3D]; // along x, y and z; 1 along z for two dimensions
} NumberArray;

// Takes an array's lengths, unless they are not 2 or 3, or hold nothing or too much.
bool number_array_shape(NumberArray *array, const uint64_t *lengths, int rank,
                        Complaint *complaint);
// Number k, in the file's order.
double number_array_at(const NumberArray *array, int64_t k);

static inline int64_t number_array_size(const NumberArray *array) {
    return array->count[AXIS_X] * array->count[AXIS_Y] * array->count[AXIS_Z];
}

bool is_npy(const char *bytes, size_t size);
// The array points into the bytes.
bool npy_parse(const char *bytes, size_t size, NumberArray *array, Complaint *complaint);
// The pool gets the array's bytes. With no dataset's name it takes `data`, as gprMax writes it.
bool hdf5_load_numbers(const char *path, const char *dataset, Pool *pool, NumberArray *array,
                       Complaint *complaint);
