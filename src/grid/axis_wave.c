#include "grid/axis_wave.h"

#include <math.h>

enum { OUTER_POINTS = 4 }; // on each side of the domain

// Cells that are wider than the smallest by less than this factor count as the smallest.
static const double NEARLY_FINEST = 1.01;

AxisWave axis_wave_create(const Grid *grid, Axis axis, Pool *pool) {
    grid = grid_corrected(grid);
    const int64_t count = 2 * (grid_domain_cells(grid, axis) + OUTER_POINTS) + 1;
    const AxisWave wave = {count, pool_allocate(pool, (size_t)count, sizeof *wave.places),
                           pool_allocate(pool, (size_t)count, sizeof *wave.values)};
    for (int64_t n = 0; wave.places && n < count; n++) {
        const double position = grid_line_position(grid, axis, (double)(n - OUTER_POINTS) / 2);
        wave.places[n] = (position - grid->from[axis]) / grid_reference_length(grid);
    }
    return wave;
}

int64_t axis_wave_point(const Grid *grid, Slot slot, Axis axis, double index) {
    const int64_t point =
        llround(2 * (index - grid_edge_index(grid, slot, axis, SIDE_LOW))) + OUTER_POINTS;
    return index_min(index_max(point, 1), 2 * (grid_domain_cells(grid, axis) + OUTER_POINTS) - 1);
}

double axis_wave_width(const AxisWave *wave, int64_t point) {
    return wave->places[point + 1] - wave->places[point - 1];
}

int64_t axis_wave_finest(const AxisWave *wave) {
    int64_t first = OUTER_POINTS + 1, last = wave->count - OUTER_POINTS - 2;
    double least = INFINITY;
    for (int64_t n = first; n <= last; n += 2) {
        least = fmin(least, axis_wave_width(wave, n));
    }
    while (axis_wave_width(wave, first) > NEARLY_FINEST * least) {
        first += 2;
    }
    while (axis_wave_width(wave, last) > NEARLY_FINEST * least) {
        last -= 2;
    }
    return (first + last) / 2;
}

// u at a neighbour over u at a point, for a wave that travels one way there.
static double complex one_way_ratio(const AxisWave *wave, double complex k, int64_t point,
                                    int64_t neighbour) {
    return power_share(k, axis_wave_width(wave, point)) +
           I * k * (wave->places[neighbour] - wave->places[point]);
}

// The ratios of neighbours are found backwards, since that is stable in a lossy medium.
void axis_wave_pass(AxisWave *wave, double complex k, int64_t entry, int64_t exit) {
    const int64_t way = exit > entry ? 1 : -1;
    double complex *u = wave->values, ratio = one_way_ratio(wave, k, exit, exit + way);
    for (int64_t n = exit; n != entry; n -= way) {
        u[n] = ratio = 1 / (ratio - I * k * (double)way * axis_wave_width(wave, n));
    }
    const double complex forward = one_way_ratio(wave, k, entry + way, entry + 2 * way);
    u[entry] = (forward + 1 / forward) / (ratio + 1 / forward);
    for (int64_t n = entry; n != exit; n += way) {
        u[n + way] *= u[n];
    }
}

void axis_wave_anchor(AxisWave *wave, double k, int64_t anchor) {
    double complex *u = wave->values;
    u[anchor] = 1;
    for (int64_t way = -1; way <= 1; way += 2) {
        u[anchor + way] = one_way_ratio(wave, k, anchor, anchor + way);
        for (int64_t n = anchor + way; n > 0 && n + 1 < wave->count; n += way) {
            u[n + way] = u[n - way] + I * (k * (double)way * axis_wave_width(wave, n)) * u[n];
        }
    }
}

// Past the domain, the cells are taken to stay as they are at its edge.
AxisPath axis_path(const Grid *grid, Axis axis, double from, double to) {
    from = grid_corrected_position(grid, axis, from);
    to = grid_corrected_position(grid, axis, to);
    grid = grid_corrected(grid);
    const double unit = grid_reference_length(grid), low = fmin(from, to), high = fmax(from, to);
    const double last = (double)grid_domain_cells(grid, axis) - 1;
    const double first = fmin(fmax(floor(grid_line(grid, axis, low)), 0), last);
    AxisPath path = {.length = (to - from) / unit};
    double done = low;
    for (int64_t cell = (int64_t)first; done < high; cell++) {
        const double end = grid_line_position(grid, axis, (double)cell + 1);
        const double square = pow((end - grid_line_position(grid, axis, (double)cell)) / unit, 2);
        const double reached = (double)cell < last ? fmin(end, high) : high;
        const double part = copysign((reached - done) / unit, path.length);
        path.second += part * square;
        path.fourth += part * square * square;
        done = reached;
    }
    path.widening =
        pow(grid_cell_at(grid, axis, to) / unit, 2) - pow(grid_cell_at(grid, axis, from) / unit, 2);
    return path;
}

// The phase is the series of the integral of 2 asin(k w / 2) / w, and the amplitude keeps the
// power.
double complex axis_path_exponent(const AxisPath *path, double complex k) {
    const double complex square = k * k;
    return I * k * (path->length + square * (path->second / 24 + square * path->fourth * 3 / 640)) +
           square * path->widening / 16;
}
