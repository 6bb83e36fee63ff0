// What a sweep's window shows: a tab for each result, its figure, and the progress.
#pragma once

#include "render/camera.h"
#include "viewer/sweep_figures.h"

typedef enum { SWEEP_RUNNING, SWEEP_SAVING, SWEEP_DONE } SweepStage;

typedef struct {
    SweepStage stage;
    size_t finished, failed;
    int permille; // of the work
} SweepStanding;

typedef struct {
    const Scenario *scenario;
    int width, height;
    SweepStanding standing;
    bool stays;    // open after the end
    size_t chosen; // among the results
    SweepPicture picture;
    size_t first_tab;      // that is shown
    LIST(double) tab_ends; // pixels, from that one on
} SweepPage;

FigureRequest sweep_page_request(const SweepPage *page);
// The image has the page's size.
Status sweep_page_draw(SweepPage *page, Image *image, Report *report);
// Chooses the result whose tab lies there, if any does.
void sweep_page_click(SweepPage *page, Spot spot);
void sweep_page_free(SweepPage *page);
