#include "grid/corrected_widths.h"

#include <math.h>

#include "core/constants.h"
#include "grid/mean_dispersion.h"

static double finest_cell(const Grid *grid, const CorrectedWave *wave) {
    double finest = INFINITY;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        finest = wave->travels[axis] ? fmin(finest, axis_smallest_cell(grid, axis)) : finest;
    }
    return finest;
}

static double difference_share(const CorrectedWave *wave, double width) {
    return mean_difference_share(fmin(wave->number * width, 2 * PI / LEAST_CORRECTED_CELLS),
                                 corrected_wave_dimensions(wave));
}

double corrected_width_share(const Grid *grid, const CorrectedWave *wave, Axis axis, double width) {
    if (!wave->travels[axis]) {
        return 1;
    }
    return sqrt(difference_share(wave, width) / difference_share(wave, finest_cell(grid, wave)));
}

static double lost_width(const Grid *grid, const CorrectedWave *wave, Axis axis, int64_t cell) {
    const double width = grid_line_position(grid, axis, (double)cell + 1) -
                         grid_line_position(grid, axis, (double)cell);
    return width * (1 - corrected_width_share(grid, wave, axis, width));
}

// The lines move towards the middle, so that mirror images stay so to the last bit.
static const double *corrected_lines(const Grid *grid, const CorrectedWave *wave, Axis axis,
                                     Pool *pool) {
    const int64_t cells = grid_domain_cells(grid, axis);
    double *lines = pool_allocate(pool, (size_t)cells + 1, sizeof *lines);
    double below = cells % 2 == 0 ? 0 : lost_width(grid, wave, axis, cells / 2) / 2, above = below;
    for (int64_t low = cells / 2, high = cells - low; lines && low >= 0; low--, high++) {
        lines[low] = grid_line_position(grid, axis, (double)low) + below;
        lines[high] = grid_line_position(grid, axis, (double)high) - above;
        below += lost_width(grid, wave, axis, low - 1);
        above += lost_width(grid, wave, axis, high);
    }
    return lines;
}

bool corrected_widths_build(Grid *grid, const CorrectedWave *wave, Pool *pool) {
    AxisLayout axes[AXES_3D];
    bool changes = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double cell = axis_largest_cell(grid, axis);
        const double share = corrected_width_share(grid, wave, axis, cell);
        changes |= share < 1;
        axes[axis] = (AxisLayout){
            .from = grid->from[axis],
            .cell = share * cell,
            .domain_cells = (double)grid_domain_cells(grid, axis),
            .lines = axis_is_graded(grid, axis) ? corrected_lines(grid, wave, axis, pool) : NULL};
    }
    if (changes && !pool->failed) {
        const Grid corrected = grid_with_lines(grid, axes);
        grid->corrected = pool_copy(pool, &corrected, 1, sizeof corrected);
    }
    return !pool->failed;
}
