// The amplitudes of the mode that leaves and enters through a port, from its overlap integrals with
// the fields there (Snyder and Love, Optical Waveguide Theory, 1983).
#pragma once

#include "sim/frequency_bins.h"

// In √W or √(W/m), with their phases on the port's line.
typedef struct {
    double complex leaving, entering;
} PortWaves;

// Whether a mode port's amplitudes have the sign of Hz, which reflects as -E does.
static inline bool mode_signs_follow_hz(const Scenario *scenario) {
    return scenario->domain.polarization == POLARIZATION_TE &&
           !scenario_has_monitor(scenario, MONITOR_LUMPED);
}

// Writes one for each of the monitor's frequencies.
Status port_waves_measure(const Record *record, size_t monitor, const FrequencyBin *bins,
                          PortWaves *waves, Report *report);
// Its transpose, which adds to `by_sums`. Here and elsewhere, `by_z` of a complex z says that some
// real function changes by Re(by_z dz).
Status port_waves_transpose(const Record *record, size_t monitor, const FrequencyBin *bins,
                            const PortWaves *by_waves, double complex *by_sums, Report *report);
