// Finds the stored site that any site stands for, through periods and walls.
#pragma once

#include "grid/grid.h"

// The field at the site that was asked for is `factor` times that at `site`.
typedef struct {
    Site site;     // within the lattice
    double factor; // 1, or -1 where a wall's mirror image is odd
    bool mirrored; // whether the way led through a wall
} Location;

Location grid_locate(const Grid *grid, Site site);
