#include "model/dispersion_correction.h"

#include <math.h>

#include "core/constants.h"
#include "geometry/solid.h"
#include "grid/corrected_widths.h"
#include "grid/mean_dispersion.h"
#include "media/material.h"
#include "model/wave_axes.h"

enum { BAND_SAMPLES = 33 };

// Below this share of the band's top, a correction would take under 1% off the error there.
static const double LEAST_USEFUL_SHARE = 0.1;
// The share of the margin below the stability limit, 1 - courant, that is never used up.
static const double KEPT_MARGIN = 1.0 / 3;

typedef struct {
    double index_squared; // the least Re ε μ in the band; 0 for a material that is left alone
    double cell[AXES_3D]; // m: the smallest that it lies in
    double share;         // K / k² in those cells
} Dielectric;

typedef struct {
    const Scenario *scenario;
    Grid *grid;
    Band band;
    double frequency;
    bool invariant[AXES_3D];
    Dielectric *dielectrics; // by material
    CorrectedWave longest;   // that of the lowest index, for which the widths are corrected
} CorrectionJob;

// The error in speed goes as f² - f0². The mean of the ends' squares makes its largest value least.
// In a band of over an octave that would spoil the low end, so there f0² falls below twice the
// low end's square, where no frequency gets worse.
static double frequency_for(Band band) {
    const double low = band.low * band.low, high = band.high * band.high;
    return sqrt(fmin((low + high) / 2, low * (1.8 + 2.8 * low / high)));
}

static double least_index_squared(const Material *material, Band band) {
    double least = material->perfect_conductor ? 0 : INFINITY;
    for (int k = 0; k < BAND_SAMPLES && least > 0; k++) {
        const double frequency = band.low + (band.high - band.low) * k / (BAND_SAMPLES - 1);
        least = dielectric_index(material, frequency) > 0
                    ? fmin(least, creal(material_epsilon(material, frequency)) * material->mu)
                    : 0;
    }
    return least;
}

// Among the cells that a stretch of an axis reaches into.
static double smallest_cell_between(const Grid *grid, Axis axis, double from, double to) {
    const double last = (double)grid_domain_cells(grid, axis) - 1;
    const double low = floor(grid_line(grid, axis, from) + GRID_TOLERANCE);
    const double high = floor(grid_line(grid, axis, to) - GRID_TOLERANCE);
    if (grid_is_periodic(grid, axis) && (low < 0 || high > last)) {
        return axis_smallest_cell(grid, axis);
    }
    const int64_t first = (int64_t)fmin(fmax(low, 0), last);
    double smallest = INFINITY;
    for (int64_t cell = first; cell == first || (double)cell <= fmin(high, last); cell++) {
        smallest = fmin(smallest, grid_line_position(grid, axis, (double)cell + 1) -
                                      grid_line_position(grid, axis, (double)cell));
    }
    return smallest;
}

// False if memory ran out.
static bool find_cells(const CorrectionJob *job) {
    const Scenario *scenario = job->scenario;
    const Grid *grid = job->grid;
    for (size_t k = 0; k < scenario->material_count; k++) {
        for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
            job->dielectrics[k].cell[axis] = k == scenario->domain.background
                                                 ? axis_smallest_cell(grid, axis)
                                                 : axis_largest_cell(grid, axis);
        }
    }
    for (size_t k = 0; k < scenario->shape_count && grid_is_graded(grid); k++) {
        const Shape *shape = &scenario->shapes[k];
        double *cell = job->dielectrics[shape->material].cell;
        Bounds bounds;
        if (!shape_bounds(shape, grid_smallest_cell(grid), &bounds)) {
            return false;
        }
        for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
            if (cell[axis] > axis_smallest_cell(grid, axis)) {
                const double span = (double)(shape->repeat[axis] - 1) * shape->pitch[axis];
                cell[axis] = fmin(
                    cell[axis], smallest_cell_between(grid, axis, bounds.from[axis] + fmin(span, 0),
                                                      bounds.to[axis] + fmax(span, 0)));
            }
        }
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        job->dielectrics[k] = job->dielectrics[k - scenario->materials[k].place];
    }
    return true;
}

static CorrectedWave wave_in(const CorrectionJob *job, double index_squared) {
    const double wavelength = SPEED_OF_LIGHT / (job->frequency * sqrt(index_squared));
    CorrectedWave wave = {.number = 2 * PI / wavelength};
    wave_axes_find(&job->scenario->domain, job->invariant, wavelength, wave.travels);
    return wave;
}

static bool is_resolved(const CorrectionJob *job, const Dielectric *dielectric) {
    const CorrectedWave wave = wave_in(job, dielectric->index_squared);
    bool resolved = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double turn = wave.number * dielectric->cell[axis] * (1 - GRID_TOLERANCE);
        resolved &= !wave.travels[axis] || turn <= 2 * PI / LEAST_CORRECTED_CELLS;
    }
    return resolved;
}

// Returns the lowest index squared, or INFINITY if all materials are left alone.
static double find_dielectrics(const CorrectionJob *job) {
    double lowest = INFINITY;
    for (size_t k = 0; k < job->scenario->material_count; k++) {
        Dielectric *own = &job->dielectrics[k];
        own->index_squared = least_index_squared(&job->scenario->materials[k], job->band);
        if (own->index_squared > 0 && is_resolved(job, own)) {
            lowest = fmin(lowest, own->index_squared);
        } else {
            own->index_squared = 0;
        }
    }
    return lowest;
}

