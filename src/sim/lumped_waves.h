// The voltage of a lumped port, and the power waves that follow from it (Kurokawa, IEEE Trans. MTT
// 13, 194, 1965).
#pragma once

#include "sim/port_waves.h"

// In volts: at the port's `to`, against its `from`.
double complex lumped_voltage(const Record *record, size_t monitor, const FrequencyBin *bins,
                              size_t bin);
PortWaves lumped_waves(const Record *record, size_t monitor, const FrequencyBin *bins, size_t bin);
// Their transposes, as port_waves_transpose describes.
void lumped_voltage_transpose(const Record *record, size_t monitor, const FrequencyBin *bins,
                              size_t bin, double complex by_voltage, double complex *by_sums);
void lumped_waves_transpose(const Record *record, size_t monitor, const FrequencyBin *bins,
                            size_t bin, PortWaves by_waves, double complex *by_sums);
