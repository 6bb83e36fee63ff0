#include "analysis/error_floor.h"

#include <string.h>

#include "core/constants.h"

// A share of the value: wave / N² + curve / R³, for N cells a wavelength and R cells a radius.
typedef struct {
    double wave, curve;
} Floor;

static const Floor OF_SPECTRA[SCENE_CLASSES] = {[SCENE_LAYERED] = {0.3, 0},
                                                [SCENE_SMOOTH] = {0.08, 0.08},
                                                [SCENE_UNEVEN] = {0.12, 0.55},
                                                [SCENE_SINGULAR] = {0.65, 3},
                                                [SCENE_THIN_METAL] = {0.65, 3}};
// What points between sites, and graded cells, add to `wave` there.
static const double FOR_POINTS = 1.5, FOR_GRADING = 0.5;
static const Floor OF_FREQUENCY = {0.1, 0.17}, OF_SINGULAR_FREQUENCY = {0.5, 0.17};
static const Floor OF_Q = {1.1, 1.5};
// Few rows have no neighbours to show a chance agreement. The floor grows by this over their
// number.
static const double FEW_ROWS = 1.5;
// The share of a spectrum's peak that the run's end, the PML and rounding leave uncertain.
static const double NOISE = 1e-5;

static bool is_logarithmic(const Column *column) {
    return column->role == COLUMN_PHASE || strcmp(column->unit, "dB") == 0;
}

double column_scale(const Column *column, double value) {
    return !is_logarithmic(column)        ? fabs(value)
           : column->role == COLUMN_PHASE ? 180 / PI
                                          : 20 / log(10);
}

double peak_in_unit(const Result *result, const char *unit) {
    double peak = 0;
    for (size_t c = 0; c < result->column_count; c++) {
        const Column *column = &result->columns[c];
        const bool counts = column->error && strcmp(column->unit, unit) == 0;
        for (size_t row = 0; row < result->row_count && counts; row++) {
            peak = fmax(peak,
                        row_is_reliable(result, row) * column_scale(column, column->values[row]));
        }
    }
    return peak;
}

static double share_of(Floor floor, Resolution resolution) {
    return floor.wave / pow(resolution.wavelength_cells, 2) +
           floor.curve / pow(fmax(resolution.radius_cells, 1), 3);
}

// The fit's own error is one of the complex frequency, so it is 2 Q times as large a share of Q.
static void add_to_resonances(const Result *result, const Column *column, Resolution resolution,
                              double gain) {
    const bool is_place = column - result->columns < 2;
    const Floor floor = !is_place                                 ? OF_Q
                        : resolution.regularity >= SCENE_SINGULAR ? OF_SINGULAR_FREQUENCY
                                                                  : OF_FREQUENCY;
    const Column *q = result_column(result, "q"), *of_fit = result_column(result, "error");
    for (size_t row = 0; row < result->row_count; row++) {
        const double value = column->values[row];
        if (isfinite(value)) {
            const double fit = of_fit->values[row] * (column == q ? 2 * value : 1);
            column->error[row] += fabs(value) * (gain * share_of(floor, resolution) + fit);
        }
    }
}

void error_floor_add(const Result *result, const Column *column, Resolution resolution, double gain,
                     Pool *pool) {
    if (result->kind == RESULT_RESONANCE) {
        add_to_resonances(result, column, resolution, gain);
        return;
    }
    double *scales = pool_allocate(pool, result->row_count, sizeof *scales);
    if (pool->failed) {
        return;
    }
    for (size_t row = 0; row < result->row_count; row++) {
        scales[row] = column_scale(column, column->values[row]);
    }
    spread_errors(result, column, SPREAD_PER_BAND, scales);
    Floor floor = OF_SPECTRA[resolution.regularity];
    floor.wave += FOR_POINTS * resolution.has_points + FOR_GRADING * resolution.graded;
    const double share =
        gain * share_of(floor, resolution) * (1 + FEW_ROWS / (double)result->row_count);
    const double noise = NOISE * peak_in_unit(result, column->unit);
    for (size_t row = 0; row < result->row_count; row++) {
        column->error[row] += share * scales[row] + noise;
    }
}
