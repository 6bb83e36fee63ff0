// One function for each kind of result. It fills the columns and maps, and may set the summary.
#pragma once

#include "analysis/spectra.h"

// From the traces.
Status probe_measure(const Record *record, size_t monitor, Pool *pool, Result *result,
                     Report *report);
Status resonance_measure(const Record *record, size_t monitor, Pool *pool, Result *result,
                         Report *report);

// From the Fourier sums.
typedef Status SpectralMeasure(const Spectra *spectra, Pool *pool, Result *result, Report *report);
SpectralMeasure probe_spectrum_measure, field_measure, port_measure;
SpectralMeasure flux_measure, transmission_measure, scattering_measure, farfield_measure;
