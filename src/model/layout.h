// Chooses the cell, the extent and the time step of the grid.
#pragma once

#include "model/model.h"

// An axis with more cells than this is cut short, and the grid is then refused for its size.
static inline double layout_most_cells(const Domain *domain) {
    return domain_axes(domain) == AXES_3D ? 1 << 19 : 1 << 30;
}

// Where the sources' band has its shortest wavelength.
typedef struct {
    const Material *material;
    double wavelength; // m, within the material
    double frequency;  // Hz
} Densest;

// Among the dielectrics. If there is none, the material is NULL and the background's |ε| counts.
Densest layout_densest(const Model *model);
// Among all materials that a wave enters by more than a small part of a cell, lossy ones and metals
// too. A field that only decays counts 4π skin depths as a wavelength.
Densest layout_densest_with_loss(const Model *model, double cell);

// The refractive index at a frequency, or 0 for a metal: Re ε < 0, or loss above Re ε.
double dielectric_index(const Material *material, double frequency);
// The background's at the main frequency, or 1 if it is a metal.
double layout_background_index(const Model *model);

// The least index at the main frequency among the materials that reach an open side.
double layout_surrounding_index(const Model *model, double cell);

// The largest cell up to `cell` that divides every size between walls or periods, or 0 if none is
// near.
double layout_fitting_cell(const Domain *domain, double cell);

// The grid that a cell size gives. Both need the model's band.
Grid layout_with_cell(const Model *model, double cell);
Status layout_choose(Model *model, Report *report);
