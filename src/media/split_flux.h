// Split flux, for a face between two materials of which one has loss or poles. A mean of their ε
// would have resonances of its own, so each keeps its own flux through each side of the box, and
// its own poles. The energy of each piece is that of a mimetic element (Brezzi, Lipnikov and
// Simoncini, Mathematical Models and Methods in Applied Sciences 15, 1533, 2005).
//
// With outward fluxes Φ through sides of area a, normal n and centroid x, and x0 the centroid of
// the cut, and a' the area of the opposite side:
//
//   D = Σ Φ (x - x0) / V        ε U = V |D|² / 2 + (V / 16) Σ a (Φ / a - n·D)² / (a + a')
//
// The second term is an eighth of Yee's, which lessens the blue shift of plasmons.
//
// Flux passes between the two materials on a side until their voltages agree. That exchange has an
// inertia, which puts its resonance near the grid's highest frequency. Every term is passive.
#pragma once

#include "media/marching_cube.h"

typedef struct {
    uint32_t material;
    bool is_constant;         // it has no loss and no poles
    double fastest;           // 1/ε at the Nyquist frequency
    double across, along;     // factors on 1/ε for D across the cut and along it
    double per_axis[AXES_3D]; // the roots of a crystal's factors on 1/ε; else 1
} SplitMaterial;

typedef struct {
    CutCube cube;    // its shares divide each side's curl, so neighbours must agree on them
    CutCube shifted; // gives the energy, where that is stable
    SplitMaterial materials[MOST_PIECES];
} SplitBox;

// Fills the corner's two pieces. False if no inertia lets the box take the time step.
bool split_flux_build(const CornerBox *box, const SplitBox *split, Corner *corner);
