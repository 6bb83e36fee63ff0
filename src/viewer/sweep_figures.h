// Draws a sweep's figure from the runs that have finished. It has a thread of its own, since
// neither the runs nor the user's input may wait for it.
#pragma once

#include "core/format.h"
#include "render/image.h"
#include "sweep/journal.h"

typedef struct SweepFigures SweepFigures;

typedef struct {
    size_t result; // its index
    int width, height;
} FigureRequest;

// Starts zeroed.
typedef struct {
    Image image; // without pixels if it could not be drawn; `report` then says why
    Report report;
    size_t result, runs;   // that it shows
    LIST(ShortText) names; // of all results
} SweepPicture;

// NULL without memory or a thread.
SweepFigures *sweep_figures_start(const Scenario *scenario);
// Accepts NULL. The journal must be open until then.
void sweep_figures_stop(SweepFigures *figures);

// Copies the list of the finished runs.
void sweep_figures_offer(SweepFigures *figures, const Journal *journal, bool is_last);
// Asks for a figure from now on. If a new picture is ready, swaps it in and returns true.
bool sweep_figures_collect(SweepFigures *figures, FigureRequest request, SweepPicture *picture);

void sweep_picture_free(SweepPicture *picture);
