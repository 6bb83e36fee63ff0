// The voltage of a lumped port, and the power waves that follow from it (Kurokawa, IEEE Trans. MTT
// 13, 194, 1965).
#pragma once

#include "sim/port_waves.h"

// In volts: at the port's `to`, against its `from`.
double complex lumped_voltage(const Record *record, size_t monitor, const FrequencyBin *bins,
                              size_t bin);
PortWaves lumped_waves(const Record *record, size_t monitor, const FrequencyBin *bins, size_t bin);
