#include "sources/stack_incident.h"

#include <math.h>

#include "core/format.h"
#include "sources/delay_fit.h"

// A larger share of the wave that is lost or misfitted gets a warning.
static const double LARGEST_ERROR = 1e-3;
// Ringing that is cut off lies in one narrow line of the spectrum, so less of it matters.
static const double LARGEST_RINGING = 1e-4;

typedef struct {
    const float *samples;
    int32_t delay; // in samples
    Phase phase;
} DelayedTrace;

typedef struct {
    StackTraces traces;
    const DelayedTrace *signals;
    const Excitation *excitation;
    double dt;
} Playback;

// The current at `site` has `density` times the wave's field at `partner`.
typedef struct {
    Site site, partner;
    double density;
} Link;

// The traces and signals are numbered as they are first needed. Both maps hold that number plus 1.
typedef struct {
    LayeredWave stack;
    DelayFit fit;
    StackTraces traces;
    LIST(TraceKey) keys;
    LIST(DelayedTrace) signals;
    uint32_t (*trace_numbers)[AXES_3D]; // [point][component]
    uint32_t *signal_numbers;           // [trace][tap]
    Pool pool;
} Incident;

// Lagrange's weights on the samples from the one that is returned. `time` counts from the
// waveform's start.
static int64_t weights_at(const StackTraces *traces, double time, double weights[TRACE_STENCIL]) {
    const double place = fmin(fmax((time - traces->start) / traces->clock.step, -1e15), 1e15);
    const double first = floor(place) - (0.5 * TRACE_STENCIL - 1);
    for (int k = 0; k < TRACE_STENCIL; k++) {
        double above = 1, below = 1;
        for (int other = 0; other < TRACE_STENCIL; other++) {
            above *= other == k ? 1 : place - first - other;
            below *= other == k ? 1 : k - other;
        }
        weights[k] = above / below;
    }
    return (int64_t)first;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other generators change their state
static void play(const SignalGenerator *generator, int64_t step, double *state, Real *signals) {
    (void)state;
    const Playback *playback = generator->data;
    const StackTraces *traces = &playback->traces;
    const int64_t last = traces->length - TRACE_STENCIL, period = traces->clock.period;
    const double time = (double)step * playback->dt - playback->excitation->start;
    double weights[PHASE_COUNT][TRACE_STENCIL];
    const int64_t first[PHASE_COUNT] = {
        [PHASE_H] = weights_at(traces, time + playback->dt / 2, weights[PHASE_H]),
        [PHASE_E] = weights_at(traces, time, weights[PHASE_E])};
    for (size_t n = 0; n < generator->signal_count; n++) {
        const DelayedTrace *signal = &playback->signals[n];
        int64_t from = index_max(first[signal->phase] - signal->delay, 0);
        if (from > last) {
            from = period > 1 ? from - round_up(from - last, period) : last;
        }
        const float *s = signal->samples + from;
        const double *w = weights[signal->phase];
        _Static_assert(TRACE_STENCIL == 8, "the sum below has 8 terms");
        signals[n] = (Real)(((w[0] * s[0] + w[2] * s[2]) + (w[4] * s[4] + w[6] * s[6])) +
                            ((w[1] * s[1] + w[3] * s[3]) + (w[5] * s[5] + w[7] * s[7])));
    }
}

// Each pair has two.
static Link link_of(const TfsfPairs *pairs, size_t number) {
    const TfsfPair *pair = &pairs->items[number / 2];
    const double sign =
        pair->inward.sign * layered_wave_h_sign(pair->inside.slot, pair->inward.axis);
    return number % 2 == 0 ? (Link){pair->between, pair->inside, pair->between_density}
                           : (Link){pair->inside, pair->between, sign * pair->inside_density};
}

// False if memory ran out.
static bool list_needs(Incident *incident, const TfsfPairs *pairs) {
    for (size_t k = 0; k < 2 * pairs->count; k++) {
        const Site site = link_of(pairs, k).partner;
        const TraceKey key = {layered_wave_point(&incident->stack, site), slot_axis(site.slot),
                              slot_phase(site.slot)};
        uint32_t *number = &incident->trace_numbers[key.point][key.axis];
        if (*number == 0) {
            if (!LIST_PUSH(&incident->keys, key)) {
                return false;
            }
            *number = (uint32_t)incident->keys.count;
        }
        delay_fit_filter(&incident->fit, site)->is_wanted = true;
    }
    return true;
}

// The signals' generator must be the next that is added.
static void add_link(Incident *incident, Link link, Currents *currents) {
    const int64_t point = layered_wave_point(&incident->stack, link.partner);
    const size_t trace = incident->trace_numbers[point][slot_axis(link.partner.slot)] - 1;
    const float *samples = incident->traces.samples[trace];
    const Phase phase = slot_phase(link.partner.slot);
    const DelayFilter *filter = delay_fit_filter(&incident->fit, link.partner);
    const double density =
        link.density * incident->stack.wave->amplitude * incident->traces.unit[phase];
    for (uint32_t k = 0; samples && k < filter->count; k++) {
        const DelayTerm term = filter->terms[k];
        uint32_t *number = &incident->signal_numbers[trace * incident->fit.taps + term.tap];
        if (*number == 0) {
            const DelayedTrace signal = {samples, (int32_t)term.tap - EARLY_TAPS, phase};
            currents->pool->failed |= !LIST_PUSH(&incident->signals, signal);
            *number = (uint32_t)incident->signals.count;
        }
        currents_add(currents, link.site, density * term.weight,
                     (uint32_t)currents->signal_count + *number - 1);
    }
}

static void add_signals(const Incident *incident, SourceBuilder *builder) {
    Pool *pool = builder->currents->pool;
    const StackTraces *traces = &incident->traces;
    const size_t count = incident->signals.count;
    const Playback playback = {
        *traces, pool_copy(pool, incident->signals.items, count, sizeof(DelayedTrace)),
        builder->excitation, builder->media->grid->dt};
    currents_add_generator(
        builder->currents,
        (SignalGenerator){play, pool_copy(pool, &playback, 1, sizeof playback), count, 0});
    int64_t delay = 0;
    for (size_t k = 0; k < count; k++) {
        delay = index_max(delay, incident->signals.items[k].delay);
    }
    const int64_t last = traces->length + delay - TRACE_STENCIL - traces->clock.period;
    const double duration = builder->excitation->end - builder->excitation->start;
    builder->lag = fmax(traces->start + (double)last * traces->clock.step - duration, 0);
    builder->lead = traces->lead;
}

static void report_changes(const SourceBuilder *builder, const Incident *incident, Report *report) {
    const Section *section = &builder->source->section;
    const StackTraces *traces = &incident->traces;
    if (traces->late > LARGEST_RINGING) {
        report_warning(report, section_origin(section, "band"),
                       "the layers under source '%s' still ring at %.0f dB when its wave is cut "
                       "off, and that leaks from its box; give the layers some loss, or the source "
                       "a 'band' that leaves out their resonance and the lowest frequencies",
                       section->name, 20 * log10(traces->late));
    } else if (traces->early > LARGEST_ERROR) {
        report_warning(report, section_origin(section, "delay"),
                       "in its layers the wave of source '%s' begins before the run does, so %.0f "
                       "dB may leak from its box; give it a longer 'delay', or a narrower 'band'",
                       section->name, 20 * log10(traces->early));
    }
    if (traces->lead > 0) {
        report_note(report,
                    "all sources start %s later, since in its layers the wave of source '%s' "
                    "begins before its pulse, as under total reflection or at a table's edges",
                    format_quantity(traces->lead, "s", 3).text, section->name);
    }
    if (traces->filtered > WEAK_LEVEL) {
        report_warning(report, section_origin(section, "waveform"),
                       "on layers or a wall, the spectrum of source '%s' is faded out above %s, so "
                       "results there are too small; use a smoother waveform, or smaller cells",
                       section->name, format_quantity(traces->clock.full, "Hz", 3).text);
    }
    if (incident->fit.error > LARGEST_ERROR) {
        report_warning(report, section_origin(section, "angle"),
                       "along its layers the wave of source '%s' changes so fast with the "
                       "frequency that it may leak %.0f dB from its box; give it a narrower 'band'",
                       section->name, 20 * log10(incident->fit.error));
    }
}

static Status add_incident(SourceBuilder *builder, Incident *incident, const TfsfPairs *pairs,
                           Report *report) {
    Pool *pool = &incident->pool;
    incident->fit = delay_fit_create(&incident->stack, pool);
    incident->trace_numbers =
        pool_allocate(pool, (size_t)incident->stack.count, sizeof *incident->trace_numbers);
    if (pool->failed || !list_needs(incident, pairs)) {
        return report_out_of_memory(report);
    }
    TRY(delay_fit_solve(builder, &incident->fit, pool, report));
    TRY(stack_traces_create(builder, &incident->stack, incident->keys.items, incident->keys.count,
                            &incident->traces, report));
    incident->signal_numbers =
        pool_allocate(pool, incident->keys.count * incident->fit.taps, sizeof(uint32_t));
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < 2 * pairs->count; k++) {
        add_link(incident, link_of(pairs, k), builder->currents);
    }
    add_signals(incident, builder);
    report_changes(builder, incident, report);
    return STATUS_OK;
}

Status stack_incident_add(SourceBuilder *builder, PlaneWave *wave, const TfsfPairs *pairs,
                          Report *report) {
    Incident incident = {0};
    incident.stack = layered_wave_create(wave, &incident.pool);
    const Status status = add_incident(builder, &incident, pairs, report);
    wave->misfit = incident.fit.error;
    LIST_FREE(&incident.keys);
    LIST_FREE(&incident.signals);
    pool_free(&incident.pool);
    return status;
}
