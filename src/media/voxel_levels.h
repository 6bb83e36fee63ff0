// Voxels of real ε that are smaller than a cell put more materials into a box than a Mixture holds.
#pragma once

#include "geometry/scan_line.h"

// Shares the smallest of their parts out between those next in ε, so that the mean ε is kept.
void voxel_levels_thin_out(BoxScanner *scanner);
