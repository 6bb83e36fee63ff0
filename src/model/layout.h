// Chooses the cell, the extent and the time step of the grid.
#pragma once

#include "model/model.h"

// An axis with more cells than this is cut short, and the grid is then refused for its size.
static inline double layout_most_cells(const Domain *domain) {
    return domain_axes(domain) == VOLUME_AXES ? 1 << 19 : 1 << 30;
}

// The non-metal in which the sources' band has its shortest wavelength.
typedef struct {
    const Material *material; // NULL if all are metals; then the background's |ε| counts
    double wavelength;        // m, within the material
} Densest;

Densest layout_densest(const Model *model);

// The refractive index at a frequency, or 0 for a metal: Re ε < 0, or loss above Re ε.
double dielectric_index(const Material *material, double frequency);
// The background's at the main frequency, or 1 if it is a metal.
double layout_background_index(const Model *model);

// The largest cell up to `cell` that divides every size between walls or periods, or 0 if none is
// near.
double layout_fitting_cell(const Domain *domain, double cell);

// The grid that a cell size gives. Both need the model's band.
Grid layout_with_cell(const Model *model, double cell);
Status layout_choose(Model *model, Report *report);
