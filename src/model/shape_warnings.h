// Warns of shapes that the grid does not show as they were given.
#pragma once

#include "model/scenery.h"

// `seen` says which shapes painting found anywhere.
void shape_warnings(const Scenery *scenery, const bool *seen, Report *report);
