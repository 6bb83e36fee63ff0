// With v the mean filtered density of a cell, g its gradient and h the cell's width,
//
//   fill = 1/2 + tanh(b (v - 1/2)) / (2 tanh(b / 2)),   1 / b² = 1 / β² + |g h / 2|²
//
// So however large β is, a face is spread over one cell, and the fill follows it smoothly (compare
// Hammond and others, "Unifying and accelerating level-set and density-based topology optimization
// by subpixel-smoothed projection", 2025). The share of 1 / b² that g gives along an axis is n².
#include "scenario/design.h"

#include <math.h>
#include <stdlib.h>

#include "core/list.h"

static const double SYMMETRY_TOLERANCE = 1e-6;
// Below this b, the projection is a straight line to double precision.
static const double LEAST_STEEPNESS = 1e-4;

static int64_t filter_reach(const Design *design, Axis axis) {
    const double reach = ceil(design->feature / design->pixel[axis]) - 1;
    return (int64_t)fmax(design->wraps[axis] ? reach : fmin(reach, (double)design->count[axis]), 0);
}

double design_filter_work(const Design *design) {
    return (double)design_pixels(design) * (2 * (double)filter_reach(design, AXIS_X) + 1) *
           (2 * (double)filter_reach(design, AXIS_Y) + 1);
}

// -1 past an edge.
static int64_t neighbour(const Design *design, Axis axis, int64_t index) {
    const int64_t count = design->count[axis];
    return index >= 0 && index < count ? index
           : design->wraps[axis]       ? (index % count + count) % count
                                       : -1;
}

// Adds one row of the cone, at the distance x, to a column of pixels. NULL stands for all 1.
static void add_cone_row(const Design *design, double x, const double *given, double *sums) {
    const int64_t reach = filter_reach(design, AXIS_Y);
    for (int64_t step = -reach; step <= reach; step++) {
        const double distance = hypot(x, (double)step * design->pixel[AXIS_Y]);
        const double weight = distance > 0 ? 1 - distance / design->feature : 1;
        for (int64_t j = 0; j < design->count[AXIS_Y] && weight > 0; j++) {
            const int64_t other = neighbour(design, AXIS_Y, j + step);
            sums[j] += other < 0 ? 0 : given ? weight * given[other] : weight;
        }
    }
}

// The cone's weighted sums over the design's own pixels. NULL if memory ran out.
static double *convolve(const Design *design, const double *given) {
    const int64_t reach = filter_reach(design, AXIS_X), height = design->count[AXIS_Y];
    double *sums = calloc(design_pixels(design), sizeof *sums);
#pragma omp parallel for
    for (int64_t i = 0; i < (sums ? design->count[AXIS_X] : 0); i++) {
        for (int64_t step = -reach; step <= reach; step++) {
            const int64_t other = neighbour(design, AXIS_X, i + step);
            if (other >= 0) {
                add_cone_row(design, (double)step * design->pixel[AXIS_X],
                             given ? given + other * height : NULL, sums + i * height);
            }
        }
    }
    return sums;
}

bool design_filter(const Design *design, const double *densities, double *filtered) {
    double *sums = convolve(design, densities), *weights = convolve(design, NULL);
    const bool had_memory = sums && weights;
    for (size_t k = 0; had_memory && k < design_pixels(design); k++) {
        filtered[k] = sums[k] / weights[k];
    }
    free(sums);
    free(weights);
    return had_memory;
}

bool design_filter_transpose(const Design *design, const double *by_filtered, double *by_density) {
    double *shares = convolve(design, NULL);
    for (size_t k = 0; shares && k < design_pixels(design); k++) {
        shares[k] = by_filtered[k] / shares[k];
    }
    double *sums = shares ? convolve(design, shares) : NULL;
    if (sums) {
        memcpy(by_density, sums, design_pixels(design) * sizeof *sums);
    }
    free(shares);
    free(sums);
    return sums != NULL;
}

// The box along one axis over which a cell takes its mean, in pixels. Under a projection it is a
// pixel wide at least, which interpolates linearly.
typedef struct {
    double middle, width;
    double half_cell;
    int64_t first, end;
} Window;

static Window window_of(const Design *design, const DesignCell *cell, Axis axis) {
    const double cell_width = cell->width[axis] / design->pixel[axis];
    const double middle = cell->at[axis] / design->pixel[axis] + (double)design->count[axis] / 2;
    const double width = design->sharpness > 0 ? fmax(cell_width, 1) : cell_width;
    return (Window){middle, width, cell_width / 2, (int64_t)floor(middle - width),
                    (int64_t)ceil(middle + width)};
}

static double overlap(const Window *window, double shift, int64_t pixel) {
    const double from = window->middle + (shift - 0.5) * window->width - (double)pixel;
    return fmax(fmin(from + window->width, 1) - fmax(from, 0), 0) / window->width;
}

// A pixel's weights in the mean, and in its change over half a cell. Those at an edge go on past
// it.
typedef struct {
    int64_t index;
    double mean, slope;
} PixelWeights;

static PixelWeights weights_of(const Design *design, const Window *window, Axis axis,
                               int64_t pixel) {
    const int64_t index = neighbour(design, axis, pixel);
    const double change = overlap(window, 0.5, pixel) - overlap(window, -0.5, pixel);
    return (PixelWeights){index >= 0  ? index
                          : pixel < 0 ? 0
                                      : design->count[axis] - 1,
                          overlap(window, 0, pixel), change * window->half_cell / window->width};
}

// v and g h / 2; or the derivatives by those.
typedef struct {
    double mean, slope[AXES_2D];
} Level;

