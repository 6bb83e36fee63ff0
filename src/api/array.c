#include "api/array.h"

const char *const AXIS_DIMENSIONS[AXES_3D] = {"x_m", "y_m", "z_m"};

FdtdArray *array_create(const Numbers coordinates[], size_t rank, bool is_complex) {
    FdtdArray *array = malloc(sizeof *array);
    if (!array) {
        return NULL;
    }
    *array = (FdtdArray){.rank = rank, .count = 1, .unit = ""};
    Pool *pool = &array->pool;
    for (size_t d = 0; d < rank; d++) {
        const size_t length = coordinates[d].count;
        array->coordinates[d] =
            (Numbers){pool_copy(pool, coordinates[d].values, length, sizeof(double)), length};
        array->dimensions[d] = "";
        array->count *= length;
    }
    array->values = pool_allocate(pool, array->count, sizeof(double));
    array->imaginary = is_complex ? pool_allocate(pool, array->count, sizeof(double)) : NULL;
    if (pool->failed) {
        fdtd_array_free(array);
        return NULL;
    }
    return array;
}

void array_name_axes(FdtdArray *array, size_t axes) {
    for (size_t axis = 0; axis < axes && axis < AXES_3D; axis++) {
        array->dimensions[array->rank - 1 - axis] = AXIS_DIMENSIONS[axis];
    }
}

void fdtd_array_free(FdtdArray *array) {
    if (array) {
        pool_free(&array->pool);
        free(array);
    }
}

size_t fdtd_array_rank(const FdtdArray *array) {
    return array->rank;
}

size_t fdtd_array_length(const FdtdArray *array, size_t dimension) {
    return dimension < array->rank ? array->coordinates[dimension].count : 1;
}

const double *fdtd_array_coordinates(const FdtdArray *array, size_t dimension) {
    return dimension < array->rank ? array->coordinates[dimension].values : NULL;
}

const char *fdtd_array_dimension(const FdtdArray *array, size_t dimension) {
    return dimension < array->rank ? array->dimensions[dimension] : NULL;
}

const char *fdtd_array_unit(const FdtdArray *array) {
    return array->unit;
}

const double *fdtd_array_values(const FdtdArray *array) {
    return array->values;
}

const double *fdtd_array_imaginary(const FdtdArray *array) {
    return array->imaginary;
}
