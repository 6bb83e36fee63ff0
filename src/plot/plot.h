// The picture of a monitor's result.
#pragma once

#include "analysis/result.h"
#include "plot/figure.h"

// Creates a slide of 1600 x 900 pixels, with a title. The grid is that of the result's run.
Status plot_create(const Result *result, const Scenario *scenario, const Grid *grid, Image *image,
                   Report *report);

// The same, with no title, in a figure. A small one shows only the main chart. False if memory ran
// out.
bool plot_draw(const Figure *figure, const Result *result, const Scenario *scenario,
               const Grid *grid);

// A page with a title, and a figure below it.
typedef struct {
    int width, height;
    const char *title, *scenario, *subject;
    Figure figure; // once it is open
} Slide;

// One of 1600 x 900 pixels.
Slide slide_titled(const char *title, const Scenario *scenario, const char *subject);
// The slide of plot_create.
Slide slide_of(const Result *result, const Scenario *scenario);
Status slide_open(Slide *slide, Image *image, Report *report);
// Leaves an image only if `drawn` is STATUS_OK and the canvas took it all.
Status slide_close(const Slide *slide, Image *image, Status drawn, Report *report);
