#include "sources/beam_line.h"

#include <math.h>

#include "core/constants.h"
#include "grid/axis_wave.h"
#include "grid/site.h"
#include "media/obstruction.h"
#include "sources/beam_checks.h"
#include "sources/beam_optics.h"
#include "sources/fir_source.h"

enum { FEWEST_PLANE_WAVES = 24, MOST_PLANE_WAVES = 4096, SAMPLES_A_TASK = 128 };
enum { POWER_ANGLES = 64 };

// Lengths are over the grid's reference length, and counted from the middle of the launch line.
typedef struct {
    const Grid *grid;
    const Source *source;
    LaunchMedium medium;
    double middle[AXES_2D];                // as fractional indices of SLOT_EZ
    double ahead[AXES_3D], aside[AXES_2D]; // unit vectors along the beam and the launch line
    double waist, focus;
    double frequency;
    double half_length; // of the launch line
} Beam;

static double wave_number(const Beam *beam, double frequency) {
    return creal(matched_wave_number(beam->medium, beam->ahead, frequency));
}

// The 1/e radius of the field on the launch line.
static double radius(const Beam *beam, double frequency) {
    return beam_radius(beam->waist, wave_number(beam, frequency), beam->focus);
}

static double offset_along(const Beam *beam, Axis axis, int64_t index) {
    return grid_span(grid_corrected(beam->grid), SLOT_EZ, axis, beam->middle[axis], (double)index);
}

static double project(const Beam *beam, Site site, const double direction[AXES_2D]) {
    return offset_along(beam, AXIS_X, site.i) * direction[AXIS_X] +
           offset_along(beam, AXIS_Y, site.j) * direction[AXIS_Y];
}

// The group delay, in seconds, at an offset along the launch line.
static double delay_at(const Beam *beam, double offset) {
    const double number = wave_number(beam, beam->frequency);
    return beam_group_path(beam->waist, number, beam->focus, offset) * number /
           (2 * PI * beam->frequency);
}

// Lists the pairs of neighbours along one axis that the launch line passes between.
static bool list_pairs(const Beam *beam, Axis axis, IncidentSamples *samples) {
    const Grid *grid = beam->grid;
    const Box domain = grid_domain_box(grid, SLOT_EZ);
    const Axis across = other_axis(axis);
    const Direction inward = {axis, beam->ahead[axis] > 0 ? 1 : -1};
    const double middle = grid_corrected_position(grid, axis, beam->source->position[axis]);
    for (int64_t k = domain.from[across]; k < domain.to[across]; k++) {
        const double lead = BEAM_OFF_SITE + offset_along(beam, across, k) * beam->ahead[across];
        const double back = lead / beam->ahead[axis] * grid_reference_length(grid);
        const double cut = grid_index(grid_corrected(grid), SLOT_EZ, axis, middle - back);
        const double along = inward.sign > 0 ? ceil(cut) : floor(cut);
        if (!(along >= (double)domain.from[axis] && along < (double)domain.to[axis])) {
            continue;
        }
        const Site inside = site_on_axis(SLOT_EZ, axis, (int64_t)along, k);
        if (fabs(project(beam, inside, beam->aside)) <= beam->half_length &&
            !LIST_PUSH(samples, (IncidentSample){.pair = tfsf_pair(grid, inside, inward)})) {
            return false;
        }
    }
    return true;
}

// A sum of evenly spaced plane waves repeats the beam to its sides. `count` waves, at angles up to
// `widest` from the axis, keep those copies off the launch line.
typedef struct {
    double widest, count;
} AngularSampling;

static AngularSampling sampling_at(const Beam *beam, double frequency) {
    const double number = wave_number(beam, frequency);
    const double widest = beam_widest_angle(beam->waist, number);
    const double extent =
        fmin(BEAM_TAIL * radius(beam, frequency), fabs(beam->focus) + BEAM_TAIL * beam->waist);
    return (AngularSampling){widest, FEWEST_PLANE_WAVES +
                                         ceil(widest * number * (beam->half_length + extent) / 2)};
}

