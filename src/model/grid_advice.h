// Tells the user what a grid's cost comes from, and when another grid would be cheaper.
#pragma once

#include "model/model.h"

typedef struct {
    char text[640];
} Explanation;

// Such as "cells of 2 nm to 40 nm".
Explanation advice_cell_sizes(const Grid *grid);
// What sets the time step, such as "the 2 nm cells along x, for [refine gap]".
Explanation advice_time_step(const Model *model);
// The feature that asks a graded grid for most of its cells.
const char *advice_costliest(const Model *model);

// Notes what a graded grid has become, or that one would make a uniform run several times cheaper.
void advice_on_grid(const Model *model, Report *report);
