// The auxiliary 1-D FDTD grid that carries a TF/SF source's incident plane wave, with matched
// numerical dispersion (Taflove and Hagness, Computational Electrodynamics, 3rd edition, chapter
// 5).
//
// It steps the launch medium, poles included. A hard source drives its first electric node, and a
// PML ends it. Its nodes' fields are the signals of the source's currents. The cells along the
// TF/SF boundary must be those of the launch medium.
#pragma once

#include "sources/plane_wave.h"
#include "sources/tfsf.h"

// Adds the line's signals and the pairs' currents, and sets the builder's lag.
void incident_line_add(SourceBuilder *builder, const PlaneWave *wave, const TfsfPairs *pairs);
