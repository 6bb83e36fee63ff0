#include "sources/stack_traces.h"

#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "core/fft.h"

enum {
    SHORTEST = 256,
    LONG_ENOUGH = 1 << 14, // no transform grows past this, or past MOST_GROWTH times its first size
    MOST_GROWTH = 4,
    MOST_FINE_SAMPLES = 1 << 22,
    MANY_SAMPLES = 1 << 18, // worth the threads
    MOST_SAMPLES = 1 << 27, // of all traces together
};

// Samples in a period of the band's highest frequency, and in one of the highest that is kept.
static const double BAND_SAMPLES = 10, TOP_SAMPLES = 5;
// The spectrum ends at this multiple of the band's top, or where k w / 2 reaches NEAR_CUTOFF. It is
// whole up to a share of that.
static const double WIDEST_SPECTRUM = 4, NEAR_CUTOFF = 0.8, WHOLE_SHARE = 0.7;
// Shares of the wave's peak: a trace has ended below the first, and is left out below the second.
static const double QUIET = 1e-5, SILENT = 1e-8;
// A pulse that is above this level at time 0 starts later, by up to so many times its length.
static const double ABRUPT = 3e-5, LONGEST_LEAD = 4;

// The traces over one period of a transform. Its last quarter stands for the time before the
// waveform's start.
typedef struct {
    const Excitation *excitation;
    LayeredWave *stack;
    const TraceKey *keys;
    size_t count, length;
    StackTraces *traces;
    float *samples;   // [trace][length]; at first their spectra, as real and imaginary parts
    double *envelope; // the largest of all traces at each sample, over the waveform's peak
    double peak;      // of the waveform
} Synthesis;

static bool is_continuous(const Excitation *excitation) {
    return excitation->waveform->kind == WAVEFORM_CONTINUOUS;
}

TraceClock trace_clock(const PlaneWave *wave, const Excitation *excitation) {
    const Grid *grid = wave->medium.media->grid;
    const double high = fmax(excitation->band.high, excitation->frequency);
    double widest = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        widest = fmax(widest, fabs(wave->direction[axis]) * axis_largest_cell(grid, axis));
    }
    const double half_turn =
        cabs(launch_medium_k(wave->medium, high)) * widest / grid_reference_length(grid) / 2;
    const double limit =
        high * fmax(fmin(WIDEST_SPECTRUM, NEAR_CUTOFF / half_turn), 1 / WHOLE_SHARE);
    const bool fits = !is_continuous(excitation) && excitation->highest <= limit;
    const double top = fits ? excitation->highest : limit;
    const double rate = fmax(BAND_SAMPLES * high, TOP_SAMPLES * top);
    const double period = is_continuous(excitation) ? ceil(rate / high) : 1;
    return (TraceClock){is_continuous(excitation) ? 1 / (period * high) : 1 / rate,
                        fits ? top : WHOLE_SHARE * top, top, (int64_t)period};
}

static double pulse_value(const Excitation *excitation, double time) {
    const double value = excitation_value(excitation, time);
    return is_continuous(excitation)
               ? value - excitation_value(excitation, time - 1 / excitation->frequency)
               : value;
}

// The samples since the waveform's start that an index of a transform stands for.
static int64_t signed_index(size_t index, size_t length) {
    return (int64_t)index - (4 * index < 3 * length ? 0 : (int64_t)length);
}

// A table may have edges, so it is sampled as finely as the steps are. NULL if memory ran out.
static double complex *pulse_spectrum(Synthesis *synthesis, Pool *pool) {
    const Excitation *excitation = synthesis->excitation;
    double step = synthesis->traces->clock.step;
    size_t count = synthesis->length;
    while (excitation->waveform->kind == WAVEFORM_FILE && count < MOST_FINE_SAMPLES &&
           step > synthesis->stack->wave->medium.media->grid->dt) {
        step /= 2;
        count *= 2;
    }
    double complex *bins = pool_allocate(pool, count, sizeof *bins);
    for (size_t n = 0; bins && n < count; n++) {
        const double time = excitation->start + (double)signed_index(n, count) * step;
        const double value = pulse_value(excitation, time);
        synthesis->peak = fmax(synthesis->peak, fabs(value));
        bins[n] = value / (double)count;
    }
    if (bins) {
        fft(bins, count, 1);
    }
    return bins;
}

static double pass_share(const TraceClock *clock, double hertz) {
    return hertz <= clock->full
               ? 1
               : pow(cos(PI / 2 * (hertz - clock->full) / (clock->top - clock->full)), 2);
}

