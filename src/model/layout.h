// Chooses the cells of a uniform grid, and the layers and the time step of any grid.
#pragma once

#include "model/model.h"

// The material with the shortest wavelength.
typedef struct {
    const Material *material;
    double wavelength; // m, within the material
    double frequency;  // Hz
} Densest;

// Among the dielectrics, at one frequency. If there is none, the material is NULL and the
// background's |ε| counts.
Densest layout_densest(const Scenario *scenario, double frequency);
// Over the sources' band, among all materials that a wave enters by more than a small part of a
// cell, lossy ones and metals too. A field that only decays counts 4π skin depths as a wavelength.
Densest layout_densest_with_loss(const Model *model, double cell);

// The least index at the main frequency among the materials that reach an open side.
double layout_surrounding_index(const Model *model, double cell);

// The largest cell up to `cell` that divides every size between walls or periods, or 0 if none is
// near.
double layout_fitting_cell(const Domain *domain, double cell);

// Gives the axes their boundaries and layers, and the grid its time step. A `skin_cell` of 0 stands
// for the smallest cell.
Grid layout_with_axes(const Model *model, AxisLayout axes[AXES_3D], double skin_cell);
// The grid of cubes that a cell size gives.
Grid layout_with_cell(const Model *model, double cell);
// Sets the model's grid, or refuses a cell that does not fit between its walls or periods.
Status layout_choose(Model *model, Report *report);
