// The far-field monitor: a cross-section under a plane wave, and else the directivity.
#include "analysis/measure.h"
#include "analysis/radiation.h"
#include "analysis/table.h"
#include "core/constants.h"

// A 2-D result has those before ACROSS.
enum { ANGLE, VALUE, VALUE_DB, ACROSS, WITHIN, COLUMN_COUNT };

typedef struct {
    const char *label, *words, *unit;
} PatternQuantity;

static bool lit_by_plane_wave(const Model *model) {
    return model->scenario->sources[0].kind == SOURCE_PLANE;
}

static PatternQuantity quantity_of(const Model *model) {
    if (!lit_by_plane_wave(model)) {
        return (PatternQuantity){"Directivity", "directivity", ""};
    }
    return grid_is_3d(&model->grid)
               ? (PatternQuantity){"Radar cross-section", "radar cross-section", "m²"}
               : (PatternQuantity){"Bistatic width", "bistatic width", "m"};
}

// What |I|² is divided by. A cross-section is 2πρ, or 4π r², times |E|² / |incident E|².
static double pattern_unit(const Radiation *radiation, double hertz) {
    const Model *model = radiation->spectra->model;
    if (!lit_by_plane_wave(model)) {
        return radiation_mean(radiation);
    }
    const PlaneWave *wave = &model->sources.items[0].plane;
    const double incident = cabs(plane_wave_e(wave, hertz)) * sqrt(plane_wave_gain(wave, hertz));
    const double spread = grid_is_3d(&model->grid) ? PI : sqrt(radiation->k_squared);
    return 4 * spread / grid_reference_area(&model->grid) * incident * incident;
}

static const char *peak_text(const Result *result, const Column *own, PatternQuantity quantity,
                             Pool *pool) {
    const double *values = own[VALUE].values;
    size_t peak = 0;
    // Of peaks that are equal but for rounding, the first is named.
    for (size_t row = 0; row < result->row_count; row++) {
        peak = values[row] > values[peak] * (1 + 1e-6) ? row : peak;
    }
    const Column *place = table_spectral_column(result);
    return table_text(pool, "largest %s %s (%.2f dB) towards %.4g°, at %s", quantity.words,
                      table_value(values[peak], quantity.unit, 4, pool), own[VALUE_DB].values[peak],
                      own[ANGLE].values[peak],
                      table_value(place->values[peak], place->unit, 4, pool));
}

// The angle within the cut that points back at a plane wave's source, or NaN if there is none.
static double echo_angle(const Spectra *spectra) {
    const Model *model = spectra->model;
    const double *direction = model->sources.items[0].plane.direction;
    const Axis normal = spectra->monitor->cut_normal;
    const Axis axes[] = {slice_axis(normal, AXIS_X), slice_axis(normal, AXIS_Y), normal};
    if (!lit_by_plane_wave(model) || direction[axes[2]] != 0) {
        return NAN;
    }
    return fmod(atan2(direction[axes[1]], direction[axes[0]]) + PI, 2 * PI);
}

// A target's forward lobe is mostly its largest, but a radar sees the echo. `echoes` has one value
// a frequency.
static const char *echo_text(const Result *result, const Column *echoes, size_t count, double angle,
                             Pool *pool) {
    if (isnan(angle)) {
        return "the 'cut' misses the echo";
    }
    return table_text(pool, "echo %s towards %.4g°, at %s",
                      table_range(&(Result){.row_count = count}, echoes, pool), angle * 180 / PI,
                      table_range(result, table_spectral_column(result), pool));
}

// Fills the rows of one frequency, and returns its value towards the angle `back`.
static double measure_pattern(Radiation *radiation, size_t bin, const Column *own, double back) {
    const Spectra *spectra = radiation->spectra;
    const size_t angles = (size_t)spectra->monitor->angles;
    const double unit =
        radiation_load(radiation, bin) ? pattern_unit(radiation, spectra->bins[bin].hertz) : 0;
    for (size_t a = 0, row = bin * angles; a < angles; a++, row++) {
        FarField pattern = {0};
        if (isnormal(unit)) {
            pattern = radiation_towards(radiation, 2 * PI * ((double)a / (double)angles));
            pattern = (FarField){pattern.across / unit, pattern.within / unit};
        }
        own[ANGLE].values[row] = 360 * (double)a / (double)angles;
        own[VALUE].values[row] = pattern.across + pattern.within;
        own[VALUE_DB].values[row] = decibels(own[VALUE].values[row]);
        if (grid_is_3d(&spectra->model->grid)) {
            own[ACROSS].values[row] = pattern.across;
            own[WITHIN].values[row] = pattern.within;
        }
    }
    if (!isnormal(unit) || isnan(back)) {
        return 0;
    }
    const FarField echo = radiation_towards(radiation, back);
    return (echo.across + echo.within) / unit;
}

// Threads share out the frequencies. False if memory ran out.
static bool measure_patterns(const Spectra *spectra, const Column *own, double back,
                             double *echoes) {
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(|| : failed) if (spectra->count > 1)
    for (size_t k = 0; k < spectra->count; k++) {
        Pool pool = {0};
        Radiation radiation = radiation_create(spectra, &pool);
        failed = failed || pool.failed;
        echoes[k] = pool.failed ? 0 : measure_pattern(&radiation, k, own, back);
        pool_free(&pool);
    }
    return !failed;
}

Status farfield_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const PatternQuantity quantity = quantity_of(spectra->model);
    const bool is_3d = grid_is_3d(&spectra->model->grid);
    const Column columns[COLUMN_COUNT] = {
        [ANGLE] = {.name = "angle_deg", .label = "Angle", .unit = "°"},
        [VALUE] = value_column("value", quantity.label, quantity.unit),
        [VALUE_DB] = value_column("value_db", quantity.label, "dB"),
        [ACROSS] = value_column("value_across", "E across the cut", quantity.unit),
        [WITHIN] = value_column("value_within", "E within the cut", quantity.unit)};
    const size_t angles = (size_t)spectra->monitor->angles;
    const Column *own = table_create_spectral(result, spectra, columns,
                                              is_3d ? COLUMN_COUNT : ACROSS, angles, pool);
    Column echoes = columns[VALUE];
    echoes.values = pool_allocate(pool, spectra->count, sizeof *echoes.values);
    const double back = echo_angle(spectra);
    if (pool->failed || !measure_patterns(spectra, own, back, echoes.values)) {
        return report_out_of_memory(report);
    }
    spectra_warn_of_leak(spectra, own[VALUE].values, angles, report);
    result->summary = peak_text(result, own, quantity, pool);
    if (lit_by_plane_wave(spectra->model)) {
        result->summary =
            table_text(pool, "%s; %s", echo_text(result, &echoes, spectra->count, back, pool),
                       result->summary);
    }
    return STATUS_OK;
}
