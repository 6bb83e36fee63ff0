#include "sources/delay_fit.h"

#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "core/fft.h"
#include "core/subset_fit.h"
#include "grid/nodes.h"
#include "grid/site.h"
#include "sources/incident_fit.h"

enum { SHORTEST = 256, MOST_TERMS = 128, MOST_TAPS = 4096, COLUMNS_A_TASK = 64 };

// As in incident_fit.c.
static const double TOLERANCE = 1.5e-4, DAMPING = 1e-11;
// The taps reach this many times the delay across the box: the top of the spectrum is slower, and
// graded cells send echoes back.
static const double REACH = 1.25, GRADED_REACH = 2;

// The frequencies are the first bins of a transform over the taps.
typedef struct {
    size_t length, bins;
    double *weights;               // squared; their sum is 1
    double complex *axes[AXES_3D]; // [point][bin]
    double *gram;
    double enough; // the squared error
} DelayDesign;

DelayFit delay_fit_create(LayeredWave *stack, Pool *pool) {
    DelayFit fit = {stack, .columns = 1};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        fit.columns *= (size_t)index_max(stack->along[axis].count, 1);
    }
    fit.filters = pool_allocate(pool, fit.columns, sizeof *fit.filters);
    return fit;
}

DelayFilter *delay_fit_filter(const DelayFit *fit, Site site) {
    const Grid *grid = fit->stack->wave->medium.media->grid;
    int64_t column = 0;
    for (Axis axis = AXES_3D; axis-- > AXIS_X;) {
        const int64_t count = fit->stack->along[axis].count;
        if (count > 0) {
            column = column * count +
                     axis_wave_point(grid, site.slot, axis, (double)site_index(site, axis));
        }
    }
    return &fit->filters[column];
}

// The seconds that the wave takes over one reference length: its phase's or its group's, whichever
// is more.
static double slowness_at(LaunchMedium medium, double hertz) {
    const double apart = 1e-3, number = creal(launch_medium_k(medium, hertz));
    const double slope = (creal(launch_medium_k(medium, hertz * (1 + apart))) - number) / apart;
    return fmax(number, slope) / (2 * PI * hertz);
}

static double taps_needed(const LayeredWave *stack, const Excitation *excitation, double step) {
    const PlaneWave *wave = stack->wave;
    const Grid *grid = wave->medium.media->grid;
    double way = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (stack->along[axis].count > 0) {
            const double d = wave->direction[axis];
            const int64_t past_box = d > 0 ? wave->box.to[axis] : wave->box.from[axis] - 1;
            way += d * (node_position(grid, axis, (double)past_box) - wave->origin[axis]) *
                   (axis_is_graded(grid, axis) ? GRADED_REACH : REACH);
        }
    }
    const double slowness = fmax(slowness_at(wave->medium, excitation->band.high),
                                 slowness_at(wave->medium, excitation->frequency));
    return ceil(way / grid_reference_length(grid) * slowness / step) + 3 * EARLY_TAPS;
}

// A bin counts as much as its neighbours do, so that a narrow band is fitted between the bins too.
static void sample_band(const Excitation *excitation, LayeredWave *stack, double bin,
                        DelayDesign *design) {
    double total = 0, before = 0, own = 0;
    for (size_t f = 0; f < design->bins; f++) {
        const double after = incident_fit_weight(excitation, (double)(f + 1) * bin);
        design->weights[f] = f > 0 ? pow(fmax(fmax(before, own), after), 2) : 0;
        total += design->weights[f];
        before = own;
        own = after;
    }
    for (size_t f = 1; f < design->bins; f++) {
        design->weights[f] /= total;
        layered_wave_solve_along(stack, (double)f * bin);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            for (int64_t n = 0; n < stack->along[axis].count; n++) {
                design->axes[axis][(size_t)n * design->bins + f] = stack->along[axis].values[n];
            }
        }
    }
}

// Two taps' product depends only on how far apart they are.
static void fill_gram(const DelayDesign *design, size_t taps, double complex *work) {
    for (size_t f = 0; f < design->bins; f++) {
        work[f] = design->weights[f];
    }
    fft(work, design->length, -1);
    for (size_t row = 0; row < taps; row++) {
        for (size_t n = 0; n < taps; n++) {
            design->gram[row * taps + n] = creal(work[row > n ? row - n : n - row]);
        }
        design->gram[row * taps + row] += DAMPING;
    }
}

