// Adiabatic absorbers (Oskooi and others, Optics Express 16, 11376, 2008) and walls, as changes to
// the update coefficients.
//
// An absorber damps D and B at one rate, which rises with depth. The impedance stays what it is in
// any material, so a wave that arrives head-on enters without reflection.
#pragma once

#include "grid/part.h"

// Changes a part's two arrays for one slot. The absorbers are graded for a medium of this
// refractive index. Either array may be NULL if no boundary changes it.
void boundaries_apply(const Grid *grid, const Part *part, double index, Slot slot,
                      Real *inverse_material, Real *loss);
// Adds an absorber's loss at a site to the m and m g of any material, as boundaries_apply does.
void absorber_add_loss(const Grid *grid, double index, Site site, Real *inverse_material,
                       Real *loss);
