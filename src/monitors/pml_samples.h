// Sites on the face of each PML and just before its outer wall. A field that is still strong at the
// wall comes back, so these tell the analysis when the layer has failed.
#pragma once

#include "grid/grid.h"

enum {
    PML_SAMPLE_POINTS = 3,
    MOST_PML_SAMPLES = PML_SAMPLE_POINTS * AXES_3D * SIDE_COUNT * AXES_3D
};

typedef struct {
    Site face, back;
} PmlSample;

// The slots of PHASE_E at a few points of each side, one side after another.
typedef struct {
    PmlSample items[MOST_PML_SAMPLES];
    size_t count, per_side;
} PmlSamples;

PmlSamples pml_samples_of(const Grid *grid);
