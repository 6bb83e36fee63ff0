// What the window builds while a scene has no source yet: its grid and materials, and no run.
#pragma once

#include "scenario/scenario.h"

typedef struct {
    Scenario scenario;
    Source source;
} SilentScenario;

// The length that [params] calls `wavelength`, or NULL.
const Parameter *scenario_wavelength_parameter(const Scenario *scenario);
// m: that one, or else one that the cells resolve.
double scenario_drawing_wavelength(const Scenario *scenario);

// The scenario itself if it has a source. Otherwise a copy in `silent`, which borrows from it.
const Scenario *scenario_or_silent(const Scenario *scenario, SilentScenario *silent);
