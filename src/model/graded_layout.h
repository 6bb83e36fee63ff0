// Chooses the lines of a graded grid from the scene.
#pragma once

#include "model/model.h"

// Sets the model's grid, and the causes of its cells.
Status graded_layout_choose(Model *model, Report *report);
