// Where a wave has the fewest cells to its length.
#pragma once

#include "model/model.h"

typedef struct {
    double wavelength, cell; // m
} Coarsest;

// Among the dielectrics, at one frequency. A graded grid gives dense ones smaller cells.
Coarsest coarsest_at(const Model *model, double frequency);
