#include "viewer/scope.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "sim/fields.h"
#include "sim/record.h"

enum { SAMPLES_PER_PERIOD = 16, STEADY_PERIODS_SHOWN = 10, STEADY_PERIODS_ANALYSED = 24 };

void scope_restart(Scope *scope, const Simulation *simulation) {
    const Model *model = simulation_model(simulation);
    const double stride = 1 / (SAMPLES_PER_PERIOD * model->excitations.band.high * model->grid.dt);
    scope->count = 0;
    scope->stride = isfinite(stride) ? index_max((int64_t)stride, 1) : 1;
    scope->dt = model->grid.dt;
    scope->band = model->excitations.band;
    scope->continuous = model->excitations.continuous;
}

bool same_point(const double a[AXES_3D], const double b[AXES_3D]) {
    return a[AXIS_X] == b[AXIS_X] && a[AXIS_Y] == b[AXIS_Y] && a[AXIS_Z] == b[AXIS_Z];
}

static bool same_place(const ProbePlace *a, const ProbePlace *b) {
    return a->number == b->number && same_point(a->position, b->position);
}

// Probes keep their order, so a trace that goes on lies at its new index or after it.
static void follow(Scope *scope, const ProbePlaces *places) {
    for (size_t k = 0; k < places->count; k++) {
        size_t old = k;
        while (old < scope->count && !same_place(&scope->traces[old].place, &places->items[k])) {
            old++;
        }
        if (old >= scope->count) {
            scope->traces[k] = (Trace){.place = places->items[k], .last_step = -1};
        } else if (old != k) {
            scope->traces[k] = scope->traces[old];
        }
    }
    scope->count = places->count;
}

static void append(Trace *trace, int64_t step, int64_t stride, const double fields[SLOTS_3D]) {
    enum { DROPPED = TRACE_LENGTH / 16 };
    if (step != trace->last_step + stride) {
        trace->count = 0;
    } else if (trace->count == TRACE_LENGTH) {
        trace->count -= DROPPED;
        memmove(trace->samples, trace->samples + DROPPED, trace->count * sizeof *trace->samples);
    }
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        trace->samples[trace->count][slot] = (float)fields[slot];
    }
    trace->count++;
    trace->last_step = step;
}

Status scope_sample(Scope *scope, const ProbePlaces *places, Simulation *simulation,
                    Report *report) {
    const int64_t step = simulation_status(simulation).step;
    follow(scope, places);
    for (size_t k = 0; k < scope->count && step % scope->stride == 0; k++) {
        Trace *trace = &scope->traces[k];
        if (trace->last_step != step) {
            double fields[SLOTS_3D] = {0};
            TRY(simulation_fields_at(simulation, trace->place.position, fields, report));
            append(trace, step, scope->stride, fields);
        }
    }
    return STATUS_OK;
}

int64_t scope_steps_allowed(const Scope *scope, int64_t step) {
    return scope->count ? scope->stride - step % scope->stride : INT64_MAX;
}

// The first sample to use: of a steady wave, only the last periods count.
static size_t first_sample(const Scope *scope, const Trace *trace, double periods) {
    const double wanted = periods / (scope->band.low * (double)scope->stride * scope->dt);
    return scope->continuous && wanted < (double)trace->count ? trace->count - (size_t)wanted : 0;
}

size_t trace_curve(const Scope *scope, const Trace *trace, Slot slot, double times[TRACE_LENGTH],
                   double values[TRACE_LENGTH]) {
    const size_t first = first_sample(scope, trace, STEADY_PERIODS_SHOWN);
    for (size_t k = first; k < trace->count; k++) {
        const int64_t step = trace->last_step - (int64_t)(trace->count - 1 - k) * scope->stride;
        times[k - first] = (double)step * scope->dt;
        values[k - first] = trace->samples[k][slot];
    }
    return trace->count - first;
}

void trace_spectrum(const Scope *scope, const Trace *trace, Slot slot,
                    double frequencies[SPECTRUM_LENGTH], double magnitudes[SPECTRUM_LENGTH]) {
    const size_t first = first_sample(scope, trace, STEADY_PERIODS_ANALYSED);
    const size_t count = trace->count - first;
    const double interval = (double)scope->stride * scope->dt;
    double weighted[TRACE_LENGTH];
    for (size_t k = 0; k < count; k++) {
        // Hann's window, scaled so that a sine gives its amplitude.
        const double hann = 4 * pow(sin(PI * ((double)k + 0.5) / (double)count), 2) / (double)count;
        weighted[k] = trace->samples[first + k][slot] * (scope->continuous ? hann : interval);
    }
    for (int line = 0; line < SPECTRUM_LENGTH; line++) {
        frequencies[line] = 1.5 * scope->band.high * line / (SPECTRUM_LENGTH - 1);
        const double complex turn = cexp(2 * PI * I * frequencies[line] * interval);
        double complex sum = 0;
        for (size_t k = 0; k < count; k++) {
            sum = sum * turn + weighted[k];
        }
        magnitudes[line] = cabs(sum);
    }
}
