// A plane wave that exists only within a box: outside it, the lattice holds the scattered field.
#pragma once

#include <complex.h>

#include "model/host.h"

// The box's faces lie at least this many cells within the domain.
enum { PLANE_WAVE_MARGIN = 4 };

typedef struct {
    // Of nodes. They hold the total field, and so do the sites between them. Where the box has no
    // face it reaches the domain's edge, and the total field goes on past it.
    Box box;
    bool face[VOLUME_AXES][SIDE_COUNT];
    double direction[VOLUME_AXES]; // a unit vector
    double pointing[VOLUME_AXES];  // of Z, a unit vector: E's in a volume, and +z in a plane
    double origin[VOLUME_AXES];    // m: the domain's corner that the wave meets first
    double amplitude;              // V/m at the origin
    Host host;
} PlaneWave;

Status plane_wave_build(Model *model, size_t source, Launch *launch, Report *report);

// These hold exactly as the lattice carries the wave, for a waveform whose spectrum is 1.
// Z at the origin, in V/m or A/m.
double complex plane_wave_scalar(const Model *model, const PlaneWave *wave, double frequency);
// In W/m², as faces would measure it where the wave enters its box.
double plane_wave_intensity(const Model *model, const PlaneWave *wave, double frequency);
