#include "sources/waveform.h"

#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "sources/signal_spectrum.h"

enum { WAVELET_STEPS = 2048, MOST_INTEGRAL_STEPS = 1 << 22, RELEASE_1_SAMPLES_PER_ROW = 4 };

// The share of the duration over which the quadrature fades in, and out.
static const double TAPER_SHARE = 0.15;
// Below this share of a table's largest value, single precision rounds it away.
static const double FAINT_LEVEL = 1e-8;

static double duration_of(const Excitation *excitation) {
    return excitation->end - excitation->start;
}

// With more lobes, a pulse from DC is shorter even with its slow wake.
enum { MOST_PORT_LOBES = 2 };

// A Ricker or a Gaussian's derivative: a formula with no carrier.
static bool is_wavelet(WaveformKind kind) {
    return kind == WAVEFORM_RICKER || kind == WAVEFORM_GAUSSIAN_DOT ||
           kind == WAVEFORM_GAUSSIAN_DOT_NORM;
}

// A wavelet's or a file's value, before any phase shift.
static double plain_value(const void *signal, double elapsed) {
    const Excitation *excitation = signal;
    const Waveform *waveform = excitation->waveform;
    const Polyline *rows = &excitation->table.rows;
    if (waveform->kind == WAVEFORM_FILE) {
        return polyline_value(rows, rows->times[0] + elapsed);
    }
    return (waveform->kind == WAVEFORM_RICKER ? ricker_value
                                              : gaussian_dot_value)(waveform->frequency, elapsed);
}

static bool is_stepped(const Excitation *excitation) {
    return excitation->table.dt > 0;
}

static double complex unshifted_signal(const Excitation *excitation, double time) {
    const Waveform *waveform = excitation->waveform;
    const double elapsed = time - excitation->start;
    if (elapsed < 0 || (time >= excitation->end && waveform->kind != WAVEFORM_CONTINUOUS)) {
        return is_stepped(excitation) ? stepped_table_value(&excitation->table, time) : 0;
    }
    if (waveform->kind == WAVEFORM_CONTINUOUS) {
        return (waveform->rises_linearly ? ramped_signal : continuous_signal)(waveform->frequency,
                                                                              elapsed);
    }
    if (waveform->kind == WAVEFORM_GAUSSIAN) {
        return gaussian_signal(&excitation->gaussian, elapsed);
    }
    const Polyline *quadrature = &excitation->quadrature;
    const double real = is_stepped(excitation) ? stepped_table_value(&excitation->table, time)
                                               : plain_value(excitation, elapsed);
    return real + I * (quadrature->count > 0 ? polyline_value(quadrature, elapsed) : 0);
}

double complex excitation_analytic(const Excitation *excitation, double time) {
    return cexp(I * excitation->waveform->phase) * unshifted_signal(excitation, time);
}

double excitation_value(const Excitation *excitation, double time) {
    return creal(excitation_analytic(excitation, time));
}

static double complex file_spectrum(const Excitation *excitation, double frequency) {
    const Polyline *rows = &excitation->table.rows;
    const double phase = excitation->waveform->phase, omega = 2 * PI * frequency;
    const double complex plain = is_stepped(excitation)
                                     ? stepped_table_spectrum(&excitation->table, frequency)
                                     : polyline_transform(rows, frequency) *
                                           cexp(I * omega * (excitation->start - rows->times[0]));
    if (fabs(sin(phase)) < 1e-9) {
        return cos(phase) * plain;
    }
    return cos(phase) * plain - sin(phase) * cexp(I * omega * excitation->start) *
                                    polyline_transform(&excitation->quadrature, frequency);
}

double complex excitation_spectrum(const Excitation *excitation, double frequency) {
    const Waveform *waveform = excitation->waveform;
    if (waveform->kind == WAVEFORM_CONTINUOUS) {
        return cexp(I * (waveform->phase + 2 * PI * waveform->frequency * excitation->start));
    }
    if (waveform->kind == WAVEFORM_FILE) {
        return file_spectrum(excitation, frequency);
    }
    // The midpoint rule is exact while no alias of the spectrum reaches `frequency`.
    const double unaliased = 1.5 * duration_of(excitation) * (excitation->highest + frequency);
    const double needed = fmax(ceil(unaliased), is_wavelet(waveform->kind) ? WAVELET_STEPS : 0);
    const int count = (int)fmin(needed, MOST_INTEGRAL_STEPS);
    const double step = duration_of(excitation) / count;
    double complex sum = 0;
    for (int k = 0; k < count; k++) {
        const double time = excitation->start + (k + 0.5) * step;
        sum += excitation_value(excitation, time) * cexp(I * 2 * PI * frequency * time);
    }
    return sum * step;
}

