#include "analysis/pattern.h"

#include "analysis/stack_radiation.h"
#include "core/constants.h"

// Threads share out the frequencies, and the rings of a sphere in this many parts.
enum { SPHERE_SHARES = 8 };

// The far field at one frequency.
typedef struct {
    const Spectra *spectra;
    Radiation plain;
    StackRadiation layered;
    size_t bin;
    bool carries_waves;
} Pattern;

bool pattern_is_echo(const Model *model) {
    return model->scenario->sources[0].kind == SOURCE_PLANE;
}

static FarDirection direction_in_cut(Axis normal, double degrees) {
    const double angle = degrees * PI / 180;
    const Axis first = slice_axis(normal, AXIS_X), second = slice_axis(normal, AXIS_Y);
    FarDirection direction = {.angles = {degrees}};
    direction.way[first] = direction.basis[1][second] = cos(angle);
    direction.way[second] = sin(angle);
    direction.basis[1][first] = -sin(angle);
    direction.basis[0][normal] = 1;
    return direction;
}

static FarDirection direction_on_sphere(double theta_degrees, double phi_degrees) {
    const double theta = theta_degrees * PI / 180, phi = phi_degrees * PI / 180;
    return (FarDirection){
        {theta_degrees, phi_degrees},
        {sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta)},
        {{cos(theta) * cos(phi), cos(theta) * sin(phi), -sin(theta)}, {-sin(phi), cos(phi), 0}}};
}

// The source's component gives the part of its axis across the path, for E or for H.
static FarDirection direction_of_echo(const Model *model) {
    const Source *source = model->scenario->sources;
    const double degrees = fmod(fmod(source->angle * 180 / PI, 360) + 540, 360);
    if (!grid_is_3d(&model->grid)) {
        return direction_in_cut(AXIS_Z, degrees);
    }
    FarDirection direction = {.angles = {degrees}};
    const Axis given = (Axis)(source->component % AXES_3D);
    const double along = source_direction(source, given);
    const bool is_electric = component_is_electric(source->component);
    double *own = direction.basis[!is_electric], *other = direction.basis[is_electric];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        direction.way[axis] = -source_direction(source, axis);
        own[axis] = ((axis == given) + along * direction.way[axis]) / sqrt(1 - along * along);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Axis b = next_axis(axis), c = next_axis(b);
        other[axis] = direction.way[b] * own[c] - direction.way[c] * own[b];
    }
    return direction;
}

FarDirection pattern_direction(const Spectra *spectra, size_t row) {
    const Monitor *monitor = spectra->monitor;
    const size_t angles = (size_t)monitor->angles, ring = row / angles;
    const double degrees = 360 * (double)(row % angles) / (double)angles;
    switch (monitor->far_directions) {
    case FAR_SPHERE:
        return direction_on_sphere(360 * (double)ring / (double)angles, degrees);
    case FAR_MONOSTATIC:
        return direction_of_echo(spectra->model);
    default:
        return direction_in_cut(monitor->cut_normal, degrees);
    }
}

double pattern_echo_angle(const Spectra *spectra) {
    const Model *model = spectra->model;
    const double *direction = model->sources.items[0].plane.direction;
    const Axis normal = spectra->monitor->cut_normal;
    const Axis axes[] = {slice_axis(normal, AXIS_X), slice_axis(normal, AXIS_Y), normal};
    if (!pattern_is_echo(model) || direction[axes[2]] != 0) {
        return NAN;
    }
    return fmod(atan2(direction[axes[1]], direction[axes[0]]) + PI, 2 * PI);
}

// What |I|² is divided by under a plane wave. A cross-section is 2πρ, or 4π r², times
// |E|² / |incident E|².
static double cross_section_unit(const Model *model, double k, double hertz) {
    const PlaneWave *wave = &model->sources.items[0].plane;
    const double incident = cabs(plane_wave_e(wave, hertz)) * sqrt(plane_wave_gain(wave, hertz));
    const double spread = grid_is_3d(&model->grid) ? PI : k;
    return 4 * spread / grid_reference_area(&model->grid) * incident * incident;
}

static double plain_unit(const Pattern *pattern, PatternTotals *totals) {
    const Spectra *spectra = pattern->spectra;
    if (pattern_is_echo(spectra->model)) {
        return cross_section_unit(spectra->model, sqrt(pattern->plain.k_squared),
                                  spectra->bins[pattern->bin].hertz);
    }
    totals->power = fmax(spectra_power(spectra, 0, spectra->info->faces.count, pattern->bin), 0);
    return radiation_mean(&pattern->plain);
}

// The half-spaces differ, so a cross-section is a ratio of intensities.
static double layered_unit(Pattern *pattern, PatternTotals *totals) {
    const Model *model = pattern->spectra->model;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        totals->is_lossy[side] = pattern->layered.halves[side].kind == HALF_SPACE_LOSSY;
    }
    if (pattern_is_echo(model)) {
        const double hertz = pattern->spectra->bins[pattern->bin].hertz;
        const LaunchMedium medium = model->sources.items[0].plane.medium;
        const double impedance =
            cabs(media_immittance(medium.media, medium.h, hertz) / launch_medium_k(medium, hertz));
        return cross_section_unit(model, 1, hertz) / impedance;
    }
    const double mean = stack_radiation_mean(&pattern->layered);
    totals->power = stack_radiation_power(&pattern->layered, mean);
    return mean;
}

