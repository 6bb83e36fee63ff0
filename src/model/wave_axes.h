// Finds the axes along which waves can travel.
#pragma once

#include "scenario/scenario.h"

// Marks the axes along which the scene neither changes nor drives a field that does: periodic ones,
// under plane waves alone, that all shapes fill. It leaves the others as they are.
void wave_axes_find_invariant(const Scenario *scenario, bool invariant[AXES_3D]);
// Marks the other axes, but for those that are too short between their walls or periods for a wave
// of this length, in metres. If that leaves none, they all count.
void wave_axes_find(const Domain *domain, const bool invariant[AXES_3D], double wavelength,
                    bool travels[AXES_3D]);
