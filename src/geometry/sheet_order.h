// The order in which shapes are painted. It is the scenario's, except that a sheet of no thickness
// waits for later shapes that do not pass through it. So a board that follows its own copper in the
// file, and only touches it, does not cover it.
#pragma once

#include "geometry/solid.h"

// The shapes' indices. With `conductor` NULL no sheet waits. Check the pool's `failed`.
const size_t *sheet_order(const Scenario *scenario, const Grid *grid, const bool *conductor,
                          Pool *pool);
