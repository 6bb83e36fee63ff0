#include "media/conformal.h"

#include <math.h>

#include "media/cut_cubes.h"
#include "media/cut_spectrum.h"
#include "media/cut_squares.h"
#include "media/lent_area.h"
#include "media/material.h"
#include "media/sheet_tips.h"

static bool apply_2d(CutCells *cuts, Pool *scratch) {
    if (cuts->lends && !lent_area_apply(cuts, scratch)) {
        return false;
    }
    cut_squares_scale(cuts);
    return true;
}

static bool apply_3d(CutCells *cuts, double courant, Pool *scratch) {
    cut_cubes_shorten_edges(cuts);
    if (cuts->lends &&
        !(lent_area_apply(cuts, scratch) && cut_spectrum_choose_limit(cuts, courant, scratch))) {
        return false;
    }
    cut_cubes_scale(cuts);
    return true;
}

static bool apply(CutCells *cuts, double courant, Pool *scratch) {
    if (cuts->lends && !lent_area_find_slanted(cuts, scratch)) {
        return false;
    }
    if (cuts->grid->fitted) {
        sheet_tips_open(cuts);
    }
    return grid_is_3d(cuts->grid) ? apply_3d(cuts, courant, scratch) : apply_2d(cuts, scratch);
}

bool conformal_apply(const Geometry *geometry, double frequency, const Part *part, Team *team,
                     Real *const pec_fraction[SLOTS_3D], Real *const inverse_material[SLOTS_3D]) {
    const Scenario *scenario = geometry->scenario;
    const Grid *grid = geometry->grid;
    CutCells cuts = {grid,
                     part,
                     team,
                     pec_fraction,
                     inverse_material,
                     .lends = scenario->domain.smoothing == SMOOTHING_FULL &&
                              grid->polarization != POLARIZATION_TM};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        cuts.whole +=
            2 *
            pow(grid_reference_length(grid) / axis_smallest_cell(grid_corrected(grid), axis), 2);
    }
    // The dispersion correction may leave less margin than the scenario's `courant`.
    const double courant = grid->dt / material_stable_step(scenario, frequency, grid);
    Pool scratch = {0};
    const bool applied = apply(&cuts, courant, &scratch);
    pool_free(&scratch);
    return applied && !cuts.failed;
}
