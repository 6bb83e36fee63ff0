#include "model/waveform.h"

#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "core/fft.h"

enum {
    LEAST_SAMPLES = 2048,
    MOST_SAMPLES = 1 << 19,
    SAMPLES_PER_ROW = 4,
    LEAST_FFT_LENGTH = 1 << 14,
    MOST_INTEGRAL_STEPS = 1 << 22
};

// Shares of a file's spectral peak.
static const double FILE_BAND_LEVEL = 0.1, FILE_NEGLIGIBLE_LEVEL = 1e-4;
// The band of a file with DC starts at this share of its top.
static const double FILE_LOWEST_SHARE = 0.02;
// The share of the duration over which the quadrature fades in, and out.
static const double TAPER_SHARE = 0.15;

static double file_value(const Waveform *waveform, double elapsed) {
    const double *times = waveform->times.values, *values = waveform->values.values;
    const double time = times[0] + elapsed;
    size_t low = 0, high = waveform->times.count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(times[middle] <= time ? &low : &high) = middle;
    }
    const double share = (time - times[low]) / (times[high] - times[low]);
    return values[low] + share * (values[high] - values[low]);
}

// A Ricker's or a file's value, before any phase shift.
static double plain_value(const Waveform *waveform, double elapsed) {
    return waveform->kind == WAVEFORM_RICKER ? ricker_value(waveform->frequency, elapsed)
                                             : file_value(waveform, elapsed);
}

static double duration_of(const Excitation *excitation) {
    return excitation->end - excitation->start;
}

static double quadrature_value(const Excitation *excitation, double elapsed) {
    const size_t last = excitation->quadrature_count - 1;
    const double place = elapsed / duration_of(excitation) * (double)last;
    const size_t low = (size_t)fmin(place, (double)last - 1);
    const double *pair = &excitation->quadrature[low];
    return pair[0] + (place - (double)low) * (pair[1] - pair[0]);
}

static double complex unshifted_signal(const Excitation *excitation, double elapsed) {
    const Waveform *waveform = excitation->waveform;
    switch (waveform->kind) {
    case WAVEFORM_CONTINUOUS:
        return continuous_signal(waveform->frequency, elapsed);
    case WAVEFORM_GAUSSIAN:
        return gaussian_signal(&excitation->gaussian, elapsed);
    default:
        return plain_value(waveform, elapsed) +
               I * (excitation->quadrature ? quadrature_value(excitation, elapsed) : 0);
    }
}

double complex excitation_analytic(const Excitation *excitation, double time) {
    const Waveform *waveform = excitation->waveform;
    if (time < excitation->start ||
        (time >= excitation->end && waveform->kind != WAVEFORM_CONTINUOUS)) {
        return 0;
    }
    return cexp(I * waveform->phase) * unshifted_signal(excitation, time - excitation->start);
}

double excitation_value(const Excitation *excitation, double time) {
    return creal(excitation_analytic(excitation, time));
}

double complex excitation_spectrum(const Excitation *excitation, double frequency) {
    const Waveform *waveform = excitation->waveform;
    if (waveform->kind == WAVEFORM_CONTINUOUS) {
        return cexp(I * (waveform->phase + 2 * PI * waveform->frequency * excitation->start));
    }
    // The midpoint rule is exact while no alias of the spectrum reaches `frequency`.
    const double unaliased = 1.5 * duration_of(excitation) * (excitation->highest + frequency);
    const double needed = fmax(ceil(unaliased), (double)excitation->quadrature_count);
    const int count = (int)fmin(needed, MOST_INTEGRAL_STEPS);
    const double step = duration_of(excitation) / count;
    double complex sum = 0;
    for (int k = 0; k < count; k++) {
        const double time = excitation->start + (k + 0.5) * step;
        sum += excitation_value(excitation, time) * cexp(I * 2 * PI * frequency * time);
    }
    return sum * step;
}

// Sets a file's band from the first `count` bins of its spectrum, which lie `bin` Hz apart.
static void measure_band(const double complex *spectrum, size_t count, double bin,
                         Excitation *excitation) {
    size_t peak = 0, low = count, high = 0, highest = 0;
    for (size_t k = 1; k < count; k++) {
        peak = cabs(spectrum[k]) > cabs(spectrum[peak]) ? k : peak;
    }
    for (size_t k = 0; k < count; k++) {
        const double level = cabs(spectrum[k]) / cabs(spectrum[peak]);
        low = level >= FILE_BAND_LEVEL && k < low ? k : low;
        high = level >= FILE_BAND_LEVEL ? k : high;
        highest = level >= FILE_NEGLIGIBLE_LEVEL ? k : highest;
    }
    const double top = fmax((double)high, 1) * bin;
    excitation->band = (Band){fmax((double)low * bin, FILE_LOWEST_SHARE * top), top};
    excitation->highest = (double)(highest + 1) * bin;
    const bool peak_in_band = (double)peak * bin >= excitation->band.low;
    excitation->frequency = peak_in_band ? (double)peak * bin : top / 2;
}

