// Shortens the widths that the differences are divided by, so that one medium has the same
// numerical dispersion in all cells as in the smallest. Unlike a change of ε from cell to cell,
// that is a stretch of the coordinates, and refracts no wave.
#pragma once

#include "grid/grid.h"

// A wave with fewer cells to its length is not corrected.
enum { LEAST_CORRECTED_CELLS = 4 };

typedef struct {
    double number;         // rad/m: the medium's wave number
    bool travels[AXES_3D]; // along which axes; the others keep their widths
} CorrectedWave;

static inline int corrected_wave_dimensions(const CorrectedWave *wave) {
    return wave->travels[AXIS_X] + wave->travels[AXIS_Y] + wave->travels[AXIS_Z];
}

// What a cell of this width along an axis, in metres, is multiplied by.
double corrected_width_share(const Grid *grid, const CorrectedWave *wave, Axis axis, double width);
// Sets the grid's `corrected`, unless no width changes. False if memory ran out.
bool corrected_widths_build(Grid *grid, const CorrectedWave *wave, Pool *pool);