// Reads the level. Unless `by_filtered` is NULL, it also adds the transpose for `by_level` to that.
static Level visit_pixels(const Design *design, const DesignCell *cell, Level by_level,
                          double *by_filtered) {
    const Window along_x = window_of(design, cell, AXIS_X),
                 along_y = window_of(design, cell, AXIS_Y);
    Level level = {0};
    for (int64_t i = along_x.first; i < along_x.end; i++) {
        const PixelWeights x = weights_of(design, &along_x, AXIS_X, i);
        for (int64_t j = along_y.first; j < along_y.end; j++) {
            const PixelWeights y = weights_of(design, &along_y, AXIS_Y, j);
            const int64_t pixel = x.index * design->count[AXIS_Y] + y.index;
            level.mean += x.mean * y.mean * design->filtered[pixel];
            level.slope[AXIS_X] += x.slope * y.mean * design->filtered[pixel];
            level.slope[AXIS_Y] += x.mean * y.slope * design->filtered[pixel];
            if (by_filtered) {
                by_filtered[pixel] += x.mean * y.mean * by_level.mean +
                                      x.slope * y.mean * by_level.slope[AXIS_X] +
                                      x.mean * y.slope * by_level.slope[AXIS_Y];
            }
        }
    }
    return level;
}

// A slanted face needs off-diagonal terms of 1/ε, and without them the error grows with the width
// of the mixed layer. So for a field in the plane that is divided by this: 1 + 8 nx² ny².
static double narrowing(const DesignCell *cell, const double slope[AXES_2D]) {
    const double size = hypot(slope[AXIS_X], slope[AXIS_Y]);
    const double product = size > 0 ? slope[AXIS_X] / size * slope[AXIS_Y] / size : 0;
    return cell->is_in_plane ? 1 + 8 * product * product : 1;
}

static Level narrow(const DesignCell *cell, Level level) {
    const double factor = narrowing(cell, level.slope);
    return (Level){level.mean, {level.slope[AXIS_X] / factor, level.slope[AXIS_Y] / factor}};
}

static Level narrow_transpose(const DesignCell *cell, const Level *level, Level by_narrowed) {
    const double size = hypot(level->slope[AXIS_X], level->slope[AXIS_Y]);
    if (!cell->is_in_plane || size == 0) {
        return by_narrowed;
    }
    const double x = level->slope[AXIS_X] / size, y = level->slope[AXIS_Y] / size;
    const double factor = narrowing(cell, level->slope), *by = by_narrowed.slope;
    const double by_angle =
        -(by[AXIS_X] * x + by[AXIS_Y] * y) * 16 * x * y * (x * x - y * y) / factor;
    return (Level){by_narrowed.mean,
                   {(by[AXIS_X] - y * by_angle) / factor, (by[AXIS_Y] + x * by_angle) / factor}};
}

// b
static double steepness(const Design *design, const Level *level) {
    const double beta = design->sharpness;
    return beta / hypot(1, beta * hypot(level->slope[AXIS_X], level->slope[AXIS_Y]));
}

DesignSample design_sample(const Design *design, const DesignCell *cell) {
    const Level level = narrow(cell, visit_pixels(design, cell, (Level){0}, NULL));
    const double b = steepness(design, &level);
    if (b < LEAST_STEEPNESS) {
        return (DesignSample){.fill = level.mean};
    }
    const double x = b * level.slope[AXIS_X], y = b * level.slope[AXIS_Y];
    return (DesignSample){(1 + tanh(b * (level.mean - 0.5)) / tanh(b / 2)) / 2, {x * x, y * y}};
}

static Level project_transpose(const Level *level, double b, DesignSample by_sample) {
    const double own = tanh(b * (level->mean - 0.5)), end = tanh(b / 2);
    const double by_argument = by_sample.fill * (1 - own * own) / (2 * end);
    double by_b = by_argument * (level->mean - 0.5) -
                  by_sample.fill * own * (1 - end * end) / (4 * end * end);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        by_b += 2 * b * level->slope[axis] * level->slope[axis] * by_sample.normal_squared[axis];
    }
    Level by_level = {.mean = by_argument * b};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        by_level.slope[axis] =
            b * b * level->slope[axis] * (2 * by_sample.normal_squared[axis] - b * by_b);
    }
    return by_level;
}

void design_sample_transpose(const Design *design, const DesignCell *cell, DesignSample by_sample,
                             double *by_filtered) {
    const Level level = visit_pixels(design, cell, (Level){0}, NULL),
                narrowed = narrow(cell, level);
    const double b = steepness(design, &narrowed);
    const Level by_narrowed = b < LEAST_STEEPNESS ? (Level){.mean = by_sample.fill}
                                                  : project_transpose(&narrowed, b, by_sample);
    visit_pixels(design, cell, narrow_transpose(cell, &level, by_narrowed), by_filtered);
}

static size_t mirror_pixel(const Design *design, Axis axis, size_t pixel) {
    const size_t width = (size_t)design->count[AXIS_X], height = (size_t)design->count[AXIS_Y];
    const size_t i = pixel / height, j = pixel % height;
    return axis == AXIS_X ? (width - 1 - i) * height + j : i * height + height - 1 - j;
}

bool design_is_symmetric(const Design *design, Axis axis) {
    bool symmetric = true;
    for (size_t k = 0; k < design_pixels(design) && symmetric; k++) {
        symmetric = fabs(design->densities[k] - design->densities[mirror_pixel(design, axis, k)]) <=
                    SYMMETRY_TOLERANCE;
    }
    return symmetric;
}

void design_symmetrize(const Design *design, Axis axis, double *values) {
    for (size_t k = 0; k < design_pixels(design); k++) {
        const size_t image = mirror_pixel(design, axis, k);
        if (k < image) {
            values[k] = values[image] = (values[k] + values[image]) / 2;
        }
    }
}
