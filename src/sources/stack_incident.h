// The currents of a plane wave that falls on flat layers or a wall. The incident field holds all
// that those reflect and transmit, so only what else lies in the box scatters. Each signal is a
// trace of stack_traces.h with one of the delays of delay_fit.h.
#pragma once

#include "sources/plane_wave.h"
#include "sources/tfsf.h"

// Adds the signals and the pairs' currents, and sets the builder's lag and lead, and the wave's
// misfit.
Status stack_incident_add(SourceBuilder *builder, PlaneWave *wave, const TfsfPairs *pairs,
                          Report *report);
