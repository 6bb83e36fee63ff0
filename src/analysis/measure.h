// One function for each kind of result. It fills the columns and maps, and may set the summary.
#pragma once

#include "analysis/spectra.h"

// From the traces.
Status probe_measure(const Record *record, size_t monitor, Pool *pool, Result *result,
                     Report *report);
Status resonance_measure(const Record *record, size_t monitor, Pool *pool, Result *result,
                         Report *report);

Status bands_measure(const Record *record, Pool *pool, Result *result, Report *report);

// From the mode solver alone.
Status modes_measure(const Model *model, size_t monitor, Pool *pool, Result *result,
                     Report *report);

// Gives a result one map for each component, at the monitor's points and for each of the spectra's
// bins. Their values are left unset.
Status field_maps_create(const Spectra *spectra, Pool *pool, Result *result, Report *report);
// The slot of a result's component: in the order z, x, y in 2-D, and Ex to Hz in 3-D.
Slot field_map_slot(const Model *model, size_t place);
size_t field_map_points(const FieldMap *map);

// From the Fourier sums.
typedef Status SpectralMeasure(const Spectra *spectra, Pool *pool, Result *result, Report *report);
SpectralMeasure probe_spectrum_measure, field_measure, port_measure, load_measure,
    diffraction_measure, emission_measure;
SpectralMeasure flux_measure, transmission_measure, scattering_measure, farfield_measure;
// A port's result, from its S at each of the spectra's bins. `reflection` is NULL, or S with
// the port itself excited.
Status port_tabulate(const Spectra *spectra, const double complex *s,
                     const double complex *reflection, Pool *pool, Result *result, Report *report);
// What turns a port monitor's phasor into a share of the reference's amplitude, which for a beam is
// the root of its power. Phasors refer to the first source.
double complex port_per_incident(const Model *model, double frequency);
