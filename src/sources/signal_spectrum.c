#include "sources/signal_spectrum.h"

#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "core/fft.h"

enum {
    LEAST_SAMPLES = 2048,
    MOST_SAMPLES = 1 << 19,
    PADDING = 8,
    MOST_BINS = 2 * MOST_SAMPLES,
    // A change is the time that change_time gives. Pauses are shortened to CHANGES_PER_PAUSE.
    SAMPLES_PER_CHANGE = 32,
    LEAST_SAMPLES_PER_CHANGE = 8,
    CHANGES_PER_PAUSE = 16
};

// Shares of the spectrum's peak.
static const double BAND_LEVEL = 0.1, NEGLIGIBLE_LEVEL = 1e-4;
// The band of a signal with DC starts at this share of its top.
static const double LOWEST_SHARE = 0.02;
// A table is quiet below this share of its largest value.
static const double QUIET_LEVEL = 1e-4;

static SignalSpectrum allocate(double duration, double least_count) {
    size_t count = LEAST_SAMPLES;
    while ((double)count < least_count && count < MOST_SAMPLES) {
        count *= 2;
    }
    return (SignalSpectrum){.count = count, .step = duration / (double)(count - 1)};
}

SignalSpectrum signal_spectrum_of(SignalValue *value, const void *signal, double duration,
                                  size_t least_count) {
    SignalSpectrum spectrum = allocate(duration, (double)least_count);
    spectrum.length = (size_t)fmax(2 * (double)spectrum.count, PADDING * LEAST_SAMPLES);
    spectrum.bins = calloc(spectrum.length, sizeof *spectrum.bins);
    if (spectrum.bins) {
        for (size_t k = 0; k < spectrum.count; k++) {
            spectrum.bins[k] = value(signal, (double)k * spectrum.step);
        }
        fft(spectrum.bins, spectrum.length, 1);
    }
    return spectrum;
}

static bool is_quiet(const Polyline *table, size_t end, double quiet) {
    return fmax(fabs(table->values[end - 1]), fabs(table->values[end])) < quiet;
}

// The time scale of a table: the integral of |value| over its total variation. It is 1 / ω for a
// sine, and half the width of a rectangle.
static double change_time(const Polyline *table) {
    const double *values = table->values, quiet = QUIET_LEVEL * polyline_largest(table);
    double area = 0, variation = fabs(values[0]) + fabs(values[table->count - 1]);
    for (size_t k = 1; k < table->count; k++) {
        const double length = is_quiet(table, k, quiet) ? 0 : table->times[k] - table->times[k - 1];
        area += (fabs(values[k - 1]) + fabs(values[k])) / 2 * length;
        variation += fabs(values[k] - values[k - 1]);
    }
    return area / variation;
}

SignalSpectrum signal_spectrum_of_table(const Polyline *table) {
    const double duration = polyline_duration(table);
    SignalSpectrum spectrum =
        allocate(duration, SAMPLES_PER_CHANGE * duration / change_time(table));
    spectrum.length = (size_t)fmin(PADDING * (double)spectrum.count, MOST_BINS);
    spectrum.bins = calloc(spectrum.length, sizeof *spectrum.bins);
    if (spectrum.bins) {
        for (size_t k = 0; k < spectrum.count; k++) {
            const double time = table->times[0] + (double)k * spectrum.step;
            spectrum.bins[k] = polyline_mean(table, time, spectrum.step);
        }
        fft(spectrum.bins, spectrum.length, 1);
    }
    return spectrum;
}

