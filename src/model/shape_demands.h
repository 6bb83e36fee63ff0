// What each shape asks of a graded grid: cells for its wavelength, its curves and its metal edges.
#pragma once

#include "model/cell_demands.h"

// Adds those demands, and those of face_search.h. Returns how many shapes were not searched to the
// end, as that would have taken too long.
size_t shape_demands_add(CellDemands *demands);
