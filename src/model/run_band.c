#include "model/run_band.h"

#include <math.h>

#include "monitors/frequencies.h"

// Shares of a spectrum's peak. In a tail, an error may disturb the fields as much as the allowed
// one does at the first level. At the second, the energy is below the default `decay`.
static const double FULL_LEVEL = 0.5, FAINT_LEVEL = 1e-4;
// A carrier counts with this share of it on either side, as the narrowest Gaussian does.
static const double LEAST_HALF_WIDTH = 0.025;
// As a share of the carrier: the standard deviation of the spectrum of a continuous wave's rise.
static const double RISE_SPREAD = 0.21;
// The ratio of a band's ends, where a table's spectrum reaches 0 Hz, and that of a tail's ends.
static const double WIDEST_BAND = 1000, WIDEST_TAIL = 16;
enum { TAIL_TRIALS = 16 };

static Band hull(Band a, Band b) {
    return (Band){fmin(a.low, b.low), fmax(a.high, b.high)};
}

// A wavelet's own band ends at -40 dB. Here it ends at -18 dB, as a Gaussian's does.
static Band strong_band(const Excitation *excitation) {
    const double peak = excitation->frequency;
    const Band least = {peak * (1 - LEAST_HALF_WIDTH), peak * (1 + LEAST_HALF_WIDTH)};
    switch (excitation->waveform->kind) {
    case WAVEFORM_RICKER:
        return (Band){0.22 * peak, 2.14 * peak};
    case WAVEFORM_GAUSSIAN_DOT:
    case WAVEFORM_GAUSSIAN_DOT_NORM:
        return (Band){0.076 * peak, 2.67 * peak};
    case WAVEFORM_FILE:
        return hull(least, (Band){fmax(excitation->band.low, excitation->band.high / WIDEST_BAND),
                                  excitation->band.high});
    default:
        return hull(least, excitation->band);
    }
}

static Band read_band(const Excitations *excitations, const Monitor *monitor) {
    Band band = {INFINITY, 0};
    if (monitor->kind == MONITOR_RESONANCE || monitor->kind == MONITOR_BANDS) {
        band = monitor_band(excitations, monitor);
    }
    const size_t count = frequency_count(excitations, monitor);
    for (size_t k = 0; k < count; k++) {
        const double frequency = frequency_at(excitations, monitor, k);
        band = hull(band, (Band){frequency, frequency});
    }
    band.low = band.low > 0 ? band.low : band.high / WIDEST_BAND;
    return band.high > 0 ? band : (Band){INFINITY, 0};
}

// The spectrum of a continuous wave falls as that of a step, times that of its rise. It counts as 1
// within a quarter of LEAST_HALF_WIDTH.
static double level_at(const Excitations *excitations, double frequency) {
    double level = excitations_pulse_level(excitations, frequency);
    for (size_t k = 0; k < excitations->count; k++) {
        const Waveform *waveform = excitations->items[k].waveform;
        if (waveform->kind == WAVEFORM_CONTINUOUS) {
            const double offset = fabs(frequency / waveform->frequency - 1);
            const double rise = exp(-offset * offset / (2 * RISE_SPREAD * RISE_SPREAD));
            level = fmax(level, LEAST_HALF_WIDTH / offset / 4 * rise);
        }
    }
    return level;
}

// The factor, towards `farthest`, from the band's edge to where the sources are faint. It is 1 if
// there is no tail. A spectrum has zeros, so the search comes from outside.
static double tail_ratio(const Excitations *excitations, double edge, double farthest) {
    double ratio = farthest;
    for (int k = 0; k < TAIL_TRIALS; k++) {
        const double nearer = pow(ratio, 1 / sqrt(2));
        if (level_at(excitations, edge * nearer) >= FAINT_LEVEL) {
            return ratio;
        }
        ratio = nearer;
    }
    return 1;
}

static void add_tail(const Excitations *excitations, double edge, double farthest, RunBand *run) {
    const double ratio = tail_ratio(excitations, edge, farthest);
    for (int k = 0; k < RUN_TAIL_SAMPLES && ratio != 1; k++) {
        const int steps = ratio > 1 ? k + 1 : RUN_TAIL_SAMPLES - k;
        const double frequency = edge * pow(ratio, (double)steps / RUN_TAIL_SAMPLES);
        const double level = fmax(level_at(excitations, frequency), FAINT_LEVEL / 10);
        run->samples[run->count++] = (BandSample){frequency, fmax(FULL_LEVEL / level, 1)};
    }
}

static Band band_of_sources(const Excitations *excitations) {
    Band band = {INFINITY, 0};
    for (size_t k = 0; k < excitations->count; k++) {
        band = hull(band, strong_band(&excitations->items[k]));
    }
    return band;
}

Band run_read_band(const Scenario *scenario, const Excitations *excitations) {
    Band band = {INFINITY, 0};
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        band = hull(band, read_band(excitations, &scenario->monitors[k]));
    }
    return band.high > 0 ? band : band_of_sources(excitations);
}

RunBand run_band_of(const Scenario *scenario, const Excitations *excitations) {
    const Band band = hull(band_of_sources(excitations), run_read_band(scenario, excitations));
    RunBand run = {.band = band};
    add_tail(excitations, band.low, 1 / WIDEST_TAIL, &run);
    run.first_in_band = run.count;
    for (int k = 0; k < RUN_BAND_SAMPLES; k++) {
        const double share = (double)k / (RUN_BAND_SAMPLES - 1);
        run.samples[run.count++] = (BandSample){band.low * pow(band.high / band.low, share), 1};
    }
    add_tail(excitations, band.high, WIDEST_TAIL, &run);
    return run;
}
