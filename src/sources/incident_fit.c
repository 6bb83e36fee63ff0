#include "sources/incident_fit.h"

#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "grid/axis_wave.h"
#include "grid/nodes.h"
#include "grid/site.h"

enum { FEWEST_FREQUENCIES = 32, FEWEST_BENDS = 16, MOST_TERMS = 256 };

static const double BENDS_PER_WAVELENGTH = 8;
// The longest way through the box. The work of each fit grows with its square.
static const double MOST_WAVELENGTHS = 100;
// A current's error δ leaves a field of about δ / (k w) beside it, with w the width of its cell.
// This is the most that is left so.
static const double TOLERANCE = 1.5e-4;
// Keeps the weights small, and with them rounding errors and the gain outside the band.
static const double DAMPING = 1e-11, LEAST_DAMPING = 1e-20;
// Outside the band, the waveform counts in full down to this level.
static const double FULL_LEVEL = 0.1;
// The half width of a steady wave's spectrum while it rises, as a share of its frequency.
static const double STEADY_WIDTH = 0.15;
// No frequency counts at which k w / 2 exceeds this, or the medium takes more nepers on the way to
// the box.
static const double NEAR_CUTOFF = 0.8, MOST_NEPERS = 30;

// The part of an axis that the wave is needed on, from its origin to just past the box.
typedef struct {
    AxisWave wave;
    int64_t entry, exit;
} Passage;

static Passage passage_along(const PlaneWave *wave, Axis axis, Pool *pool) {
    const Grid *grid = wave->medium.media->grid;
    const Slot slot = node_slot(axis);
    const bool forward = wave->direction[axis] > 0;
    const double edge = grid_edge_index(grid, slot, axis, forward ? SIDE_LOW : SIDE_HIGH);
    const int64_t past_box = forward ? wave->box.to[axis] : wave->box.from[axis] - 1;
    return (Passage){axis_wave_create(grid, axis, pool), axis_wave_point(grid, slot, axis, edge),
                     axis_wave_point(grid, slot, axis, (double)past_box)};
}

// The line has the mean dispersion of the cells on the way through the box, and reaches as far as
// their reflections lag.
static LineLayout layout_for(const PlaneWave *wave, double wave_number) {
    const Grid *grid = wave->medium.media->grid;
    double distance = 0, dispersion = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double d = wave->direction[axis];
        const int64_t past_box = d > 0 ? wave->box.to[axis] : wave->box.from[axis] - 1;
        const AxisPath path =
            axis_path(grid, axis, wave->origin[axis], node_position(grid, axis, (double)past_box));
        distance += d * path.length;
        dispersion += d * d * d * path.second;
    }
    const double stable = SPEED_OF_LIGHT * grid_courant_limit(grid) / grid_reference_length(grid);
    const double spacing = fmax(sqrt(dispersion / distance), stable),
                 reach = 2 * distance / spacing;
    const double apart = 2 * PI / (wave_number * spacing * BENDS_PER_WAVELENGTH);
    const size_t stride = (size_t)fmax(fmin(round(apart), reach / FEWEST_BENDS), 1);
    const BendNodes bends = {2, stride, (size_t)(reach / (double)stride) + 2};
    return (LineLayout){bends.first + bends.stride * bends.count, spacing, bends};
}

// The line's own wave number, in radians a node.
static double complex turn_at(const IncidentFit *fit, double hertz) {
    return 2 * casin(fit->layout.spacing * launch_medium_k(fit->wave->medium, hertz) / 2);
}

// Where the waveform has any strength.
static Band spectrum_of(const Excitation *excitation) {
    const Band band = excitation->band;
    const double high = fmin(excitation->highest, 3 * band.high);
    return (Band){fmax(band.low - (high - band.high), 0), high};
}

static double hertz_at(Band band, size_t f, size_t count) {
    return band.low + (band.high - band.low) * ((double)f + 0.5) / (double)count;
}

static bool is_carried(const IncidentFit *fit, double hertz) {
    const Grid *grid = fit->wave->medium.media->grid;
    double widest = fit->layout.spacing;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        widest = fmax(widest, fabs(fit->wave->direction[axis]) * axis_largest_cell(grid, axis) /
                                  grid_reference_length(grid));
    }
    return cabs(launch_medium_k(fit->wave->medium, hertz)) * widest / 2 < NEAR_CUTOFF;
}