// Adds a plane wave that has `phasor` at the waist's centre.
static void add_plane_wave(const Beam *beam, double angle, double complex phasor, double frequency,
                           size_t bin, const IncidentSamples *samples) {
    const double direction[AXES_3D] = {cos(beam->source->angle + angle),
                                       sin(beam->source->angle + angle)};
    const double complex number = matched_wave_number(beam->medium, direction, frequency);
    const double complex h_per_difference =
        -I / media_immittance(beam->medium.media, beam->medium.h, frequency);
    const double past = beam->focus * cos(angle);
    for (size_t k = 0; k < samples->count; k++) {
        const TfsfPair *pair = &samples->items[k].pair;
        const double complex inside =
            phasor * cexp(I * number * (project(beam, pair->inside, direction) - past));
        const double complex outside =
            phasor * cexp(I * number * (project(beam, pair->outside, direction) - past));
        const double width = grid_relative_width(beam->grid, pair->between, pair->inward.axis);
        samples->items[k].e[bin] += inside;
        samples->items[k].h[bin] += h_per_difference * (inside - outside) / width;
    }
}

// The ways along the axes from the beam's position to a point.
typedef struct {
    AxisPath along[AXES_2D];
} BeamPath;

// On a graded grid: those to the waist, and to the sites of E and H of some samples.
typedef struct {
    BeamPath waist, sites[SAMPLES_A_TASK][PHASE_COUNT];
} BeamPaths;

static BeamPath path_to(const Beam *beam, const double point[AXES_2D]) {
    const double *from = beam->source->position;
    return (BeamPath){{axis_path(beam->grid, AXIS_X, from[AXIS_X], point[AXIS_X]),
                       axis_path(beam->grid, AXIS_Y, from[AXIS_Y], point[AXIS_Y])}};
}

static void find_paths(const Beam *beam, const IncidentSamples *samples, BeamPaths *paths) {
    double point[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        point[axis] = beam->source->position[axis] + beam->source->focus * beam->ahead[axis];
    }
    paths->waist = path_to(beam, point);
    for (size_t k = 0; k < samples->count; k++) {
        const TfsfPair *pair = &samples->items[k].pair;
        for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
            site_position(beam->grid, phase == PHASE_E ? pair->inside : pair->between, point);
            paths->sites[k][phase] = path_to(beam, point);
        }
    }
}

static double complex exponent_along(const BeamPath *path, double complex number,
                                     const double direction[AXES_2D]) {
    return axis_path_exponent(&path->along[AXIS_X], number * direction[AXIS_X]) +
           axis_path_exponent(&path->along[AXIS_Y], number * direction[AXIS_Y]);
}

// Adds a separable wave that has `phasor` at the waist's centre.
static void add_graded_wave(const Beam *beam, const BeamPaths *paths, double angle,
                            double complex phasor, double frequency, size_t bin,
                            const IncidentSamples *samples) {
    const double direction[AXES_2D] = {cos(beam->source->angle + angle),
                                       sin(beam->source->angle + angle)};
    const double complex number = launch_medium_k(beam->medium, frequency);
    const double complex admittance =
        number / media_immittance(beam->medium.media, beam->medium.h, frequency);
    const double complex waist = exponent_along(&paths->waist, number, direction);
    for (size_t k = 0; k < samples->count; k++) {
        IncidentSample *sample = &samples->items[k];
        const Direction inward = sample->pair.inward;
        const BeamPath *sites = paths->sites[k];
        sample->e[bin] += phasor * cexp(exponent_along(&sites[PHASE_E], number, direction) - waist);
        sample->h[bin] += phasor * admittance * (inward.sign * direction[inward.axis]) *
                          cexp(exponent_along(&sites[PHASE_H], number, direction) - waist);
    }
}

// The waist's profile exp(-v² / w²) has the spectrum exp(-q² w² / 4), with q = k sin(angle).
static double weight_at(const Beam *beam, double number, double angle) {
    return exp(-pow(number * beam->waist * sin(angle) / 2, 2)) * cos(angle);
}

