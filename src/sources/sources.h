// The sources that radiate one way: plane waves, beams and guided modes.
#pragma once

#include "model/model.h"
#include "sources/plane_wave.h"

struct SourceInfo {
    double lag;      // s: how long after its waveform the source may still be injecting
    PlaneWave plane; // of a plane source
};

// Adds the currents of a plane, beam or mode source. The media must be built.
Status launch_build(Model *model, size_t source, SourceInfo *launch, Report *report);
