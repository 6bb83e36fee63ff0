// What every kind of source is built from, and what it adds to.
#pragma once

#include "modes/guided_modes.h"
#include "sources/currents.h"

typedef struct {
    const Source *source;
    const Excitation *excitation;
    const Media *media;
    Currents *currents;
    ModeCache *modes;
    double lag;  // s, written by the source: how long after its waveform it may still be injecting
    double lead; // s, likewise: how much later all waveforms must start, for its field to fit in
} SourceBuilder;
