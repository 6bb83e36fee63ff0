// The total-field/scattered-field (TF/SF) boundary, on which plane waves, beams and mode sources
// put their equivalent currents (Taflove and Hagness, Computational Electrodynamics, 3rd edition,
// chapter 5). E and H are as in grid/tangential.h.
#pragma once

#include "grid/tangential.h"
#include "scenario/scenario.h"

// Two neighbouring sites of tangential E, and the site of H between them. Only `inside` holds the
// total field. The incident H is signed along `inward`.
typedef struct {
    Site inside, between, outside;
    Direction inward;
    double between_density; // the current density on `between`, per incident E at `inside`
    double inside_density;  // that on `inside`, per incident H at `between`
} TfsfPair;

typedef LIST(TfsfPair) TfsfPairs;

TfsfPair tfsf_pair(const Grid *grid, Site inside, Direction inward);

// Loops over more pairs than this are worth the threads.
enum { MANY_PAIRS = 1 << 13 };
