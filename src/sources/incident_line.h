// The currents of a plane wave that crosses equal cells. They are interpolated from an auxiliary
// line with matched numerical dispersion (Taflove and Hagness, Computational Electrodynamics, 3rd
// edition, chapter 5).
#pragma once

#include "sources/plane_wave.h"
#include "sources/tfsf.h"

// Adds the line's signals and the pairs' currents, and sets the builder's lag.
void incident_line_add(SourceBuilder *builder, const PlaneWave *wave, const TfsfPairs *pairs);
