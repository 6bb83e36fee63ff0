// A monitor's DFT sums as phasors in SI units: what the sources would give if they ran steadily
// at each frequency. The first source's delay and phase count as zero.
#pragma once

#include <complex.h>

#include "analysis/result.h"
#include "sim/frequency_bins.h"

typedef struct FaceCell FaceCell;

// One FaceCell for each of a flux face's FaceSites, along x, then y, then z.
typedef struct {
    int64_t count;
    const FaceCell *cells;
} FaceSamples;

typedef struct {
    const Record *record;
    const Model *model;
    const Monitor *monitor;
    const MonitorInfo *info;
    const Phasor *sums;
    DiskPool *disk; // NULL, or where the sums lie
    const FrequencyBin *bins;
    size_t count; // of the bins
    bool stopped_by_decay;
    bool is_large;                        // whether its faces are worth a thread for each frequency
    FaceSamples samples[MOST_FLUX_FACES]; // one a face
} Spectra;

// The E and H of grid/tangential.h on a face, at the same place and time.
typedef struct {
    double complex e; // the mean of the two sites beside the face
    double complex h;
    double area; // that the site stands for, in units of grid_reference_area
} FaceField;

Status spectra_open(const Record *record, size_t monitor, Pool *pool, Spectra *spectra,
                    Report *report);
// One warning for each reason why some frequencies are not reliable.
void spectra_warn(const Spectra *spectra, Report *report);
// Warns of cross-sections so small that a plane wave's leak adds to them. There are `rows` of them
// for each frequency, of which the largest counts.
void spectra_warn_of_leak(const Spectra *spectra, const double *sections, size_t rows,
                          Report *report);

// For a probe: a slot's component, one value a frequency.
void spectra_of_probe(const Spectra *spectra, Slot slot, double complex *values);
// `cell` counts within the face's FaceSamples.
FaceField spectra_on_face(const Spectra *spectra, size_t face, int64_t cell, size_t bin);
// The mean power through the faces from `first` up to `end`, by their weights, in W/m or W.
double spectra_power(const Spectra *spectra, size_t first, size_t end, size_t bin);

// The transposes of those three add to `by_sums`, as port_waves_transpose describes.
void spectra_probe_transpose(const Spectra *spectra, Slot slot, size_t bin, double complex by_value,
                             double complex *by_sums);
void spectra_face_transpose(const Spectra *spectra, size_t face, int64_t cell, size_t bin,
                            FaceField by_field, double complex *by_sums);
void spectra_power_transpose(const Spectra *spectra, size_t first, size_t end, size_t bin,
                             double by_power, double complex *by_sums);
