// Replaces each library material with the cheapest one that matches it over the run's band.
#pragma once

#include "model/measured_fits.h"

typedef struct {
    const Material *library, *fitted;
    FitError error; // the largest within the band
} Refit;

typedef struct {
    Scenario scenario; // the user's, with the fitted materials; it owns nothing
    Band band;
    Refit *items;
    size_t count;
    MeasuredFits measured; // which come first, and which refit_materials keeps
} Refits;

// The grid keeps its time step. `surroundings` is from surroundings_find. The result lives in
// `pool` and `scenario`. False if memory ran out.
bool refit_materials(const Scenario *scenario, const Excitations *excitations, const Grid *grid,
                     const bool *surroundings, Pool *pool, Refits *refits);

// Of the fitted terms, or 0 if nothing is refitted.
uint64_t refits_hash(const Refits *refits);
// One note for each, and for each measured material.
void refits_report(const Refits *refits, Report *report);
