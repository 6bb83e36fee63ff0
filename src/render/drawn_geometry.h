// The solids of a scene as a picture in perspective shows them.
#pragma once

#include "geometry/geometry.h"

// Sheets are given a thickness that shows. Call geometry_free even after a failure; the geometry
// points into the pool.
Status geometry_to_draw(const Scenario *scenario, const Grid *grid, Pool *pool, Geometry *geometry,
                        Report *report);
