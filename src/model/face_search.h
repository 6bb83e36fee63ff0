// Finds flat faces, thin layers and gaps by casting rays along the axes through each shape. Rays
// see the scene as it is painted, so hidden faces and the joints of one material ask for nothing.
#pragma once

#include "model/cell_demands.h"

// `first` and `last` are copies of one shape. Writes the narrowest gap along each axis, in metres,
// between it and another metal, or INFINITY.
void face_search_shape(CellDemands *demands, const Solid *first, const Solid *last,
                       double gaps[AXES_3D]);
// Whether the search has used up its work, of a few seconds. It then casts no more rays.
bool face_search_has_stopped(const CellDemands *demands);