// `paths` is NULL unless the grid is graded.
static void add_spectrum(const Beam *beam, const BeamPaths *paths, double complex phasor,
                         double frequency, size_t bin, const IncidentSamples *samples) {
    const AngularSampling sampling = sampling_at(beam, frequency);
    const double number = wave_number(beam, frequency);
    double angles[MOST_PLANE_WAVES], weights[MOST_PLANE_WAVES], total = 0;
    const int count = (int)fmin(sampling.count, MOST_PLANE_WAVES);
    for (int k = 0; k < count; k++) {
        angles[k] = sampling.widest * ((2 * k + 1.0) / count - 1);
        weights[k] = weight_at(beam, number, angles[k]);
        total += weights[k];
    }
    const double complex to_waist =
        paths ? I * cimag(exponent_along(&paths->waist, launch_medium_k(beam->medium, frequency),
                                         beam->ahead))
              : I * number * beam->focus;
    phasor *= launch_medium_e_per_volt(beam->medium, frequency) * cexp(to_waist) / total;
    for (int k = 0; k < count; k++) {
        if (paths) {
            add_graded_wave(beam, paths, angles[k], phasor * weights[k], frequency, bin, samples);
        } else {
            add_plane_wave(beam, angles[k], phasor * weights[k], frequency, bin, samples);
        }
    }
}

// A converging beam crosses the launch line at its rim before it does on its axis. The envelope is
// delayed by that lead, so that no current has to start before the waveform does.
static void sample_beam(const Beam *beam, const FirBand *band, const IncidentSamples *samples) {
    const double rim = fmin(BEAM_RIM * radius(beam, beam->frequency), beam->half_length);
    const double lead = fmax(-delay_at(beam, rim), 0);
    for (size_t k = 0; k < samples->count; k++) {
        IncidentSample *sample = &samples->items[k];
        sample->delay = lead + delay_at(beam, project(beam, sample->pair.inside, beam->aside));
    }
#pragma omp parallel for schedule(dynamic) if (samples->count > SAMPLES_A_TASK)
    for (size_t first = 0; first < samples->count; first += SAMPLES_A_TASK) {
        const size_t left = samples->count - first;
        const IncidentSamples some = {samples->items + first,
                                      .count = left < SAMPLES_A_TASK ? left : SAMPLES_A_TASK};
        BeamPaths paths;
        const bool graded = grid_is_graded(beam->grid);
        if (graded) {
            find_paths(beam, &some, &paths);
        }
        for (size_t f = 0; f < band->count; f++) {
            const double complex late =
                cexp(2 * PI * I * (band->hertz[f] - beam->frequency) * lead);
            add_spectrum(beam, graded ? &paths : NULL, beam->source->amplitude * late,
                         band->hertz[f], f, &some);
        }
    }
}

static void warn_of_obstacles(const Beam *beam, const IncidentSamples *samples, Report *report) {
    const double core = BEAM_CORE * radius(beam, beam->frequency);
    const double cell = grid_largest_cell(beam->grid) / grid_reference_length(beam->grid);
    double low = 0, high = 0;
    const char *shape = NULL;
    const UniformMedium uniform = launch_medium_uniform(beam->medium, beam->frequency);
    for (size_t k = 0; k < samples->count; k++) {
        const Site site = samples->items[k].pair.inside;
        const double offset = project(beam, site, beam->aside);
        low = fmin(low, offset - cell);
        high = fmax(high, offset + cell);
        if (shape == NULL && fabs(offset) < core && !medium_fills_cell(&uniform, site)) {
            shape = shape_near(beam->medium.media, site);
        }
    }
    if (fmin(-low, high) < core) {
        beam_warn_of_edge(beam->grid, beam->source, core, report);
    }
    if (shape != NULL) {
        beam_warn_of_shape(beam->grid, beam->source, shape, core, report);
    }
}

static Beam beam_of(const Media *media, const Source *source, double frequency) {
    const Grid *grid = media->grid;
    Beam beam = {.grid = grid,
                 .source = source,
                 .ahead = {cos(source->angle), sin(source->angle)},
                 .aside = {-sin(source->angle), cos(source->angle)},
                 .waist = source->waist / grid_reference_length(grid),
                 .focus = source->focus / grid_reference_length(grid),
                 .frequency = frequency};
    const Box domain = grid_domain_box(grid, SLOT_EZ);
    int64_t nearest[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        beam.middle[axis] = grid_index(grid, SLOT_EZ, axis, source->position[axis]);
        nearest[axis] = index_min(index_max(llround(beam.middle[axis]), domain.from[axis]),
                                  domain.to[axis] - 1);
    }
    beam.medium = launch_medium_at(
        media, site_on_axis(SLOT_EZ, AXIS_X, nearest[AXIS_X], nearest[AXIS_Y]), beam.ahead);
    return beam;
}

