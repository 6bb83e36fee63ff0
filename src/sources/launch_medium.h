// The uniform medium in which a plane wave or a beam starts, with the grid's numerical dispersion.
#pragma once

#include "media/media_response.h"

typedef struct {
    const Media *media;
    Site e, h; // one of its sites of E, and one of H; see grid/tangential.h
} LaunchMedium;

// The medium at a site of E, for a wave along a unit vector.
LaunchMedium launch_medium_at(const Media *media, Site site, const double direction[AXES_3D]);
// (k L)², with k the wave number as the cells go to 0, and L the grid's reference length.
double complex launch_medium_k_squared(LaunchMedium medium, double frequency);
// Its root, for a wave that travels and decays forwards.
double complex launch_medium_k(LaunchMedium medium, double frequency);
// Refuses a medium that carries no wave at this frequency.
Status launch_medium_check(LaunchMedium medium, const Source *source, double frequency,
                           Report *report);

// The medium at one frequency, for comparing many cells with it.
typedef struct {
    LaunchMedium medium;
    double frequency;
    double complex immittance[PHASE_COUNT];
    SiteCoefficients coefficients[PHASE_COUNT];
    unsigned ignored_slots; // one bit each: in a crystal, those of E that the wave does not have
} UniformMedium;

UniformMedium launch_medium_uniform(LaunchMedium medium, double frequency);
// Whether all the slots of a cell hold the medium.
bool medium_fills_cell(const UniformMedium *uniform, Site cell);

// The width of the medium's cells along an axis, over L.
double launch_medium_cell(LaunchMedium medium, Axis axis);
// For matched numerical dispersion: a 1-D grid with this spacing, over L, has the dispersion that
// the grid has in this direction, with an error of the fourth order. With equal cells it is
// sqrt(x⁴ + y⁴ + z⁴).
double matched_spacing(LaunchMedium medium, const double direction[AXES_3D]);
// The wave number on that 1-D grid, times L.
double complex matched_wave_number(LaunchMedium medium, const double direction[AXES_3D],
                                   double frequency);
// The E slot's field in a plane wave of 1 V/m: 1, or in TE the medium's admittance.
double complex launch_medium_e_per_volt(LaunchMedium medium, double frequency);
