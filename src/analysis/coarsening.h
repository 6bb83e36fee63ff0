// How much coarser the second grid of --extrapolate may be, and how well it then resolves the
// scene.
#pragma once

#include "model/model.h"

// What a run's own grid resolves worst. A count is INFINITY if the scene has no such thing.
typedef struct {
    double wavelength_cells; // at the top of the sources' band
    double frequency;        // Hz: that top
    double radius_cells;     // of a curved shape
    double metal_cells;      // in the radius of a curved metal
    double thickness_cells;  // of a shape that is at least one cell thick
    const Shape *metal;      // the one of `metal_cells`
    // Whether a part of the error falls more slowly than the cell's square: at corners, at metals
    // thinner than a cell, and at faces without their full smoothing.
    bool first_order;
} Resolution;

Resolution resolution_of(const Model *model);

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
