// The frequencies at which a monitor takes its spectrum.
#pragma once

#include "sources/excitations.h"

// Such a monitor sums the fields at `count` frequencies.
static inline bool monitor_has_profiles(const Monitor *monitor) {
    return monitor->kind == MONITOR_RESONANCE && monitor->count > 0;
}

// Whether it gives none of `frequencies`, `band` and `count`.
bool names_no_frequencies(const Monitor *monitor);

// 0 for a monitor that has no spectrum.
size_t frequency_count(const Excitations *excitations, const Monitor *monitor);
// Those at which it has DFT sums.
static inline size_t summed_frequency_count(const Excitations *excitations,
                                            const Monitor *monitor) {
    return monitor->kind == MONITOR_MODES ? 0 : frequency_count(excitations, monitor);
}
// In Hz, for k below frequency_count.
double frequency_at(const Excitations *excitations, const Monitor *monitor, size_t k);

// From the lowest of them to the highest.
Band frequency_range(const Excitations *excitations, const Monitor *monitor);

// The monitor's own band, or else the sources'.
Band monitor_band(const Excitations *excitations, const Monitor *monitor);
