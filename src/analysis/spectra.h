// A monitor's Fourier sums as phasors in SI units: what the sources would give if they ran steadily
// at each frequency. The first source's delay and phase count as zero.
#pragma once

#include <complex.h>

#include "analysis/result.h"
#include "monitors/dft.h"
#include "sim/record.h"

typedef enum { TRUST_RELIABLE, TRUST_WEAK_SOURCE, TRUST_CUT_SHORT, TRUST_ECHO, TRUST_COARSE } Trust;

typedef struct {
    double hertz;
    double complex factor[PHASE_COUNT]; // from a sum to a phasor, for f = 1
    Trust trust;
} Bin;

typedef struct FaceCell FaceCell;

// A face's sites of face_slot, counted along the rows of `box`.
typedef struct {
    Box box;
    int64_t count;
    const FaceCell *cells;
} Sheet;

typedef struct {
    const Model *model;
    const Monitor *monitor;
    const Sampler *sampler;
    const Phasor *sums;
    const Bin *bins; // one a frequency
    size_t count;
    bool stopped_by_decay;
    Sheet sheets[FACE_LIMIT]; // one a face
} Spectra;

// The fields on a face, at the same place and time. The power that crosses it towards +normal is
// Re(z conj(along)) / 2 per unit area, so `along` is minus the G of sources/tfsf.h.
typedef struct {
    double complex z; // the mean of the two sites beside the face
    double complex along;
    double cover; // its face_cover
} FaceField;

Status spectra_open(const Record *record, size_t monitor, Pool *pool, Spectra *spectra,
                    Report *report);
// One warning for each reason why some frequencies are not reliable.
void spectra_warn(const Spectra *spectra, Report *report);

// For a field monitor: a slot's component at a point in metres. Writes one value a
// frequency, `stride` elements apart.
void spectra_at_point(const Spectra *spectra, Slot slot, const double point[AXES_3D],
                      double complex *values, size_t stride);
// For a probe: a slot's component, one value a frequency.
void spectra_of_probe(const Spectra *spectra, Slot slot, double complex *values);
// `cell` counts within the face's Sheet.
FaceField spectra_on_face(const Spectra *spectra, size_t face, int64_t cell, size_t bin);
// The mean power through the faces from `first` up to `end`, by their weights, in W/m or W.
double spectra_power(const Spectra *spectra, size_t first, size_t end, size_t bin);
