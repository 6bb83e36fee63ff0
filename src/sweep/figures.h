// The one figure of each result of a sweep.
#pragma once

#include "plot/chart.h"
#include "sweep/harvest.h"

Status figure_save(const char *path, const Harvest *harvest, size_t result, Report *report);

// What the kinds of figure share.
typedef struct {
    const Figure *figure;
    const Harvest *harvest;
    size_t result;
    const Result *first; // of the first run
    Pool *pool;          // until the figure is drawn
    bool shows_phase;    // of a probe's spectrum or a port, in place of the magnitude
} Easel;

// The parameter as it is plotted: an angle is in degrees.
ChartAxis easel_parameter_axis(const Easel *easel);
double easel_parameter(const Easel *easel, size_t run);
// The columns that speak for a spectral result, the main one first. Returns their number.
size_t easel_columns(const Easel *easel, size_t columns[MOST_CURVES]);
// The place of the wavelength or of the frequency, whichever suits the sweep's band.
size_t easel_spectral_column(const Easel *easel);

// curves.c
Status draw_curves(const Easel *easel, Report *report);
Status draw_resonances(const Easel *easel, Report *report);
// raster.c
Status draw_spectral_map(const Easel *easel, Report *report);
Status draw_pattern_map(const Easel *easel, Report *report);
Status draw_radargram(const Easel *easel, Report *report);
// stills.c
Status draw_stills(const Easel *easel, Report *report);
