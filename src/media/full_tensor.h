// The symmetric tensor of 1/ε for dielectrics without loss or poles (Werner, Bauer and Cary,
// Journal of Computational Physics 255, 436, 2013).
//
// Take one edge of a corner along each axis. With P the mean of n nᵀ over the faces, T = 1 - P, and
// F the parts of D and E that are continuous across them,
//
//   E = Γ F,  Γ = T + diag(mean of 1/ε along each half edge) P
//   D = Π F,  Π = P + diag(mean of ε over each side) T
//
// The symmetric part of Γ Π⁻¹ holds in their octant of the box. At a sharp edge of a solid, or
// where that is not safe, it is blended with P <1/ε> + T / <ε> of the whole box, which always is.
#pragma once

#include "media/corner.h"

// Of one corner's box.
typedef struct {
    double normals[AXES_3D][AXES_3D]; // P
    double inverse_along[CORNER_EDGES], across[CORNER_EDGES];
    double mean, mean_inverse, largest; // of ε
} EpsilonMeans;

// Fills the corner's one piece.
void full_tensor_build(const CornerBox *box, const EpsilonMeans *means, Corner *corner);
