// A plane wave that exists only within a box: outside it, the lattice holds the scattered field.
#pragma once

#include <complex.h>

#include "sources/launch_medium.h"

// The box's faces lie at least this many cells within the domain.
enum { PLANE_WAVE_MARGIN = 4 };

typedef struct {
    // Of nodes. They hold the total field, and so do the sites between them. Where the box has no
    // face it reaches the domain's edge, and the total field goes on past it.
    Box box;
    bool face[AXES_3D][SIDE_COUNT];
    double direction[AXES_3D]; // a unit vector
    double pointing[AXES_3D];  // of Z, a unit vector: E's in a volume, and +z in a plane
    double origin[AXES_3D];    // m: the domain's corner that the wave meets first
    double amplitude;          // V/m at the origin
    LaunchMedium host;
} PlaneWave;

Status plane_wave_build(Model *model, size_t source, SourceInfo *launch, Report *report);

// These hold exactly as the lattice carries the wave, for a waveform whose spectrum is 1.
// Z at the origin, in V/m or A/m.
double complex plane_wave_scalar(const Model *model, const PlaneWave *wave, double frequency);
// In W/m², as faces would measure it where the wave enters its box.
double plane_wave_intensity(const Model *model, const PlaneWave *wave, double frequency);
