// Prepares a run for gradients: each design gets a monitor of its own, with all the frequencies of
// the monitors that are to be differentiated.
#pragma once

#include "model/model.h"

#define DIFFERENTIABLE_RESULTS                                                                     \
    "ports, diffraction orders, transmission, scattering, fluxes, and the spectra of probes and "  \
    "field maps"

// Refuses designs that cannot be painted, and warns of metals in them.
void design_checks_run(const Model *model, Report *report);

// Whether the model's `gradient_monitors` name the monitor, or all of its kind.
bool monitor_is_differentiated(const Model *model, size_t monitor);
// Gives a planned model a scenario with the designs' monitors after its own.
Status design_monitors_add(Model *model, Report *report);
// The number of the first of them.
static inline size_t design_monitors_first(const Scenario *scenario) {
    return scenario->monitor_count - scenario_design_count(scenario);
}