static Pattern open_pattern(const Spectra *spectra, size_t bin, Pool *pool) {
    Pattern pattern = {.spectra = spectra, .bin = bin};
    if (spectra->info->stack.is_present) {
        pattern.layered = stack_radiation_create(spectra, pool);
        pattern.carries_waves = !pool->failed;
        if (pattern.carries_waves) {
            stack_radiation_load(&pattern.layered, bin);
        }
    } else {
        pattern.plain = radiation_create(spectra, pool);
        pattern.carries_waves = !pool->failed && radiation_load(&pattern.plain, bin);
    }
    return pattern;
}

static FarField field_towards(Pattern *pattern, const FarDirection *direction) {
    if (!pattern->spectra->info->stack.is_present) {
        return radiation_towards(&pattern->plain, direction->angles[0] * PI / 180);
    }
    FarField found[QUADRANTS];
    stack_radiation_towards(&pattern->layered, direction->way, found);
    return found[0];
}

static PatternValue value_of(FarField field, const FarDirection *direction) {
    PatternValue value = {0};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        value.parts[0] += direction->basis[0][axis] * field.along[axis];
        value.parts[1] += direction->basis[1][axis] * field.along[axis];
    }
    return value;
}

// The row of a sphere's direction, with its component along an axis reversed.
static size_t mirrored_row(size_t angles, size_t row, Axis axis) {
    const size_t ring = row / angles, step = row % angles;
    return axis == AXIS_Z
               ? (angles / 2 - ring) * angles + step
               : ring * angles + ((axis == AXIS_X ? 3 * angles / 2 : angles) - step) % angles;
}

// One sum serves four directions, and the one in the first row does it.
static void fill_ring(Pattern *pattern, size_t ring, PatternValue *values) {
    const size_t angles = (size_t)pattern->spectra->monitor->angles;
    const Axis *axes = pattern->layered.surfaces.axes;
    for (size_t row = ring * angles; row < (ring + 1) * angles; row++) {
        size_t rows[QUADRANTS] = {row, mirrored_row(angles, row, axes[0]),
                                  mirrored_row(angles, row, axes[1])};
        rows[3] = mirrored_row(angles, rows[1], axes[1]);
        if (rows[1] < row || rows[2] < row || rows[3] < row) {
            continue;
        }
        FarField found[QUADRANTS];
        const FarDirection first = pattern_direction(pattern->spectra, row);
        stack_radiation_towards(&pattern->layered, first.way, found);
        for (size_t q = 0; q < QUADRANTS; q++) {
            const FarDirection direction = pattern_direction(pattern->spectra, rows[q]);
            values[rows[q]] = value_of(found[q], &direction);
        }
    }
}

static void fill_share(Pattern *pattern, size_t share, PatternValue *values) {
    const Monitor *monitor = pattern->spectra->monitor;
    if (monitor->far_directions == FAR_SPHERE) {
        for (size_t ring = share; ring <= (size_t)monitor->angles / 2; ring += SPHERE_SHARES) {
            fill_ring(pattern, ring, values);
        }
        return;
    }
    for (size_t row = 0; row < far_direction_count(monitor); row++) {
        const FarDirection direction = pattern_direction(pattern->spectra, row);
        values[row] = value_of(field_towards(pattern, &direction), &direction);
    }
}

// Returns what the intensities are divided by.
static double fill_totals(Pattern *pattern, PatternTotals *totals) {
    const Spectra *spectra = pattern->spectra;
    const double unit = spectra->info->stack.is_present ? layered_unit(pattern, totals)
                                                        : plain_unit(pattern, totals);
    const double back = pattern_echo_angle(spectra);
    if (isnormal(unit) && pattern_is_echo(spectra->model)) {
        const bool is_cut = spectra->monitor->far_directions == FAR_CUT;
        const FarDirection echo =
            is_cut && !isnan(back) ? direction_in_cut(spectra->monitor->cut_normal, back * 180 / PI)
                                   : direction_of_echo(spectra->model);
        totals->echo =
            is_cut && isnan(back) ? 0 : far_intensity(field_towards(pattern, &echo)) / unit;
    }
    return unit;
}

bool pattern_measure(const Spectra *spectra, PatternValue *values, PatternTotals *totals) {
    const size_t shares = spectra->monitor->far_directions == FAR_SPHERE ? SPHERE_SHARES : 1;
    const size_t rows = far_direction_count(spectra->monitor), tasks = spectra->count * shares;
    double *units = calloc(spectra->count, sizeof *units);
    if (!units) {
        return false;
    }
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(|| : failed) if (tasks > 1)
    for (size_t task = 0; task < tasks; task++) {
        const size_t bin = task / shares;
        Pool pool = {0};
        Pattern pattern = open_pattern(spectra, bin, &pool);
        if (pattern.carries_waves && task % shares == 0) {
            units[bin] = fill_totals(&pattern, &totals[bin]);
        }
        if (pattern.carries_waves) {
            fill_share(&pattern, task % shares, values + bin * rows);
        }
        failed = failed || pool.failed;
        pool_free(&pool);
    }
    for (size_t n = 0; n < spectra->count * rows; n++) {
        const double unit = units[n / rows];
        values[n] =
            isnormal(unit)
                ? (PatternValue){{values[n].parts[0] / sqrt(unit), values[n].parts[1] / sqrt(unit)}}
                : (PatternValue){0};
    }
    free(units);
    return !failed;
}
