#include "monitors/frequencies.h"
#include "model/model.h"

enum { DEFAULT_COUNT = 101 };

Band monitor_band(const Model *model, const Monitor *monitor) {
    return monitor->band.high > 0 ? monitor->band : model->excitations.band;
}

bool names_no_frequencies(const Monitor *monitor) {
    return monitor->frequencies.count == 0 && monitor->band.high == 0 && monitor->count == 0;
}

// The lowest frequency of a continuous source that lies above `floor`, or INFINITY.
static double next_carrier(const Scenario *scenario, double floor) {
    double next = INFINITY;
    for (size_t s = 0; s < scenario->source_count; s++) {
        const Waveform *waveform = &scenario->sources[s].waveform;
        if (waveform->kind == WAVEFORM_CONTINUOUS && waveform->frequency > floor) {
            next = fmin(next, waveform->frequency);
        }
    }
    return next;
}

static size_t carrier_count(const Scenario *scenario) {
    size_t count = 0;
    for (double carrier = next_carrier(scenario, 0); isfinite(carrier); count++) {
        carrier = next_carrier(scenario, carrier);
    }
    return count;
}

static double carrier_at(const Scenario *scenario, size_t k) {
    double carrier = 0;
    for (size_t passed = 0; passed <= k; passed++) {
        carrier = next_carrier(scenario, carrier);
    }
    return carrier;
}

size_t frequency_count(const Model *model, const Monitor *monitor) {
    const bool by_default = names_no_frequencies(monitor);
    if (monitor->kind == MONITOR_RESONANCE || (monitor->kind == MONITOR_PROBE && by_default)) {
        return 0;
    }
    if (monitor->frequencies.count > 0) {
        return monitor->frequencies.count;
    }
    if (by_default && model->excitations.continuous) {
        return carrier_count(model->scenario);
    }
    const Band band = monitor_band(model, monitor);
    if (band.low == band.high) {
        return 1;
    }
    if (monitor->count > 0) {
        return (size_t)monitor->count;
    }
    return monitor->kind == MONITOR_FIELD ? 1 : DEFAULT_COUNT;
}

double frequency_at(const Model *model, const Monitor *monitor, size_t k) {
    if (monitor->frequencies.count > 0) {
        return monitor->frequencies.values[k];
    }
    if (names_no_frequencies(monitor) && model->excitations.continuous) {
        return carrier_at(model->scenario, k);
    }
    const Band band = monitor_band(model, monitor);
    const size_t count = frequency_count(model, monitor);
    if (count == 1) {
        return monitor->band.high > 0 ? (band.low + band.high) / 2
                                      : model->excitations.main_frequency;
    }
    return band.low + (band.high - band.low) * (double)k / (double)(count - 1);
}
