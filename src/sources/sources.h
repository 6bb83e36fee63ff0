// The sources that radiate one way: plane waves, beams and guided modes.
#pragma once

#include "sources/currents.h"
#include "sources/plane_wave.h"

struct SourceInfo {
    double lag;      // s: how long after its waveform the source may still be injecting
    PlaneWave plane; // of a plane source
};

typedef struct {
    const SourceInfo *items; // one a source
    Currents currents;
    Scaling scaling; // of the fields that these currents excite
} Sources;

// Adds the currents of a plane, beam or mode source. The media must be built.
Status launch_build(Model *model, size_t source, SourceInfo *launch, Report *report);
