// The sites of a field monitor that keeps all of them, and how their boxes overlap those of its
// points. A point's box reaches halfway to its neighbours, as in the trapezoidal rule. Along an
// axis with one point, it is one cell wide.
#pragma once

#include "analysis/spectra.h"

// One axis of one slot. Sites count from the first of the DFT region.
typedef struct {
    size_t *starts; // by point, and one more: its overlaps among the following
    int64_t *sites;
    double *shares;  // of the point's width, counted on the corrected grid
    double *covered; // m, by site: its width within the map, on the same grid
} AxisOverlaps;

typedef struct {
    const Spectra *spectra;
    size_t points[AXES_3D];
    const double *widths[AXES_3D]; // m, by point; 1 along an axis with one point
    AxisOverlaps overlaps[SLOTS_3D][AXES_3D];
} MapSites;

// If memory runs out, the pool's `failed` is set.
MapSites map_sites_create(const Spectra *spectra, Pool *pool);

static inline const DftRegion *map_sites_region(const MapSites *sites, Slot slot) {
    return &sites->spectra->model->whole.dft_regions[sites->spectra->info->first_region + slot];
}

// The phasor in V/m or A/m, through walls and periods. It is 0 outside the region.
double complex map_sites_field(const MapSites *sites, Site site, size_t bin);
// Of the box of one of the region's sites: the volume within the map.
double map_sites_covered(const MapSites *sites, Site site);
// Adds to each point the mean over its box of a density, which has a value for each of the region's
// sites. Returns what that adds to the integral over the map.
double map_sites_add_means(const MapSites *sites, Slot slot, const double *density,
                           double complex *values);
