// A plane wave that exists only within a box: outside it, the lattice holds the scattered field.
#pragma once

#include <complex.h>

#include "model/host.h"

// The box's faces lie at least this many cells within the domain.
enum { PLANE_WAVE_MARGIN = 4 };

typedef struct {
    // Slot Z holds the total field in `box`, and slots X and Y do between two such sites. Where the
    // box has no face it reaches the domain's edge, and the total field goes on past it.
    Box box;
    bool face[PLANE_AXES][SIDE_COUNT];
    double direction[PLANE_AXES]; // a unit vector
    double origin[PLANE_AXES];    // m: the domain's corner that the wave meets first
    double amplitude;             // V/m at the origin
    Host host;
} PlaneWave;

Status plane_wave_build(Model *model, size_t source, Launch *launch, Report *report);

// A component of the incident wave at a point in metres, exactly as the lattice carries it, in V/m
// or A/m, for a waveform whose spectrum is 1.
double complex plane_wave_field(const Model *model, const PlaneWave *wave, Component component,
                                const double point[PLANE_AXES], double frequency);
