// A far-field monitor's field in each of its directions, in one medium or beside a stack.
#pragma once

#include "analysis/spectra.h"

// Two unit vectors across a direction: for a cut, across it and within it; for a sphere, along θ
// and φ; for an echo, along the incident E and across that.
enum { FAR_PARTS = 2 };

typedef struct {
    double angles[2]; // degrees: within the cut; or θ and φ
    double way[AXES_3D];
    double basis[FAR_PARTS][AXES_3D];
} FarDirection;

// `row` counts among those of one frequency.
FarDirection pattern_direction(const Spectra *spectra, size_t row);

// The squares add up to the cross-section under a plane wave, and else to the directivity.
typedef struct {
    double complex parts[FAR_PARTS];
} PatternValue;

// What a frequency gives besides its rows.
typedef struct {
    double echo;  // the value back towards a plane wave's source, unless a cut misses that
    double power; // W or W/m that reach the far field; 0 under a plane wave
    bool is_lossy[SIDE_COUNT];
} PatternTotals;

bool pattern_is_echo(const Model *model);
// In radians: the angle within a cut that points back at a plane wave's source, or NaN.
double pattern_echo_angle(const Spectra *spectra);
// Writes a value for each frequency and direction, and totals for each frequency. False if memory
// ran out.
bool pattern_measure(const Spectra *spectra, PatternValue *values, PatternTotals *totals);
