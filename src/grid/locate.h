// Finds the site of the grid that any site stands for: through periodic sides, and through PEC and
// PMC walls by the method of images. The outer end of a PML or an absorber is a PEC wall.
#pragma once

#include "grid/grid.h"

// The field at the site that was asked for is `factor` times that at `site`.
typedef struct {
    Site site;     // between the walls, or on them
    double factor; // 1, or -1 where a wall's mirror image is odd
    bool mirrored; // whether the way led through a wall
    double share;  // of the box around `site`, the part between the walls: 1, 1/2, 1/4 or 1/8
    bool on_pec;   // whether `site` lies on a PEC wall, which holds its field at 0
} Location;

Location grid_locate(const Grid *grid, Site site);

// The same along one axis alone, as if the others had no walls.
Location grid_locate_along(const Grid *grid, Site site, Axis axis);

// The index within a period that an index stands for. Along other axes it is the index itself.
static inline int64_t grid_wrap(const Grid *grid, Axis axis, int64_t index) {
    const int64_t period = grid->cells[axis];
    const bool wraps = grid_is_periodic(grid, axis) && (index < 0 || index >= period);
    return wraps ? (index % period + period) % period : index;
}

// The same, but past a Bloch side an index stands for itself.
static inline int64_t grid_field_index(const Grid *grid, Axis axis, int64_t index) {
    return grid->bloch[axis] ? index : grid_wrap(grid, axis, index);
}

// As grid_locate, but the site stays past a Bloch side.
Location grid_locate_field(const Grid *grid, Site site);

// 1 if a slot's field is even about a wall, and -1 if it is odd.
double wall_parity(const Grid *grid, Slot slot, Axis axis, Side side);

// The part of a site's own box that lies between the walls, which is 0 past a wall.
static inline double wall_share(const Grid *grid, Site site) {
    const Location location = grid_locate(grid, site);
    return location.mirrored ? 0 : location.share;
}