SignalBand signal_band(const SignalSpectrum *spectrum, bool weighted) {
    const size_t count = spectrum->length / 2;
    const double bin = 1 / ((double)spectrum->length * spectrum->step);
    size_t peak = 0, low = count, high = 0, highest = 0;
    double largest = 0;
    for (size_t k = 0; k < count; k++) {
        const double size = cabs(spectrum->bins[k]);
        peak = size > largest ? k : peak;
        largest = fmax(largest, size);
    }
    for (size_t k = 0; k < count; k++) {
        const double level = cabs(spectrum->bins[k]) / largest;
        low = level >= BAND_LEVEL && k < low ? k : low;
        high = level >= BAND_LEVEL ? k : high;
        const double gain = weighted ? (double)k / fmax((double)high, 1) : 1;
        highest = level * gain >= NEGLIGIBLE_LEVEL ? k : highest;
    }
    const double top = fmax((double)high, 1) * bin;
    const Band band = {fmax((double)low * bin, LOWEST_SHARE * top), top};
    return (SignalBand){.band = band,
                        .frequency = (double)peak * bin >= band.low ? (double)peak * bin : top / 2,
                        .highest = (double)(highest + 1) * bin,
                        .peak = largest * spectrum->step};
}

bool table_is_compact(const Polyline *table) {
    return LEAST_SAMPLES_PER_CHANGE * polyline_duration(table) <= MOST_SAMPLES * change_time(table);
}

Polyline table_compacted(const Polyline *table, Pool *pool) {
    const double quiet = QUIET_LEVEL * polyline_largest(table),
                 pause = CHANGES_PER_PAUSE * change_time(table);
    double *times = pool_allocate(pool, table->count, sizeof *times), paused = 0;
    for (size_t k = 1; times && k < table->count; k++) {
        const bool pauses = is_quiet(table, k, quiet);
        const double length = table->times[k] - table->times[k - 1];
        const double kept = pauses ? fmin(length, fmax(pause - paused, 0)) : length;
        paused = pauses ? paused + kept : 0;
        times[k] = times[k - 1] + kept;
    }
    Polyline compact = {.times = times, .values = table->values, .count = table->count};
    return times && polyline_integrate(&compact, pool) ? compact : *table;
}

Polyline table_expanded(const Polyline *signal, const Polyline *compacted, const Polyline *table,
                        Pool *pool) {
    const Polyline clock = {
        .times = compacted->times, .values = table->times, .count = table->count};
    double *times = pool_allocate(pool, signal->count, sizeof *times);
    double *values = pool_copy(pool, signal->values, signal->count, sizeof *values);
    if (pool->failed) {
        return (Polyline){0};
    }
    for (size_t k = 0; k < signal->count; k++) {
        times[k] = polyline_value(&clock, signal->times[k]) - table->times[0];
        if (k > 0 && times[k] - times[k - 1] > 2 * (signal->times[k] - signal->times[k - 1])) {
            values[k - 1] = values[k] = 0;
        }
    }
    return (Polyline){.times = times, .values = values, .count = signal->count};
}

static double fade(const SignalSpectrum *spectrum, size_t index, double taper) {
    const double from_end = fmin((double)index, (double)(spectrum->count - 1 - index));
    return pow(sin(PI / 2 * fmin(from_end * spectrum->step / taper, 1)), 2);
}

// Fading leaves some DC, which is removed.
Polyline signal_quadrature(SignalSpectrum *spectrum, double taper, Pool *pool) {
    const size_t count = spectrum->count, length = spectrum->length;
    double *times = pool_allocate(pool, count, sizeof *times);
    double *values = pool_allocate(pool, count, sizeof *values);
    if (!times || !values) {
        return (Polyline){0};
    }
    memset(spectrum->bins + length / 2, 0, length / 2 * sizeof *spectrum->bins);
    fft(spectrum->bins, length, -1);
    double sum = 0, fade_sum = 0;
    for (size_t k = 0; k < count; k++) {
        times[k] = (double)k * spectrum->step;
        values[k] = 2 * cimag(spectrum->bins[k]) / (double)length * fade(spectrum, k, taper);
        sum += values[k];
        fade_sum += fade(spectrum, k, taper);
    }
    for (size_t k = 0; k < count; k++) {
        values[k] -= sum / fade_sum * fade(spectrum, k, taper);
    }
    return (Polyline){.times = times, .values = values, .count = count};
}
