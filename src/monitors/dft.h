// The running Fourier sums that the monitors need: where, at which frequencies, and how often.
#pragma once

#include "grid/flux_faces.h"
#include "monitors/pml_samples.h"
#include "monitors/probes.h"

// The steps over which Fourier sums are gathered: those after `first`, up to and with `last`.
// Pulses have one window with no end. Continuous waves have one window after another, each
// starting from empty sums, and the run stops at the end of one.
typedef struct {
    int64_t first;
    int64_t last; // 0: no end
} DftWindow;

// One monitor's sums. A probe and a field monitor have one transform a slot. The others have two a
// face: its own slot, then face_slot.
typedef struct {
    Numbers frequencies; // Hz; none for a monitor without a spectrum
    size_t first_region;
    Faces faces;
    // Transmission and scattering: the faces before this one see the scattered field alone.
    size_t first_total_face;
    double low[AXES_3D], high[AXES_3D]; // m: a field monitor's first and last corner
    ProbeWeights probe[SLOTS_3D];       // of a probe or a resonance monitor
} Sampler;

typedef struct {
    LIST(Site) probe_sites;
    Sampler *items;            // one a monitor
    const double *frequencies; // of the twiddles
    // Each sample has a transform on the face and one at the back, for all frequencies. If there is
    // a resonance monitor, it has a tap on the face too.
    PmlSamples pml;
    size_t first_pml_region, first_pml_site;
} Monitors;

// These two need only a planned model.
// The longest stride of steps between folds at which nothing aliases into a monitor's frequencies.
int64_t sampling_stride(const Model *model);
// About how many sites a monitor gathers at each of its frequencies, and no fewer.
double sampling_sites(const Grid *grid, const Monitor *monitor);

// Checks that each monitor's needs are met, and adds the transforms to the problem.
Status sampling_build(Model *model, Report *report);

// The window's weight for the fields after a step: 1 for pulses, sin⁴ for continuous waves.
double sampling_weight(DftWindow window, int64_t step);
// Writes weight x exp(+iω step dt) for each of the problem's frequencies.
void dft_fill_phases(const Model *model, DftWindow window, int64_t step, Phasor *row);