// With the corrected widths. Among very unequal cells the mean would make waves along the finest
// axis too fast, so the share is never less than it is along an axis.
static double share_in(const CorrectionJob *job, const Dielectric *dielectric) {
    const CorrectedWave wave = wave_in(job, dielectric->index_squared);
    const int dimensions = corrected_wave_dimensions(&wave);
    double mean = 0, along_finest = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (wave.travels[axis]) {
            const double cell = dielectric->cell[axis], turn = wave.number * cell;
            const double width = corrected_width_share(job->grid, &job->longest, axis, cell);
            mean += mean_difference_share(turn, dimensions) / (width * width) / dimensions;
            along_finest = fmax(along_finest, mean_difference_share(turn, 1) / (width * width));
        }
    }
    return fmax(mean, along_finest);
}

static int compare_indices_squared(const void *first, const void *second) {
    const double a = (*(Dielectric *const *)first)->index_squared,
                 b = (*(Dielectric *const *)second)->index_squared;
    return (a > b) - (a < b);
}

static void raise_to(Dielectric *own, const Dielectric *other, double slope) {
    if (own->index_squared > 0 && other->index_squared > 0) {
        const double contrast = fabs(log(other->index_squared / own->index_squared));
        own->share = fmax(own->share, other->share - slope * contrast);
    }
}

// In the order of the indices, one sweep each way passes every limit on.
static bool limit_differences(Dielectric *dielectrics, size_t count, double slope) {
    Dielectric **sorted = malloc(count * sizeof(Dielectric *));
    if (!sorted) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        sorted[k] = &dielectrics[k];
    }
    qsort((void *)sorted, count, sizeof(Dielectric *), compare_indices_squared);
    for (size_t k = 1; k < count; k++) {
        raise_to(sorted[k], sorted[k - 1], slope);
    }
    for (size_t k = count; k-- > 1;) {
        raise_to(sorted[k - 1], sorted[k], slope);
    }
    free((void *)sorted);
    return true;
}

// Two like materials may lie in unlike cells, and their corrections must not drown their contrast.
// So the shares differ by no more, for a ratio of indices, than on the coarsest of those cells.
// False if memory ran out.
static bool find_shares(const CorrectionJob *job) {
    Dielectric *const first = job->dielectrics, *const end = first + job->scenario->material_count;
    double slope = 0;
    for (Dielectric *own = first; own < end; own++) {
        if (own->index_squared > 0) {
            own->share = share_in(job, own);
            const CorrectedWave wave = wave_in(job, own->index_squared);
            for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
                slope =
                    fmax(slope, wave.travels[axis] * pow(wave.number * own->cell[axis], 2) / 12);
            }
        }
    }
    return limit_differences(first, job->scenario->material_count, slope);
}

// All of ε(f) is scaled, which keeps its poles and zeros where they are. `terms` receives the
// responses.
static Material scaled_material(Material material, double factor, Response *terms) {
    material.epsilon *= factor;
    material.conductivity *= factor;
    for (size_t k = 0; k < material.response_count; k++) {
        terms[k] = material.responses[k];
        terms[k].delta *= factor;
        terms[k].frequency *= terms[k].kind == RESPONSE_DRUDE ? sqrt(factor) : 1;
    }
    material.responses = terms;
    return material;
}

// For the grid's present time step.
static void scale_materials(const CorrectionJob *job, Material *materials, Pool *pool) {
    const double half_turn = PI * job->frequency * job->grid->dt;
    const double in_time = pow(sin(half_turn) / half_turn, 2);
    for (size_t k = 0; k < job->scenario->material_count; k++) {
        const Material *plain = &job->scenario->materials[k];
        Response *terms = pool_allocate(pool, plain->response_count, sizeof *terms);
        materials[k] = job->dielectrics[k].index_squared > 0 && !pool->failed
                           ? scaled_material(*plain, job->dielectrics[k].share / in_time, terms)
                           : *plain;
    }
}

// A shorter step lowers the factors a little, so they are found twice.
static void settle_time_step(const CorrectionJob *job, double main_frequency, Scenario *corrected,
                             Pool *pool) {
    const double courant = corrected->run.courant;
    const double allowed = fmax(1 - KEPT_MARGIN * (1 - courant), courant);
    for (int pass = 0; pass < 2; pass++) {
        scale_materials(job, corrected->materials, pool);
        job->grid->dt = fmin(job->grid->dt,
                             allowed * material_stable_step(corrected, main_frequency, job->grid));
    }
}

bool dispersion_correct(const Scenario *scenario, const Excitations *excitations, Grid *grid,
                        Pool *pool, DispersionCorrection *correction) {
    const Band band = excitations->band;
    CorrectionJob job = {scenario, grid, band, .frequency = frequency_for(band)};
    if (!scenario->domain.corrects_dispersion ||
        !(job.frequency > LEAST_USEFUL_SHARE * band.high)) {
        return true;
    }
    job.dielectrics = pool_allocate(pool, scenario->material_count, sizeof(Dielectric));
    Material *materials = pool_allocate(pool, scenario->material_count, sizeof *materials);
    if (pool->failed || !find_cells(&job)) {
        return false;
    }
    wave_axes_find_invariant(scenario, job.invariant);
    const double lowest = find_dielectrics(&job);
    if (isinf(lowest)) {
        return true;
    }
    const size_t background = scenario->domain.background;
    if (scenario->materials[background].perfect_conductor ||
        job.dielectrics[background].index_squared > 0) {
        job.longest = wave_in(&job, lowest);
    }
    if (!corrected_widths_build(grid, &job.longest, pool) || !find_shares(&job)) {
        return false;
    }
    *correction = (DispersionCorrection){*scenario, scenario->materials, job.frequency, grid->dt};
    correction->scenario.materials = materials;
    settle_time_step(&job, excitations->main_frequency, &correction->scenario, pool);
    return !pool->failed;
}

double correction_factor(const DispersionCorrection *correction, size_t material) {
    return correction->scenario.materials[material].epsilon / correction->plain[material].epsilon;
}
