#include "monitors/frequencies.h"

enum { DEFAULT_COUNT = 101, DEFAULT_MODES_COUNT = 11 };

Band monitor_band(const Excitations *excitations, const Monitor *monitor) {
    return monitor->band.high > 0 ? monitor->band : excitations->band;
}

bool names_no_frequencies(const Monitor *monitor) {
    return monitor->frequencies.count == 0 && monitor->band.high == 0 && monitor->count == 0;
}

// The lowest frequency of a continuous source that lies above `floor`, or INFINITY.
static double next_carrier(const Excitations *excitations, double floor) {
    double next = INFINITY;
    for (size_t s = 0; s < excitations->count; s++) {
        const Waveform *waveform = excitations->items[s].waveform;
        if (waveform->kind == WAVEFORM_CONTINUOUS && waveform->frequency > floor) {
            next = fmin(next, waveform->frequency);
        }
    }
    return next;
}

static size_t carrier_count(const Excitations *excitations) {
    size_t count = 0;
    for (double carrier = next_carrier(excitations, 0); isfinite(carrier); count++) {
        carrier = next_carrier(excitations, carrier);
    }
    return count;
}

static double carrier_at(const Excitations *excitations, size_t k) {
    double carrier = 0;
    for (size_t passed = 0; passed <= k; passed++) {
        carrier = next_carrier(excitations, carrier);
    }
    return carrier;
}

size_t frequency_count(const Excitations *excitations, const Monitor *monitor) {
    const bool by_default = names_no_frequencies(monitor);
    if (monitor->kind == MONITOR_RESONANCE) {
        return (size_t)monitor->count;
    }
    if (monitor->kind == MONITOR_BANDS || monitor->kind == MONITOR_NETWORK ||
        (monitor->kind == MONITOR_PROBE && by_default)) {
        return 0;
    }
    if (monitor->frequencies.count > 0) {
        return monitor->frequencies.count;
    }
    if (by_default && excitations->continuous) {
        return carrier_count(excitations);
    }
    const Band band = monitor_band(excitations, monitor);
    if (band.low == band.high) {
        return 1;
    }
    if (monitor->count > 0) {
        return (size_t)monitor->count;
    }
    if (monitor->kind == MONITOR_FIELD || monitor->far_directions == FAR_SPHERE) {
        return 1;
    }
    return monitor->kind == MONITOR_MODES ? DEFAULT_MODES_COUNT : DEFAULT_COUNT;
}

double frequency_at(const Excitations *excitations, const Monitor *monitor, size_t k) {
    if (monitor->frequencies.count > 0) {
        return monitor->frequencies.values[k];
    }
    if (names_no_frequencies(monitor) && excitations->continuous) {
        return carrier_at(excitations, k);
    }
    const Band band = monitor_band(excitations, monitor);
    const size_t count = frequency_count(excitations, monitor);
    if (count == 1) {
        return monitor->band.high > 0 ? (band.low + band.high) / 2 : excitations->main_frequency;
    }
    return band.low + (band.high - band.low) * (double)k / (double)(count - 1);
}

Band frequency_range(const Excitations *excitations, const Monitor *monitor) {
    Band band = {.low = INFINITY};
    for (size_t k = 0; k < frequency_count(excitations, monitor); k++) {
        band.low = fmin(band.low, frequency_at(excitations, monitor, k));
        band.high = fmax(band.high, frequency_at(excitations, monitor, k));
    }
    return band;
}
