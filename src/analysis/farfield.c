// The far-field monitor: a cross-section under a plane wave, and else the directivity.
#include "analysis/measure.h"
#include "analysis/stack_radiation.h"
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

// What |I|² is divided by under a plane wave. A cross-section is 2πρ, or 4π r², times
// |E|² / |incident E|².
static double cross_section_unit(const Model *model, double k, double hertz) {
    const PlaneWave *wave = &model->sources.items[0].plane;
    const double incident = cabs(plane_wave_e(wave, hertz)) * sqrt(plane_wave_gain(wave, hertz));
    const double spread = grid_is_3d(&model->grid) ? PI : k;
    return 4 * spread / grid_reference_area(&model->grid) * incident * incident;
}

// The far field at one frequency: in one medium, or else beside a stack.
typedef struct {
    const Spectra *spectra;
    Radiation plain;
    StackRadiation layered;
    double unit; // what it is divided by; 0 if there is none
} Pattern;

// What a frequency gives besides its rows.
typedef struct {
    bool is_lossy[SIDE_COUNT];
} StackFindings;

static void load_plain(Pattern *pattern, size_t bin) {
    const Spectra *spectra = pattern->spectra;
    if (radiation_load(&pattern->plain, bin)) {
        pattern->unit = lit_by_plane_wave(spectra->model)
                            ? cross_section_unit(spectra->model, sqrt(pattern->plain.k_squared),
                                                 spectra->bins[bin].hertz)
                            : radiation_mean(&pattern->plain);
    }
}

// The half-spaces differ, so a cross-section is a ratio of intensities.
static StackFindings load_layered(Pattern *pattern, size_t bin) {
    const Model *model = pattern->spectra->model;
    StackRadiation *radiation = &pattern->layered;
    stack_radiation_load(radiation, bin);
    if (lit_by_plane_wave(model)) {
        const double hertz = pattern->spectra->bins[bin].hertz;
        const LaunchMedium medium = model->sources.items[0].plane.medium;
        const double impedance =
            cabs(media_immittance(medium.media, medium.h, hertz) / launch_medium_k(medium, hertz));
        pattern->unit = cross_section_unit(model, 1, hertz) / impedance;
    } else {
        pattern->unit = stack_radiation_mean(radiation);
    }
    return (StackFindings){{radiation->halves[SIDE_LOW].kind == HALF_SPACE_LOSSY,
                            radiation->halves[SIDE_HIGH].kind == HALF_SPACE_LOSSY}};
}

static FarField pattern_towards(Pattern *pattern, double angle) {
    if (!isnormal(pattern->unit)) {
        return (FarField){0};
    }
    return pattern->spectra->info->stack.is_present
               ? stack_radiation_towards(&pattern->layered, angle)
               : radiation_towards(&pattern->plain, angle);
}

static void report_findings(const Spectra *spectra, const StackFindings *findings, Report *report) {
    const char *name = spectra->monitor->section.name;
    const Axis axis = spectra->info->stack.axis;
    size_t lossy[SIDE_COUNT] = {0};
    for (size_t k = 0; k < spectra->count; k++) {
        lossy[SIDE_LOW] += findings[k].is_lossy[SIDE_LOW];
        lossy[SIDE_HIGH] += findings[k].is_lossy[SIDE_HIGH];
    }
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        if (lossy[side] > 0) {
            report_note(report,
                        "monitor '%s': the half-space towards %c%c absorbs at %zu of %zu "
                        "frequencies, so it has no far field there, and its values are 0",
                        name, "-+"[side], "xyz"[axis], lossy[side], spectra -> count);
        }
    }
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
static double measure_pattern(Pattern *source, size_t bin, const Column *own, double back) {
    const Spectra *spectra = source->spectra;
    const size_t angles = (size_t)spectra->monitor->angles;
    const double unit = isnormal(source->unit) ? source->unit : 1;
    for (size_t a = 0, row = bin * angles; a < angles; a++, row++) {
        FarField pattern = pattern_towards(source, 2 * PI * ((double)a / (double)angles));
        pattern = (FarField){pattern.across / unit, pattern.within / unit};
        own[ANGLE].values[row] = 360 * (double)a / (double)angles;
        own[VALUE].values[row] = pattern.across + pattern.within;
        own[VALUE_DB].values[row] = decibels(own[VALUE].values[row]);
        if (grid_is_3d(&spectra->model->grid)) {
            own[ACROSS].values[row] = pattern.across;
            own[WITHIN].values[row] = pattern.within;
        }
    }
    const FarField echo = isnan(back) ? (FarField){0} : pattern_towards(source, back);
    return (echo.across + echo.within) / unit;
}

// Threads share out the frequencies. False if memory ran out.
static bool measure_patterns(const Spectra *spectra, const Column *own, double back, double *echoes,
                             StackFindings *findings) {
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(|| : failed) if (spectra->count > 1)
    for (size_t k = 0; k < spectra->count; k++) {
        Pool pool = {0};
        Pattern pattern = {.spectra = spectra};
        if (spectra->info->stack.is_present) {
            pattern.layered = stack_radiation_create(spectra, &pool);
            findings[k] = pool.failed ? (StackFindings){0} : load_layered(&pattern, k);
        } else {
            pattern.plain = radiation_create(spectra, &pool);
            if (!pool.failed) {
                load_plain(&pattern, k);
            }
        }
        failed = failed || pool.failed;
        echoes[k] = measure_pattern(&pattern, k, own, back);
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
    StackFindings *findings = pool_allocate(pool, spectra->count, sizeof *findings);
    const double back = echo_angle(spectra);
    if (pool->failed || !measure_patterns(spectra, own, back, echoes.values, findings)) {
        return report_out_of_memory(report);
    }
    report_findings(spectra, findings, report);
    spectra_warn_of_leak(spectra, own[VALUE].values, angles, report);
    result->summary = peak_text(result, own, quantity, pool);
    if (lit_by_plane_wave(spectra->model)) {
        result->summary =
            table_text(pool, "%s; %s", echo_text(result, &echoes, spectra->count, back, pool),
                       result->summary);
    }
    return STATUS_OK;
}
