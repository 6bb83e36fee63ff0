// The cells that curved and slanted faces of metals need, when the program chooses them.
#pragma once

#include "model/model.h"

// In the radius of a plasmonic face in TE or 3-D, at the default `resolution`. They leave an error
// of 1 or 2% with split flux, and of about 10% on a staircase.
static inline double plasmonic_radius_cells(const Domain *domain) {
    return domain->smoothing == SMOOTHING_FULL ? 10 : 20;
}

typedef struct {
    double cell;        // m
    const Shape *shape; // that asks for it, or NULL
} CurveCell;

// For a uniform grid that would otherwise have cells of this size. None is below `affordable`.
CurveCell curved_metal_cell(const Model *model, double cell, double affordable);
