// Gives each window its own copy of the coupled sites in it. Although a site reads its neighbours,
// the wrong values from past a window still move in by only one cell a step.
#pragma once

#include "plan/tiles.h"

// False if memory ran out.
bool window_sites_list(TilePlan *plan, const Problem *problem);
