// A one-dimensional lattice that carries a plane wave, and whose nodes are the source's signals.
//
// Its nodes lie matched_spacing apart. It steps the same medium, poles
// included. Its first electric node is held at the waveform, and a PML ends it.
#pragma once

#include "sources/plane_wave.h"
#include "sources/tfsf.h"

// How far a site lies past the wave's origin, in cells.
double incident_line_distance(const Grid *grid, const PlaneWave *wave, Site site);

// Adds the line as a drive, and the currents that it feeds to the links. `speed` is the wave's, in
// cells a step.
void incident_line_feed(Model *model, const Excitation *excitation, const PlaneWave *wave,
                        const TfsfPairs *links, double speed);
