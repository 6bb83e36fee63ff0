// How much coarser the second grid of --extrapolate may be, and how well it then resolves the
// scene.
#pragma once

#include "analysis/resolution.h"

enum { COARSER_RATIOS = 2 };
// Writes the ratios of cells that leave enough of them, the best first, and returns their number.
// With none, it warns that there will be no estimate.
size_t coarser_ratios(const Model *model, double ratios[COARSER_RATIOS], Report *report);

typedef struct {
    Resolution resolution; // of the finer grid
    double ratio;          // of the cells: the root mean square over the finer grid's
    double unevenness;     // the standard deviation of its square, with the time step's, over it
} Coarsening;

Coarsening coarsening_between(const Model *fine, const Model *coarse);
