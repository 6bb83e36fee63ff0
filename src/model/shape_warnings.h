// Warns of shapes that the grid does not show as they were given.
#pragma once

#include "model/layout.h"

// `seen` says which shapes painting found anywhere.
void shape_warnings(const Layout *layout, const bool *seen, Report *report);
