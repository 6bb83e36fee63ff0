// Chooses the grid's mirror planes, and refuses a scene that lacks one that was given.
#pragma once

#include "model/model.h"

// For a model whose grid is laid out. With no planes asked for, its note tells of those that would
// make a long run much cheaper.
Status symmetry_choose(Model *model, Report *report);
// The note of symmetry_choose, if there is one.
void symmetry_report(const Model *model, Report *report);
// Checks the planes against the currents of `whole`. If they break one, the error is also
// recorded in the model's `uneven`.
Status symmetry_check_currents(Model *model, Report *report);
