// A plane wave at a slant between periodic sides.
//
// One Bloch wave vector holds the angle at one frequency alone. So each frequency of the spectra
// has its own, with a narrow pulse, and currents that are exact at that frequency.
#pragma once

#include "sources/plane_wave.h"
#include "sources/tfsf.h"

// What a difference along a periodic axis acts as, over i: K L for a phase per period.
double period_wave_number(const Grid *grid, Axis axis, double phase);
// Its inverse.
double period_phase(const Grid *grid, Axis axis, double number);
// K L along the normal, with Re K >= 0 and Im K >= 0, for those phases.
double complex normal_wave_number(LaunchMedium medium, const BlochPhase *phases, double frequency);

// The grid's own plane wave, with the phases that serve a frequency. It may travel along an axis.
typedef struct {
    BlochPhase phases;
    double complex number; // K L along the normal, with the sign of the direction
    // At the wave's origin, by the axis of the tangential E: the E and H of grid/tangential.h.
    double complex e[AXES_3D], h[AXES_3D];
} GridWave;

GridWave grid_wave_of(const PlaneWave *wave, double frequency);

void slanted_wave_add(SourceBuilder *builder, const PlaneWave *wave, const TfsfPairs *pairs);
// In W/m², across the periodic plane.
double slanted_wave_intensity(const PlaneWave *wave, double frequency);