double excitation_level(const Excitation *excitation, double frequency) {
    const bool reached = frequency <= excitation->highest && frequency * excitation->table.dt < 0.5;
    return reached ? cabs(excitation_spectrum(excitation, frequency)) / excitation->peak : 0;
}

static bool needs_quadrature(const Source *source) {
    return source->kind == SOURCE_BEAM || source->kind == SOURCE_MODE ||
           fabs(sin(source->waveform.phase)) > 1e-9;
}

static void adopt_band(SignalBand found, Excitation *excitation) {
    excitation->band = found.band;
    excitation->frequency = found.frequency;
    excitation->highest = found.highest;
    excitation->peak = found.peak;
}

// For a wavelet, and for a table in release 1.
static void analyse_points(const Source *source, Excitation *excitation, Pool *pool) {
    const double duration = duration_of(excitation);
    SignalSpectrum spectrum =
        signal_spectrum_of(plain_value, excitation, duration,
                           RELEASE_1_SAMPLES_PER_ROW * excitation->table.rows.count);
    pool->failed |= !spectrum.bins;
    if (spectrum.bins && source->waveform.kind == WAVEFORM_FILE) {
        adopt_band(signal_band(&spectrum, false), excitation);
    }
    if (spectrum.bins && needs_quadrature(source)) {
        excitation->quadrature = signal_quadrature(&spectrum, TAPER_SHARE * duration, pool);
    }
    free(spectrum.bins);
}

static void analyse_table(const Source *source, Excitation *excitation, Pool *pool) {
    Polyline *rows = &excitation->table.rows;
    if (!polyline_integrate(rows, pool)) {
        return;
    }
    const bool compact = table_is_compact(rows);
    const Polyline outline = compact ? *rows : table_compacted(rows, pool);
    SignalSpectrum spectrum = signal_spectrum_of_table(&outline);
    if (!spectrum.bins) {
        pool->failed = true;
        return;
    }
    adopt_band(signal_band(&spectrum, true), excitation);
    // An edge has more spectrum than any samples show.
    if (excitation->highest * spectrum.step > 0.25) {
        excitation->highest = INFINITY;
    }
    if (needs_quadrature(source)) {
        const double taper = fmin(TAPER_SHARE * polyline_duration(&outline),
                                  1 / (excitation->band.high - excitation->band.low));
        excitation->quadrature = signal_quadrature(&spectrum, taper, pool);
        if (!compact) {
            excitation->quadrature = table_expanded(&excitation->quadrature, &outline, rows, pool);
        }
    }
    free(spectrum.bins);
}

static Excitation built_in_excitation(const Waveform *waveform) {
    GaussianPulse gaussian = {0};
    if (waveform->kind == WAVEFORM_GAUSSIAN) {
        gaussian = gaussian_covering(waveform->band, waveform->drives_bloch);
    }
    const Band band = gaussian.extent.band;
    if (waveform->may_hold_dc && gaussian.count > MOST_PORT_LOBES) {
        gaussian = gaussian_from_dc(band);
    }
    if (band.high - band.low < waveform->least_width * waveform->frequency) {
        const double half = waveform->least_width * waveform->frequency / 2;
        gaussian = gaussian_covering((Band){waveform->frequency - half, waveform->frequency + half},
                                     false);
        gaussian.extent.band = band;
    }
    const PulseExtent extent =
        waveform->kind == WAVEFORM_GAUSSIAN ? gaussian.extent
        : waveform->kind == WAVEFORM_RICKER ? ricker_extent(waveform->frequency)
        : is_wavelet(waveform->kind)        ? gaussian_dot_extent(waveform->frequency)
                                            : continuous_extent(waveform->frequency);
    return (Excitation){.waveform = waveform,
                        .band = extent.band,
                        .frequency = waveform->frequency,
                        .highest = extent.highest,
                        .start = waveform->delay,
                        .end = waveform->delay + extent.duration,
                        .gaussian = gaussian};
}

