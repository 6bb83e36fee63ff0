// The one figure of each result of a sweep.
#pragma once

#include "plot/chart.h"
#include "plot/plot.h"
#include "sweep/overview.h"

// The slide of figure_save, which a window gives another size.
Slide figure_slide(const SweepOverview *overview, size_t result);
Status figure_create(Slide slide, const SweepOverview *overview, size_t result, Image *image,
                     Report *report);
Status figure_save(const char *path, const SweepOverview *overview, size_t result, Report *report);

// What the kinds of figure share.
typedef struct {
    const Figure *figure;
    const SweepOverview *overview;
    size_t result;
    const Result *first;   // of the first run
    Pool *pool;            // until the figure is drawn
    bool shows_phase;      // in place of the magnitude
    bool shares_x_axis;    // with the phase below it
    const Interval *swept; // all values as they are plotted, those of missing runs too
} SweepPlot;

// The parameter as it is plotted: an angle is in degrees.
ChartAxis sweep_plot_axis(const SweepPlot *plot);
double sweep_plot_value(const SweepPlot *plot, size_t run);
// -1 for a circuit's phase, which is plotted with the engineers' sign, and else 1.
double sweep_plot_sign(const SweepPlot *plot);
// The columns that are plotted for a spectral result, the main one first. Returns their number.
size_t sweep_plot_columns(const SweepPlot *plot, size_t columns[MOST_CURVES]);
// The place of the wavelength or of the frequency, whichever suits the sweep's band.
size_t sweep_plot_spectral_column(const SweepPlot *plot);

// curves.c
Status draw_curves(const SweepPlot *plot, Report *report);
Status draw_resonances(const SweepPlot *plot, Report *report);
Status draw_guided_modes(const SweepPlot *plot, Report *report);
// Visits the runs by rising value.
Status visit_by_value(const SweepPlot *plot, Visitor *visit, void *context, Report *report);
// periodic.c
Status draw_orders(const SweepPlot *plot, Report *report);
Status draw_gap_map(const SweepPlot *plot, Report *report);
// raster.c
Status draw_spectral_map(const SweepPlot *plot, Report *report);
Status draw_pattern_map(const SweepPlot *plot, Report *report);
Status draw_radargram(const SweepPlot *plot, Report *report);
// field_maps.c
Status draw_field_maps(const SweepPlot *plot, Report *report);
