// Turns the scenario's sources into the problem's currents.
#pragma once

#include "sources/excitations.h"
#include "sources/plane_wave.h"

// What the monitors and the stop rule need to know of a built source.
typedef struct {
    double lag;      // s: how long after its waveform the source may still be injecting
    Box sites;       // holds all of its currents; empty if it has none
    PlaneWave plane; // of a plane source
    size_t first_generator, generator_end; // of its signals
} SourceInfo;

typedef struct {
    const Excitations *excitations;
    const SourceInfo *items; // one a source
    Scaling scaling;         // of the fields that these sources excite
    Signals signals;
    double lead; // s: the excitations must still be delayed by this
    const BlochWaves *bloch;
    ModeCache *modes; // the monitors add to it
} Sources;

// Fills the problem's currents and terms. It goes on after a mistake, so that every source's are
// reported.
Status sources_build(const Media *media, const Excitations *excitations, const BlochWaves *bloch,
                     Pool *pool, Sources *sources, Problem *problem, Report *report);
