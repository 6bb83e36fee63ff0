// A film of a good conductor that is thinner than a cell and than its skin depth is a resistive
// sheet, of conductance σ t.
#pragma once

#include "core/report.h"
#include "scenario/scenario.h"

// Turns such shapes into sheets, and says so. A material that only they use becomes a plain one,
// which no longer shapes the grid. Gives the sheets of a `sheet_resistance` their conductance, and
// refuses wires that do not conduct. The scenario is the model's, with materials of its own; it
// gets shapes of its own too. `frequency` is the main one.
Status thin_films_adapt(Scenario *scenario, double frequency, Pool *pool, Report *report);
// Whether two adapted scenarios with the same shapes have the same sheets, and wires of the same
// resistance.
bool thin_films_alike(const Scenario *a, const Scenario *b, bool same_frequency);