Excitation excitation_with_pulse(const Excitation *given, GaussianPulse pulse) {
    return (Excitation){given->waveform,        pulse.extent.band,
                        pulse.lobes[0].carrier, .highest = pulse.extent.highest,
                        given->start,           given->start + pulse.extent.duration,
                        .gaussian = pulse};
}

// Faint ends stay unless they take up most of the time.
static Polyline without_silent_ends(Polyline table) {
    const Polyline exact = polyline_trimmed(table, 0);
    const Polyline strong = polyline_trimmed(table, FAINT_LEVEL * polyline_largest(&table));
    return 2 * polyline_duration(&strong) < polyline_duration(&exact) ? strong : exact;
}

static Excitation file_excitation(const Waveform *waveform, int64_t release) {
    const Polyline whole = {.times = waveform->times.values,
                            .values = waveform->values.values,
                            .count = waveform->times.count};
    const Polyline rows = release == 1 ? whole : without_silent_ends(whole);
    const double start = waveform->delay + rows.times[0];
    return (Excitation){.waveform = waveform,
                        .start = start,
                        .end = start + polyline_duration(&rows),
                        .lead = rows.times[0] - whole.times[0],
                        .table.rows = rows};
}

static bool is_silent(const Numbers *values) {
    for (size_t k = 0; k < values->count; k++) {
        if (values->values[k] != 0) {
            return false;
        }
    }
    return true;
}

Status excitation_build(const Source *source, int64_t release, Pool *pool, Excitation *excitation,
                        Report *report) {
    const Waveform *waveform = &source->waveform;
    const bool from_file = waveform->kind == WAVEFORM_FILE;
    if (from_file && (waveform->times.count < 2 || is_silent(&waveform->values))) {
        return report_error(report, section_origin(&source->section, "file"),
                            "the 'file' of source '%s' holds no signal; give it at least two rows, "
                            "with values that are not all 0",
                            source->section.name);
    }
    *excitation = from_file ? file_excitation(waveform, release) : built_in_excitation(waveform);
    if (!(excitation->end > excitation->start)) {
        return report_error(report, section_origin(&source->section, "delay"),
                            "the 'delay' of source '%s' is far too long for its waveform; check "
                            "its unit",
                            source->section.name);
    }
    if (from_file) {
        (release == 1 ? analyse_points : analyse_table)(source, excitation, pool);
    } else {
        if (is_wavelet(waveform->kind) && needs_quadrature(source)) {
            analyse_points(source, excitation, pool);
        }
        excitation->peak = cabs(excitation_spectrum(excitation, excitation->frequency));
    }
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}

// Currents on the slots of PHASE_E act at half steps, as does a plane wave's E in TE.
static bool acts_at_half_steps(const Source *source, const Grid *grid) {
    if (source->kind == SOURCE_PLANE) {
        return grid->polarization == POLARIZATION_TE;
    }
    return slot_phase(component_slot(source->component, grid->polarization)) == PHASE_E;
}

bool excitation_step_table(const Source *source, const Grid *grid, Pool *pool,
                           Excitation *excitation) {
    SteppedTable *table = &excitation->table;
    if (!table->rows.areas) {
        return true;
    }
    table->shift = excitation->start - table->rows.times[0];
    table->dt = grid->dt;
    return stepped_table_sample(table, acts_at_half_steps(source, grid) ? 0.5 : 0, pool);
}

static bool numbers_equal(Numbers a, Numbers b) {
    return a.count == b.count &&
           (a.count == 0 || memcmp(a.values, b.values, a.count * sizeof *a.values) == 0);
}

bool waveforms_alike(const Waveform *a, const Waveform *b) {
    return a->kind == b->kind && a->frequency == b->frequency && a->band.low == b->band.low &&
           a->band.high == b->band.high && numbers_equal(a->times, b->times) &&
           numbers_equal(a->values, b->values);
}
