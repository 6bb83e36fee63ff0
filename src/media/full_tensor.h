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
// crystal_means.h has the forms that these take in crystals.
#pragma once

#include "media/corner.h"

typedef struct {
    double of[AXES_3D][AXES_3D];
} Tensor;

Tensor tensor_inverse(const Tensor *given);

// Of one corner's box.
typedef struct {
    double normals[AXES_3D][AXES_3D];                                // P
    double to_e[CORNER_EDGES][AXES_3D], to_d[CORNER_EDGES][AXES_3D]; // each edge's row of Γ and Π
    Tensor safe;                                                     // the 1/ε of the whole box
    double largest;                                                  // ε
} EpsilonMeans;

// Fills the corner's one piece.
void full_tensor_build(const CornerBox *box, const EpsilonMeans *means, Corner *corner);
