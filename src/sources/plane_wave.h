// A TF/SF plane wave. Within a box the grid holds the total field, and outside it only the
// scattered field.
#pragma once

#include "sources/builder.h"
#include "sources/launch_medium.h"

typedef struct {
    // Of nodes. They hold the total field, and so do the sites between them. Where the box has no
    // face it reaches the domain's edge, and the total field goes on past it.
    Box box;
    bool face[AXES_3D][SIDE_COUNT];
    double direction[AXES_3D];   // a unit vector, with exact zeros where it lies across an axis
    double e_direction[AXES_3D]; // a unit vector: E's in 3-D, and +z in 2-D
    double origin[AXES_3D];      // m: the domain's corner that the wave meets first
    double amplitude;            // V/m at the origin
    LaunchMedium medium;
    const BlochWaves *bloch; // if there are any, it is a slanted wave between periodic sides
    // Whether it falls on flat layers or a wall, across `normal`. `medium` is then the one that it
    // comes from.
    bool on_stack;
    Axis normal;
    double misfit; // the largest relative error of its currents, if those are fitted
} PlaneWave;

// Sets the direction, polarisation, origin and amplitude from a plane wave's or a beam's keys.
void plane_wave_aim(const Grid *grid, const Source *source, PlaneWave *wave);
Status plane_wave_build(SourceBuilder *builder, PlaneWave *wave, Report *report);

// The first axis without Bloch sides along which it travels at all.
Axis plane_wave_axis(const PlaneWave *wave);
// How far a site lies past the wave's origin, over the grid's reference length.
double plane_wave_distance(const PlaneWave *wave, Site site);

// These hold exactly as the grid carries the wave, for a waveform whose spectrum is 1.
// The E of grid/tangential.h at the origin, in V/m, or A/m in TE.
double complex plane_wave_e(const PlaneWave *wave, double frequency);
// In W/m², as flux faces would measure it where the wave enters its box.
double plane_wave_intensity(const PlaneWave *wave, double frequency);
// A wave keeps its power through graded cells, and so its amplitude changes a little. This is |E|²
// in the smallest cells, over that at the origin.
double plane_wave_gain(const PlaneWave *wave, double frequency);
