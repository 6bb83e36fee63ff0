// The currents of a plane wave that crosses graded cells. Its field is the separable wave of
// grid/axis_wave.h. Along an axis, an auxiliary line with the grid's own cells carries exactly
// that; at a slant, incident_fit.h approximates it.
#pragma once

#include "sources/plane_wave.h"
#include "sources/tfsf.h"

// Adds the line's signals and the pairs' currents, and sets the builder's lag and the wave's
// misfit.
Status graded_incident_add(SourceBuilder *builder, PlaneWave *wave, const TfsfPairs *pairs,
                           Report *report);
