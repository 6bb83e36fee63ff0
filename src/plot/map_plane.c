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

MapPlane map_middle_plane(const FieldMap *map, Axis normal) {
    const Numbers *along = map->positions;
    const size_t strides[] = {1, along[AXIS_X].count, along[AXIS_X].count * along[AXIS_Y].count};
    const size_t layers = along[AXIS_Z].count;
    return (MapPlane){.first = layers > 0 ? map_middle(along[normal]) * strides[normal] : 0,
                      .x = strides[slice_axis(normal, AXIS_X)],
                      .y = strides[slice_axis(normal, AXIS_Y)],
                      .row = strides[AXIS_Z] * (layers > 0 ? layers : 1)};
}

double map_plane_strength(const Result *result, const FieldMap *map, Axis normal) {
    const MapPlane plane = map_middle_plane(map, normal);
    const size_t width = map->positions[slice_axis(normal, AXIS_X)].count;
    const size_t height = map->positions[slice_axis(normal, AXIS_Y)].count;
    double sum = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        for (size_t j = 0; j < height; j++) {
            const double complex *line = &map->values[plane.first + row * plane.row + j * plane.y];
            for (size_t i = 0; i < width; i++) {
                sum += cabs(line[i * plane.x]);
            }
            disk_pool_passed(result->disk, plane.y * sizeof *line);
        }
        disk_pool_passed(result->disk, (plane.row - height * plane.y) * sizeof *map->values);
    }
    return sum;
}