static Status size_launch_line(Beam *beam, const FirBand *band, Report *report) {
    const Grid *grid = beam->grid;
    const double diagonal = hypot(grid_span(grid, SLOT_EZ, AXIS_X, 0, (double)grid->cells[AXIS_X]),
                                  grid_span(grid, SLOT_EZ, AXIS_Y, 0, (double)grid->cells[AXIS_Y]));
    beam->half_length = fmin(BEAM_TAIL * radius(beam, band->hertz[0]) + 1, diagonal);
    if (!(sampling_at(beam, band->hertz[band->count - 1]).count <= MOST_PLANE_WAVES)) {
        return beam_refuse_width(beam->source, report);
    }
    beam_warn_of_waist(grid, beam->source, wave_number(beam, beam->frequency), report);
    return STATUS_OK;
}

Status beam_line_build(SourceBuilder *builder, Report *report) {
    const Source *source = builder->source;
    const FirBand band = fir_band(builder->excitation);
    Beam beam = beam_of(builder->media, source, builder->excitation->frequency);
    TRY(beam_check_medium(beam.medium, source, &band, report));
    TRY(size_launch_line(&beam, &band, report));
    IncidentSamples samples = {0};
    const bool listed = list_pairs(&beam, AXIS_X, &samples) && list_pairs(&beam, AXIS_Y, &samples);
    if (listed) {
        warn_of_obstacles(&beam, &samples, report);
        sample_beam(&beam, &band, &samples);
    }
    const Status status =
        listed ? fir_source_add(builder, &samples, report) : report_out_of_memory(report);
    LIST_FREE(&samples);
    return status;
}

// The grid's flux along a plane wave's path over its wave number, as a share of that ratio when the
// cells go to 0. On a graded grid the wave has its amplitude among the cells of the waist.
static double flux_share(const Beam *beam, double angle, double frequency) {
    const Source *source = beam->source;
    const double direction[AXES_3D] = {cos(source->angle + angle), sin(source->angle + angle)};
    const double k = creal(launch_medium_k(beam->medium, frequency));
    const double matched = creal(matched_wave_number(beam->medium, direction, frequency));
    double graded = 1, uniform = 0;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double waist = grid_corrected_position(
            beam->grid, axis, source->position[axis] + source->focus * beam->ahead[axis]);
        const double width = grid_cell_at(grid_corrected(beam->grid), axis, waist) /
                             grid_reference_length(beam->grid);
        graded *= creal(power_share(k * direction[axis], width));
        uniform += direction[axis] * sin(matched * direction[axis] * width) / (matched * width);
    }
    return grid_is_graded(beam->grid) ? graded : uniform;
}

// By Parseval's theorem, P = π ∫ W² dθ / (m (∫ W dθ)²), for the weights W and the immittance m of
// H.
double beam_line_power(const Media *media, const Source *source, double frequency) {
    const Beam beam = beam_of(media, source, frequency);
    const double number = wave_number(&beam, frequency);
    const double step = 2 * sampling_at(&beam, frequency).widest / POWER_ANGLES;
    double total = 0, squares = 0;
    for (int k = 0; k < POWER_ANGLES; k++) {
        const double angle = step * (k + (1 - POWER_ANGLES) / 2.0);
        const double weight = weight_at(&beam, number, angle);
        total += step * weight;
        squares += step * weight * weight * flux_share(&beam, angle, frequency);
    }
    const double complex k = launch_medium_k(beam.medium, frequency);
    const double admittance = creal(k / media_immittance(media, beam.medium.h, frequency));
    // On a graded grid the amplitude is what is left at the waist, after any loss.
    const double field = cabs(launch_medium_e_per_volt(beam.medium, frequency)) / total *
                         (grid_is_graded(beam.grid) ? exp(cimag(k) * beam.focus) : 1);
    return PI * field * field * squares * admittance / creal(k) * grid_reference_area(beam.grid);
}