static DelayDesign design_for(const Excitation *excitation, const DelayFit *fit, TraceClock clock,
                              Pool *pool) {
    DelayDesign design = {.length = SHORTEST};
    while (design.length < 2 * fit->taps) {
        design.length *= 2;
    }
    const double bin = 1 / ((double)design.length * clock.step);
    const double number = cabs(launch_medium_k(fit->stack->wave->medium, excitation->band.high));
    design.enough = pow(TOLERANCE * fmin(number, 1), 2);
    design.bins = (size_t)(clock.top / bin) + 2;
    design.weights = pool_allocate(pool, design.bins, sizeof *design.weights);
    design.gram = pool_allocate(pool, fit->taps * fit->taps, sizeof *design.gram);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        design.axes[axis] = pool_allocate(pool, (size_t)fit->stack->along[axis].count * design.bins,
                                          sizeof(double complex));
    }
    double complex *work = pool_allocate(pool, design.length, sizeof *work);
    if (!pool->failed) {
        sample_band(excitation, fit->stack, bin, &design);
        fill_gram(&design, fit->taps, work);
    }
    return design;
}

// Sets the products of the taps with a column's factor, and returns its squared norm.
static double project(const DelayFit *fit, const DelayDesign *design, size_t column,
                      double complex *work, double *products) {
    memset(work, 0, design->length * sizeof *work);
    for (size_t f = 0; f < design->bins; f++) {
        work[f] = 1;
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const size_t count = (size_t)fit->stack->along[axis].count;
        for (size_t f = 0; count > 0 && f < design->bins; f++) {
            work[f] *= design->axes[axis][column % count * design->bins + f];
        }
        column /= count > 0 ? count : 1;
    }
    double norm = 0;
    for (size_t f = 0; f < design->bins; f++) {
        norm += design->weights[f] * creal(work[f] * conj(work[f]));
        work[f] *= design->weights[f];
    }
    fft(work, design->length, -1);
    for (size_t tap = 0; tap < fit->taps; tap++) {
        products[tap] = creal(work[(tap + design->length - EARLY_TAPS) % design->length]);
    }
    return norm;
}

static void keep_filter(const SubsetFit *subset, DelayFilter *filter, Pool *pool) {
#pragma omp critical(keep_filter)
    filter->terms = pool_allocate(pool, subset->count, sizeof *filter->terms);
    filter->count = filter->terms ? (uint32_t)subset->count : 0;
    for (uint32_t k = 0; k < filter->count; k++) {
        filter->terms[k] = (DelayTerm){(uint32_t)subset->chosen[k], (float)subset->weights[k]};
    }
}

// False if a thread ran out of memory.
static bool fit_filters(DelayFit *fit, const DelayDesign *design, Pool *pool) {
    double error = 0;
    bool failed = false;
#pragma omp parallel reduction(max                                                                 \
                               : error) reduction(||                                               \
                                                  : failed) if (fit->columns > COLUMNS_A_TASK)
    {
        Pool own = {0};
        SubsetFit subset = subset_fit_create(design->gram, fit->taps, MOST_TERMS, &own);
        double complex *work = pool_allocate(&own, design->length, sizeof *work);
        failed = own.failed;
#pragma omp for schedule(dynamic, COLUMNS_A_TASK)
        for (size_t column = 0; column < fit->columns; column++) {
            if (fit->filters[column].is_wanted && !own.failed) {
                const double norm = project(fit, design, column, work, subset.products);
                error = fmax(error, subset_fit_solve(&subset, norm, design->enough));
                keep_filter(&subset, &fit->filters[column], pool);
            }
        }
        pool_free(&own);
    }
    fit->error = fit->columns > 1 ? sqrt(error) : 0;
    return !failed;
}

Status delay_fit_solve(const SourceBuilder *builder, DelayFit *fit, Pool *pool, Report *report) {
    const Section *section = &builder->source->section;
    const TraceClock clock = trace_clock(fit->stack->wave, builder->excitation);
    const double taps = taps_needed(fit->stack, builder->excitation, clock.step);
    if (!(taps <= MOST_TAPS)) {
        return report_error(report, section_origin(section, "size"),
                            "source '%s' runs along its layers for %.1f times as many wavelengths "
                            "as it may; give it a smaller domain or a steeper angle, or use a beam",
                            section->name, taps / MOST_TAPS);
    }
    fit->taps = (size_t)taps;
    const DelayDesign design = design_for(builder->excitation, fit, clock, pool);
    const bool fitted = !pool->failed && fit_filters(fit, &design, pool);
    return fitted && !pool->failed ? STATUS_OK : report_out_of_memory(report);
}