static double taper(size_t index, size_t count) {
    const double share = (double)index / (double)(count - 1);
    return pow(sin(PI / 2 * fmin(fmin(share, 1 - share) / TAPER_SHARE, 1)), 2);
}

// The Hilbert transform has long tails. They are faded out, and the DC that this leaves is removed.
static void keep_quadrature(double complex *spectrum, size_t length, double *quadrature,
                            size_t count) {
    memset(spectrum + length / 2, 0, length / 2 * sizeof *spectrum);
    fft(spectrum, length, -1);
    double sum = 0, taper_sum = 0;
    for (size_t k = 0; k < count; k++) {
        quadrature[k] = 2 * cimag(spectrum[k]) / (double)length * taper(k, count);
        sum += quadrature[k];
        taper_sum += taper(k, count);
    }
    for (size_t k = 0; k < count; k++) {
        quadrature[k] -= sum / taper_sum * taper(k, count);
    }
}

// False if memory ran out.
static bool analyse(Excitation *excitation, Pool *pool) {
    const Waveform *waveform = excitation->waveform;
    size_t count = LEAST_SAMPLES;
    while (count < SAMPLES_PER_ROW * waveform->times.count && count < MOST_SAMPLES) {
        count *= 2;
    }
    const size_t length = (size_t)fmax(2 * (double)count, LEAST_FFT_LENGTH);
    const double step = duration_of(excitation) / (double)(count - 1);
    double *quadrature = pool_allocate(pool, count, sizeof *quadrature);
    double complex *spectrum = quadrature ? calloc(length, sizeof *spectrum) : NULL;
    if (!spectrum) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        spectrum[k] = plain_value(waveform, (double)k * step);
    }
    fft(spectrum, length, 1);
    if (waveform->kind == WAVEFORM_FILE) {
        measure_band(spectrum, length / 2, 1 / ((double)length * step), excitation);
    }
    keep_quadrature(spectrum, length, quadrature, count);
    excitation->quadrature = quadrature;
    excitation->quadrature_count = count;
    free(spectrum);
    return true;
}

static PulseExtent extent_of(const Waveform *waveform, GaussianPulse *gaussian) {
    const Numbers *times = &waveform->times;
    switch (waveform->kind) {
    case WAVEFORM_CONTINUOUS:
        return continuous_extent(waveform->frequency);
    case WAVEFORM_GAUSSIAN:
        *gaussian = gaussian_covering(waveform->band);
        return gaussian->extent;
    case WAVEFORM_RICKER:
        return ricker_extent(waveform->frequency);
    default:
        return (PulseExtent){.duration = times->values[times->count - 1] - times->values[0]};
    }
}

static bool is_silent(const Numbers *values) {
    for (size_t k = 0; k < values->count; k++) {
        if (values->values[k] != 0) {
            return false;
        }
    }
    return true;
}

Status excitation_build(const Source *source, Pool *pool, Excitation *excitation, Report *report) {
    const Waveform *waveform = &source->waveform;
    const bool from_file = waveform->kind == WAVEFORM_FILE;
    if (from_file && (waveform->times.count < 2 || is_silent(&waveform->values))) {
        return report_error(report, section_origin(&source->section, "file"),
                            "the 'file' of source '%s' holds no signal; give it at least two rows, "
                            "with values that are not all 0",
                            source->section.name);
    }
    GaussianPulse gaussian = {0};
    const PulseExtent extent = extent_of(waveform, &gaussian);
    const double start = waveform->delay + (from_file ? waveform->times.values[0] : 0);
    *excitation = (Excitation){.waveform = waveform,
                               .band = extent.band,
                               .frequency = waveform->frequency,
                               .highest = extent.highest,
                               .start = start,
                               .end = start + extent.duration,
                               .gaussian = gaussian};
    if (!(excitation->end > start)) {
        return report_error(report, section_origin(&source->section, "delay"),
                            "the 'delay' of source '%s' is far too long for its waveform; check "
                            "its unit",
                            source->section.name);
    }
    const bool is_ricker = waveform->kind == WAVEFORM_RICKER;
    excitation->quadrature_count = is_ricker ? LEAST_SAMPLES : 0;
    const bool is_real =
        (source->kind == SOURCE_POINT || source->kind == SOURCE_LINE) && waveform->phase == 0;
    const bool tabulated = from_file || (is_ricker && !is_real);
    return !tabulated || analyse(excitation, pool) ? STATUS_OK : report_out_of_memory(report);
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
