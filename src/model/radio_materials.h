// Gives the materials the terms that depend on the run's band: those of a `loss_tangent`, and those
// of a metal's `dc_conductivity`. It also chooses where surface impedances are exact.
#pragma once

#include "sources/excitations.h"

// `adapted` becomes the scenario with those materials, and owns nothing. Materials that were
// adapted for another grid stay as they are. False if memory ran out.
bool radio_materials_adapt(const Scenario *scenario, const Excitations *excitations, Pool *pool,
                           Scenario *adapted);
// Says how well each loss tangent is held.
void radio_materials_report(const Scenario *adapted, const Excitations *excitations,
                            Report *report);
