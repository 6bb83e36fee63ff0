#include "plot/map_plane.h"

#include <math.h>

#include "core/picture.h"
#include "grid/grid.h"

double map_place(Numbers positions, double share) {
    const double *at = positions.values;
    size_t low = 0, high = positions.count - 1;
    const double position = at[low] + share * (at[high] - at[low]);
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(at[middle] <= position ? &low : &high) = middle;
    }
    return high == low ? 0 : (double)low + fmin((position - at[low]) / (at[high] - at[low]), 1);
}

size_t map_middle(Numbers positions) {
    return (size_t)round(map_place(positions, 0.5) + GRID_TOLERANCE);
}

double map_densest_count(Numbers positions) {
    const double *at = positions.values;
    double closest = INFINITY;
    for (size_t k = 1; k < positions.count; k++) {
        closest = fmin(closest, at[k] - at[k - 1]);
    }
    return round((at[positions.count - 1] - at[0]) / closest) + 1;
}

double map_copy_plane(const FieldMap *map, size_t rows, Axis normal, double complex *values) {
    const Numbers *along = map->positions;
    const size_t strides[] = {1, along[AXIS_X].count, along[AXIS_X].count * along[AXIS_Y].count};
    const size_t points = strides[AXIS_Z] * along[AXIS_Z].count;
    const Axis x = slice_axis(normal, AXIS_X), y = slice_axis(normal, AXIS_Y);
    double sum = 0;
    for (size_t row = 0; row < rows; row++) {
        const double complex *plane =
            &map->values[row * points + map_middle(along[normal]) * strides[normal]];
        for (size_t n = 0; n < along[x].count * along[y].count; n++, values++) {
            *values = plane[n % along[x].count * strides[x] + n / along[x].count * strides[y]];
            sum += cabs(*values);
        }
    }
    return sum;
}