// From one frequency to the next, the phase at the line's end turns by about two thirds of a
// period.
static size_t frequencies_needed(const IncidentFit *fit, Band band) {
    double turning = 0, before = NAN;
    for (size_t f = 0; f < FEWEST_FREQUENCIES; f++) {
        const double hertz = hertz_at(band, f, FEWEST_FREQUENCIES);
        const double turn = is_carried(fit, hertz) ? creal(turn_at(fit, hertz)) : NAN;
        turning += isfinite(turn - before) ? fabs(turn - before) : 0;
        before = turn;
    }
    return FEWEST_FREQUENCIES + (size_t)(1.5 * turning * (double)fit->layout.nodes / (2 * PI));
}

double incident_fit_weight(const Excitation *excitation, double hertz) {
    if (excitation->waveform->kind == WAVEFORM_CONTINUOUS) {
        return 1 / (1 + pow((hertz / excitation->frequency - 1) / STEADY_WIDTH, 4));
    }
    const bool in_band = hertz >= excitation->band.low && hertz <= excitation->band.high;
    return in_band ? 1 : fmin(excitation_level(excitation, hertz) / FULL_LEVEL, 1);
}

// `weight` is relative to the wave where it enters the box.
static void sample_line(IncidentFit *fit, size_t f, double hertz, double weight) {
    const BendNodes bends = fit->layout.bends;
    const double complex turn = turn_at(fit, hertz);
    const double entry = plane_wave_distance(fit->wave, fit->wave->medium.e) / fit->layout.spacing;
    weight *= exp(fmin(cimag(turn) * entry, MOST_NEPERS));
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        fit->shifts[phase][f] =
            weight * cexp(-I * turn * line_stagger(fit->wave->medium.media->grid, phase));
    }
    for (size_t n = 0; n < fit->layout.nodes; n++) {
        fit->nodes[n * fit->frequencies + f] = weight * cexp(I * turn * (double)n);
    }
    const double complex second_difference = -4 * csin(turn / 2) * csin(turn / 2);
    for (size_t k = 0; k < bends.count; k++) {
        const double complex bend =
            second_difference * fit->nodes[(bends.first + k * bends.stride) * fit->frequencies + f];
        fit->bends[2 * f * bends.count + k] = creal(bend);
        fit->bends[(2 * f + 1) * bends.count + k] = cimag(bend);
    }
}

static void sample_spectra(const Excitation *excitation, Passage passages[], IncidentFit *fit) {
    const Band band = spectrum_of(excitation);
    double total = 0;
    for (size_t f = 0; f < fit->frequencies; f++) {
        total += pow(incident_fit_weight(excitation, hertz_at(band, f, fit->frequencies)), 2);
    }
    for (size_t f = 0; f < fit->frequencies; f++) {
        const double hertz = hertz_at(band, f, fit->frequencies);
        if (!is_carried(fit, hertz)) {
            continue;
        }
        sample_line(fit, f, hertz, incident_fit_weight(excitation, hertz) / sqrt(total));
        const double complex k = launch_medium_k(fit->wave->medium, hertz);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            Passage *passage = &passages[axis];
            if (!fit->axes[axis]) {
                continue;
            }
            axis_wave_pass(&passage->wave, k * fit->wave->direction[axis], passage->entry,
                           passage->exit);
            for (int64_t n = 0; n < passage->wave.count; n++) {
                fit->axes[axis][(size_t)n * fit->frequencies + f] = passage->wave.values[n];
            }
        }
    }
}

static void fill_gram(IncidentFit *fit) {
    const size_t count = fit->layout.bends.count;
#pragma omp parallel for if (count > MOST_TERMS)
    for (size_t k = 0; k < count; k++) {
        double *row = fit->gram + k * count;
        for (size_t part = 0; part < 2 * fit->frequencies; part++) {
            const double *bends = fit->bends + part * count;
            for (size_t n = 0; n < count; n++) {
                row[n] += bends[k] * bends[n];
            }
        }
    }
    for (size_t k = 0; k < count; k++) {
        fit->gram[k * count + k] += DAMPING * fit->gram[k * count + k] + LEAST_DAMPING;
    }
}

