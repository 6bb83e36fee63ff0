// What a run says of metal sheets that lie between the planes of the grid.
#pragma once

#include "geometry/geometry.h"

// Names the first one that has unlike materials on its two sides. Its rims see only the plane's.
void sheet_notes(const Geometry *geometry, Report *report);
