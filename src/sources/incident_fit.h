// The incident field of a plane wave that crosses graded cells at a slant, as weights on the
// signals of an auxiliary line with equal cells.
//
// The exact wave of grid/axis_wave.h holds the cells' faint reflections, so no interpolation gives
// it. Each site takes the straight line between two nodes, which is exact up to the first order in
// the frequency. The rest is fitted over the source's spectrum by a few of the line's second
// differences, so that its error falls with the frequency's square, and leaves no charge behind.
#pragma once

#include "core/subset_fit.h"
#include "sources/auxiliary_line.h"

// The line's two fields have the same spectra, if each is counted from its own node 0.
typedef struct {
    const PlaneWave *wave;
    LineLayout layout;
    size_t frequencies;
    double wave_number;                  // |k| L at the top of the band
    double complex *shifts[PHASE_COUNT]; // [frequency]: the weight, over the wave at node 0
    double complex *axes[AXES_3D];       // [point][frequency]; NULL across the wave
    double complex *nodes;               // [node][frequency], weighted
    double *bends;                       // [frequency][real or imaginary part][bend], weighted
    double *gram;                        // of the bends
} IncidentFit;

// How much a frequency counts in a fit: 1 within the band.
double incident_fit_weight(const Excitation *excitation, double hertz);

// Refuses a wave whose box is too many wavelengths across.
Status incident_fit_create(const SourceBuilder *builder, const PlaneWave *wave, Pool *pool,
                           IncidentFit *fit, Report *report);

// One thread's working memory, and the weights of the latest site.
typedef struct {
    int64_t node;
    double past; // the weight of node + 1; `node` has the rest
    SubsetFit bends;
    double error; // the root of the mean square over the band
} SiteFit;

// If memory runs out, the pool's `failed` is set.
SiteFit site_fit_create(const IncidentFit *fit, Pool *pool);
// Fits a wave of amplitude 1 at a site, for a current that is spread over this width, over L.
void incident_fit_site(const IncidentFit *fit, Site site, double width, SiteFit *result);
