#include "grid/mirror.h"

#include <stdio.h>
#include <string.h>

double grid_stepped_cell_count(const Grid *grid) {
    double cells = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        cells *= (double)grid_stepped_cells(grid, axis);
    }
    return cells;
}

int grid_mirror_copies(const Grid *grid) {
    int copies = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        copies *= grid->mirror[axis] == SYMMETRY_NONE ? 1 : 2;
    }
    return copies;
}

const char *symmetry_name(Symmetry symmetry) {
    static const char *const names[] = {
        [SYMMETRY_NONE] = "none", [SYMMETRY_PEC] = "pec", [SYMMETRY_PMC] = "pmc"};
    return names[symmetry];
}

MirrorText grid_mirror_text(const Grid *grid) {
    MirrorText planes = {""};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const size_t used = strlen(planes.text);
        if (grid->mirror[axis] != SYMMETRY_NONE) {
            snprintf(planes.text + used, sizeof planes.text - used, "%ssymmetry_%c = %s",
                     used > 0 ? ", " : "", "xyz"[axis], symmetry_name(grid->mirror[axis]));
        }
    }
    return planes;
}
