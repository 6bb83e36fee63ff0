// The picture of a scene without its fields.
#pragma once

#include "grid/grid.h"
#include "render/image.h"
#include "scenario/scenario.h"

// Creates an image of the materials, with a legend, of the grid, and of the named sources and
// monitors. A volume is shown in three slices, unless its view is in perspective.
Status geometry_draw(const Scenario *scenario, const Grid *grid, Image *image, Report *report);
