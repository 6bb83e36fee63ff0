// The materials that reach the domain's open sides, whose waves the layers there must absorb.
#pragma once

#include "scenario/scenario.h"

typedef struct {
    double least, most;
} IndexRange;

// Sets `reaches`, by material, for the background and for the shapes whose bounds touch an open
// side. False if memory ran out.
bool surroundings_find(const Scenario *scenario, bool *reaches);
// Sets `confined`, by material, unless it reaches open sides along two axes wherever it is used, as
// a cladding or a substrate does. False if memory ran out.
bool surroundings_find_confined(const Scenario *scenario, bool *confined);
// The range of |n| among those that carry a wave further than a cell, or 1 if none does.
IndexRange surroundings_indices(const Scenario *scenario, const bool *reaches, double frequency,
                                double cell);
// The background's dielectric_index, or 1 if it is a metal.
double background_index(const Scenario *scenario, double frequency);
