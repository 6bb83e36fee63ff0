// The far field beside a stack of layers, by reciprocity (Demarest, Huang and Plumb, IEEE Trans.
// Antennas Propag. 44, 1150, 1996). With E' and H' of the stack's plane wave that comes from a
// direction, what is sent there follows from
//
//   J = ∮ (E' H - E H') dS.
//
// Both fields solve the grid's equations, so J is the same on any faces, whatever runs along the
// layers or is guided by them. In one medium the I of radiation.h is J times the immittance of H.
//
// A guide that crosses the box radiates outside it too. Its last slice of cells within the box adds
// the J of that slice's own surface, and one mode makes the further slices a geometric series.
#pragma once

#include "analysis/radiation.h"
#include "analysis/stack_faces.h"

// The signs of a direction along the layers' axes: bit n is set where that along axis n of the
// surfaces is reversed.
enum { QUADRANTS = 4 };

typedef struct {
    StackSurfaces surfaces;
    Mirror mirrors[AXES_2D];
    AxisWave waves[AXES_2D]; // along z in 2-D it has one point
    int64_t anchors[AXES_2D];
    StackWave stack;
    HalfSpace halves[SIDE_COUNT];
    StackWave tails[SIDE_COUNT]; // for the slices at the stack's two ends
    double rise;                 // of the directions that the waves were last solved for, or NaN
    double lateral_k;            // their wave number along the layers
} StackRadiation;

// If memory runs out, the pool's `failed` is set.
StackRadiation stack_radiation_create(const Spectra *spectra, Pool *pool);
// Turns to a frequency.
void stack_radiation_load(StackRadiation *radiation, size_t bin);
// Towards a unit vector and its mirror images. The far_intensity is |I|² / η, and in 2-D over k as
// well, in that direction's half-space. It is 0 behind a wall and in a lossy half-space.
void stack_radiation_towards(StackRadiation *radiation, const double direction[AXES_3D],
                             FarField found[QUADRANTS]);
// Its mean over all directions.
double stack_radiation_mean(StackRadiation *radiation);
// The power that such a mean stands for, in W or W/m.
double stack_radiation_power(const StackRadiation *radiation, double mean);