Status incident_fit_create(const SourceBuilder *builder, const PlaneWave *wave, Pool *pool,
                           IncidentFit *fit, Report *report) {
    const Excitation *excitation = builder->excitation;
    const double wave_number = fmax(cabs(launch_medium_k(wave->medium, excitation->band.high)),
                                    cabs(launch_medium_k(wave->medium, excitation->frequency)));
    *fit = (IncidentFit){wave, layout_for(wave, wave_number), .wave_number = wave_number};
    const size_t bends = fit->layout.bends.count;
    const double line = (double)(bends * fit->layout.bends.stride) * fit->layout.spacing;
    const double wavelengths = line / 2 * wave_number / (2 * PI);
    if (wavelengths > MOST_WAVELENGTHS) {
        return report_error(report, section_origin(&builder->source->section, "angle"),
                            "source '%s' crosses %.0f wavelengths of a graded grid at a slant, and "
                            "the limit is %.0f; send it along an axis and turn the shapes, or use "
                            "'grid = uniform'",
                            builder->source->section.name, ceil(wavelengths), MOST_WAVELENGTHS);
    }
    const size_t count = fit->frequencies = frequencies_needed(fit, spectrum_of(excitation));
    Passage passages[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (wave->direction[axis] != 0) {
            passages[axis] = passage_along(wave, axis, pool);
            fit->axes[axis] =
                pool_allocate(pool, (size_t)passages[axis].wave.count * count, sizeof **fit->axes);
        }
    }
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        fit->shifts[phase] = pool_allocate(pool, count, sizeof **fit->shifts);
    }
    fit->nodes = pool_allocate(pool, fit->layout.nodes * count, sizeof *fit->nodes);
    fit->bends = pool_allocate(pool, 2 * count * bends, sizeof *fit->bends);
    fit->gram = pool_allocate(pool, bends * bends, sizeof *fit->gram);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    sample_spectra(excitation, passages, fit);
    fill_gram(fit);
    return STATUS_OK;
}

SiteFit site_fit_create(const IncidentFit *fit, Pool *pool) {
    return (SiteFit){.bends =
                         subset_fit_create(fit->gram, fit->layout.bends.count, MOST_TERMS, pool)};
}

// Sets the products of the bends with what the two nodes leave of the wave, and returns its squared
// norm.
static double project_rest(const IncidentFit *fit, Site site, SiteFit *result) {
    const Grid *grid = fit->wave->medium.media->grid;
    const size_t count = fit->frequencies, columns = result->bends.columns;
    const double complex *factors[AXES_3D], *nodes = fit->nodes + (size_t)result->node * count;
    int factor_count = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (fit->axes[axis]) {
            const int64_t point =
                axis_wave_point(grid, site.slot, axis, (double)site_index(site, axis));
            factors[factor_count++] = fit->axes[axis] + (size_t)point * count;
        }
    }
    double *restrict products = memset(result->bends.products, 0, columns * sizeof(double));
    double norm = 0;
    for (size_t f = 0; f < count; f++) {
        double complex rest = fit->shifts[slot_phase(site.slot)][f];
        for (int k = 0; k < factor_count; k++) {
            rest *= factors[k][f];
        }
        rest -= nodes[f] + result->past * (nodes[count + f] - nodes[f]);
        const double re = creal(rest), im = cimag(rest), *bends = fit->bends + 2 * f * columns;
        norm += re * re + im * im;
#pragma omp simd
        for (size_t n = 0; n < columns; n++) {
            products[n] += re * bends[n] + im * bends[columns + n];
        }
    }
    return norm;
}

void incident_fit_site(const IncidentFit *fit, Site site, double width, SiteFit *result) {
    const Grid *grid = fit->wave->medium.media->grid;
    const Phase phase = slot_phase(site.slot);
    const double place =
        plane_wave_distance(fit->wave, site) / fit->layout.spacing - line_stagger(grid, phase);
    result->node = index_max((int64_t)place, line_first_node(grid, phase));
    result->past = place - (double)result->node;
    const double enough = TOLERANCE * fmin(fit->wave_number * width, 1);
    const double left =
        subset_fit_solve(&result->bends, project_rest(fit, site, result), enough * enough);
    result->error = sqrt(fmax(left, 0));
}
