#include "scenario/number_array.h"

#include <math.h>

#include "scenario/limits.h"

bool number_array_shape(NumberArray *array, const uint64_t *lengths, int rank,
                        Complaint *complaint) {
    if (rank != AXES_2D && rank != AXES_3D) {
        return complain(complaint, "the array has %d dimension%s; give it 2 or 3, as [x, y, z]",
                        rank, rank == 1 ? "" : "s");
    }
    double size = 1;
    for (int axis = AXIS_X; axis < AXES_3D; axis++) {
        array->count[axis] = axis < rank ? (int64_t)lengths[axis] : 1;
        size *= axis < rank ? (double)lengths[axis] : 1;
    }
    return size == 0
               ? complain(complaint, "the array is empty")
               : size <= LIMIT_VOXELS ||
                     complain(complaint, "the array has %.4g voxels, more than the limit of %d",
                              size, LIMIT_VOXELS);
}

// IEEE 754's binary16.
static double half_precision(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023), sign = bits >> 15 ? -1 : 1;
    return exponent == 31  ? (fraction > 0 ? NAN : sign * INFINITY)
           : exponent == 0 ? sign * ldexp(fraction, -24)
                           : sign * ldexp(1024 + fraction, exponent - 25);
}

double number_array_at(const NumberArray *array, int64_t k) {
    const size_t width = array->width;
    const uint8_t *bytes = (const uint8_t *)array->bytes + (size_t)k * width;
    const bool is_negative =
        array->kind == NUMBER_SIGNED && bytes[array->big_endian ? 0 : width - 1] > INT8_MAX;
    uint64_t bits = is_negative ? UINT64_MAX : 0;
    for (size_t n = 0; n < width; n++) {
        bits = bits << 8 | bytes[array->big_endian ? n : width - 1 - n];
    }
    if (array->kind != NUMBER_REAL) {
        return is_negative ? -(double)~bits - 1 : (double)bits;
    }
    const union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } full = {bits};
    return width == sizeof full     ? full.value
           : width == sizeof single ? single.value
                                    : half_precision(bits);
}
