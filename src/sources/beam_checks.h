// The errors and warnings that all beams share. Lengths are over the grid's reference length.
#pragma once

#include "sources/fir_design.h"
#include "sources/launch_medium.h"

Status beam_check_position(const Grid *grid, const Source *source, Report *report);
// Refuses a medium that carries no wave somewhere in the band.
Status beam_check_medium(LaunchMedium medium, const Source *source, const FirBand *band,
                         Report *report);
// For a beam that would take too many plane waves.
Status beam_refuse_width(const Source *source, Report *report);

// Warns of a waist that the wave number k does not allow, and says whether it did.
bool beam_warn_of_waist(const Grid *grid, const Source *source, double k, Report *report);
// The beam needs `reach` clear on either side of its position.
void beam_warn_of_edge(const Grid *grid, const Source *source, double reach, Report *report);
void beam_warn_of_shape(const Grid *grid, const Source *source, const char *shape, double reach,
                        Report *report);