// The mean of a pulse is taken at a frequency just above 0.
static void fill_spectra(const Synthesis *synthesis, const double complex *pulse) {
    StackTraces *traces = synthesis->traces;
    const double bin = 1 / ((double)synthesis->length * traces->clock.step);
    double largest = 0, removed = 0;
    for (size_t f = 0; (double)f * bin < traces->clock.top; f++) {
        const double hertz = fmax((double)f, 1e-3) * bin, share = pass_share(&traces->clock, hertz);
        largest = fmax(largest, cabs(pulse[f]));
        removed = fmax(removed, (1 - share) * cabs(pulse[f]));
        layered_wave_solve_profile(synthesis->stack, hertz);
        const double complex drive =
            (f > 0 ? 2 : 1) * share * pulse[f] *
            launch_medium_e_per_volt(synthesis->stack->wave->medium, hertz);
        for (size_t k = 0; k < synthesis->count; k++) {
            const TraceKey key = synthesis->keys[k];
            const double complex value =
                drive * synthesis->stack->profile[key.point][key.axis] / traces->unit[key.phase];
            float *parts = synthesis->samples + k * synthesis->length + 2 * f;
            parts[0] = (float)creal(value);
            parts[1] = (float)cimag(value);
        }
    }
    traces->filtered = removed / largest;
}

// Replaces a spectrum with its samples.
static void invert(float *samples, size_t length, double complex *work) {
    bool empty = true;
    for (size_t f = 0; f < length; f++) {
        work[f] = 2 * f < length ? samples[2 * f] + I * samples[2 * f + 1] : 0;
        empty &= work[f] == 0;
    }
    if (!empty) {
        fft(work, length, -1);
        for (size_t n = 0; n < length; n++) {
            samples[n] = (float)creal(work[n]);
        }
    }
}

// False if memory ran out.
static bool synthesise(Synthesis *synthesis, Pool *pool) {
    const size_t length = synthesis->length, count = synthesis->count;
    synthesis->samples = pool_allocate(pool, count * length, sizeof(float));
    synthesis->envelope = pool_allocate(pool, length, sizeof(double));
    const double complex *pulse = pulse_spectrum(synthesis, pool);
    if (pool->failed) {
        return false;
    }
    fill_spectra(synthesis, pulse);
    bool had_memory = true;
#pragma omp parallel reduction(&& : had_memory) if (count * length > MANY_SAMPLES)
    {
        double complex *work = malloc(length * sizeof *work);
        had_memory = work != NULL;
#pragma omp for
        for (size_t k = 0; k < count; k++) {
            if (work) {
                invert(synthesis->samples + k * length, length, work);
            }
        }
        free(work);
    }
    for (size_t n = 0; n < count * length; n++) {
        double *largest = &synthesis->envelope[n & (length - 1)];
        *largest = fmax(*largest, fabsf(synthesis->samples[n]) / synthesis->peak);
    }
    return had_memory;
}

// What is left where the end of the traces meets their beginning.
static double level_at_seam(const Synthesis *synthesis) {
    double level = 0;
    for (size_t n = 5 * synthesis->length / 8; n < 7 * synthesis->length / 8; n++) {
        level = fmax(level, synthesis->envelope[n]);
    }
    return level;
}

// A current with a mean that it should not have would leave a charge behind. So the sum of what was
// cut off is put back, as a smooth bump from the first sample to the last.
static void restore_sum(float *samples, int64_t count, double missing) {
    for (int64_t n = 0; n < count; n++) {
        const double rise = sin(PI * (double)(n + 1) / (double)(count + 1));
        samples[n] += (float)(missing * 2 * rise * rise / (double)(count + 1));
    }
}

// Copies the samples from `first` up to `end`, after the leading zeros. NULL if all are negligible.
static const float *keep_trace(const Synthesis *synthesis, const float *all, int64_t first,
                               int64_t end, Pool *pool) {
    const StackTraces *traces = synthesis->traces;
    double largest = 0, missing = 0;
    for (size_t n = 0; n < synthesis->length; n++) {
        largest = fmax(largest, fabsf(all[n]));
        missing += all[n];
    }
    float *kept = largest > SILENT * synthesis->peak
                      ? pool_allocate(pool, (size_t)traces->length, sizeof *kept)
                      : NULL;
    if (!kept) {
        return NULL;
    }
    for (int64_t n = first; n < end; n++) {
        kept[TRACE_STENCIL + n - first] = all[n < 0 ? n + (int64_t)synthesis->length : n];
        missing -= kept[TRACE_STENCIL + n - first];
    }
    restore_sum(kept + TRACE_STENCIL, end - first, missing);
    const int64_t period = traces->clock.period;
    for (int64_t n = period; is_continuous(synthesis->excitation) && n < traces->length; n++) {
        kept[n] += kept[n - period];
    }
    return kept;
}

