// The uniform medium in which a plane wave or a beam is launched, as the lattice steps it.
#pragma once

#include "core/format.h"
#include "sources/tfsf.h"

typedef struct {
    Site scalar, vector; // two of its sites: one of Z, and one of G
} LaunchMedium;

// The medium at a site of Z, for a wave along a unit vector.
LaunchMedium host_at(Site site, const double direction[AXES_3D]);
// Refuses a medium that carries no wave at this frequency.
Status host_check(const Model *model, const Source *source, LaunchMedium host, double frequency,
                  Report *report);
// Whether all the sites of a cell hold the medium.
bool host_fills_cell(const Model *model, LaunchMedium host, Site cell, double frequency);

// For messages: the shape that makes two sites differ, and where it does.
typedef struct {
    const char *shape;
    ListText place;
} Obstruction;

Obstruction intruder_between(const Model *model, Site site, Site reference);

// sqrt(x⁴ + y⁴ + z⁴). A one-dimensional lattice with nodes this many cells apart has the dispersion
// that the grid has in this direction, with an error of the fourth order in the cell.
double matched_spacing(const double direction[AXES_3D]);
// The wave number on that lattice, in radians a cell.
double complex host_wave_number(const Model *model, LaunchMedium host,
                                const double direction[AXES_3D], double frequency);
// Z of a plane wave of 1 V/m.
double complex host_scalar_per_volt(const Model *model, LaunchMedium host, double frequency);