// The largest level before a sample since the waveform's start.
static double level_before(const Synthesis *synthesis, int64_t sample) {
    double level = 0;
    for (size_t n = 0; n < synthesis->length; n++) {
        level =
            fmax(level, signed_index(n, synthesis->length) < sample ? synthesis->envelope[n] : 0);
    }
    return level;
}

// The first sample that is kept, of those from `first` on. A pulse that would be cut off by the
// run's start is given a lead.
static int64_t fit_into_run(const Synthesis *synthesis, int64_t first) {
    const Excitation *excitation = synthesis->excitation;
    StackTraces *traces = synthesis->traces;
    const double step = traces->clock.step;
    const int64_t at_zero = (int64_t)fmax(ceil(-excitation->start / step), (double)first);
    if (is_continuous(excitation) || level_before(synthesis, at_zero) <= ABRUPT) {
        return at_zero;
    }
    const double longest = LONGEST_LEAD * (excitation->end - excitation->start);
    first = (int64_t)fmax((double)first, (double)at_zero - ceil(longest / step));
    traces->lead = (double)(at_zero - first + TRACE_STENCIL) * step;
    return first;
}

static void keep_traces(const Synthesis *synthesis, Pool *pool) {
    StackTraces *traces = synthesis->traces;
    int64_t first = 0, end = 0;
    for (size_t n = 0; n < synthesis->length; n++) {
        const int64_t index = signed_index(n, synthesis->length);
        const double level = synthesis->envelope[n];
        const bool is_near = index >= 0 && index < (int64_t)synthesis->length / 2;
        if (level > (is_near ? QUIET / 10 : QUIET)) {
            first = index_min(first, index);
            end = index_max(end, index + 1);
        }
    }
    first = fit_into_run(synthesis, first);
    traces->early = level_before(synthesis, first);
    traces->late = level_at_seam(synthesis);
    traces->start = (double)(first - TRACE_STENCIL) * traces->clock.step;
    traces->length = end - first + 2 * (int64_t)TRACE_STENCIL + traces->clock.period;
    const float **samples = (const float **)pool_allocate(pool, synthesis->count, sizeof *samples);
    for (size_t k = 0; samples && k < synthesis->count; k++) {
        samples[k] =
            keep_trace(synthesis, synthesis->samples + k * synthesis->length, first, end, pool);
    }
    traces->samples = samples;
}

// The pulse and its first echo fill at most half of it, and no echo can skip the seam.
static size_t first_length(const Excitation *excitation, const LayeredWave *stack,
                           TraceClock clock) {
    const double time = excitation->end - excitation->start +
                        4 * layered_wave_transit(stack, excitation->frequency);
    size_t length = SHORTEST;
    while ((double)length < 2 * (time / clock.step + (double)clock.period) &&
           length <= MOST_SAMPLES) {
        length *= 2;
    }
    return length;
}

static void choose_units(LaunchMedium medium, double frequency, double unit[PHASE_COUNT]) {
    unit[PHASE_E] = cabs(launch_medium_e_per_volt(medium, frequency));
    unit[PHASE_H] = unit[PHASE_E] * cabs(launch_medium_k(medium, frequency) /
                                         media_immittance(medium.media, medium.h, frequency));
}

Status stack_traces_create(const SourceBuilder *builder, LayeredWave *stack, const TraceKey *keys,
                           size_t count, StackTraces *traces, Report *report) {
    const Excitation *excitation = builder->excitation;
    *traces = (StackTraces){.clock = trace_clock(stack->wave, excitation)};
    choose_units(stack->wave->medium, excitation->frequency, traces->unit);
    const size_t first = first_length(excitation, stack, traces->clock);
    if (first * count > MOST_SAMPLES) {
        return report_error(report, section_origin(&builder->source->section, "band"),
                            "the wave of source '%s' in its layers would take over %d samples; "
                            "give it a shorter pulse or a smaller 'size', or use a beam",
                            builder->source->section.name, MOST_SAMPLES);
    }
    Pool pool = {0};
    Synthesis synthesis = {excitation, stack, keys, count, .length = first, .traces = traces};
    bool made = synthesise(&synthesis, &pool);
    while (made && level_at_seam(&synthesis) > QUIET &&
           (synthesis.length < LONG_ENOUGH || synthesis.length < MOST_GROWTH * first) &&
           MOST_GROWTH * synthesis.length * count <= MOST_SAMPLES) {
        pool_free(&pool);
        pool = (Pool){0};
        synthesis.length *= 2;
        made = synthesise(&synthesis, &pool);
    }
    if (made) {
        keep_traces(&synthesis, builder->currents->pool);
    }
    pool_free(&pool);
    return made && !builder->currents->pool->failed ? STATUS_OK : report_out_of_memory(report);
}
