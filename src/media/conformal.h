// Conformal perfect conductors (Dey and Mittra, IEEE Microwave and Guided Wave Letters 7, 273,
// 1997).
//
// Faraday's law is applied to the part of each face that lies outside the conductors: its open
// area A is driven by the open lengths l of its edges. So E's inverse_material is multiplied by l,
// and H's divided by A, both as fractions of the whole. In TM a face is the line between two sites
// of Ez, and its edges are those points.
//
// A small A would need a small time step. To keep the full step, one rule holds in 2-D and 3-D: no
// cut cell may have a higher eigenfrequency than the smallest whole one. First an edge is shortened
// beside a narrow face, where E is nearly 0 anyway. What is still too fast then has its
// coefficients lowered.
#pragma once

#include "grid/part.h"

enum { FACE_EDGES = 4 };

// Edge n of a magnetic site. In TM only 0 and 1 exist.
Site face_edge(const Grid *grid, Site face, int n);
// The axis along which that edge lies off the face's centre: below it if n is even.
Axis face_edge_offset(const Grid *grid, Axis normal, int n);

// `pec_fraction` holds that of each site's Mixture, and may be changed. Scales `inverse_material`.
// False if memory ran out.
bool conformal_apply(const Grid *grid, const Part *part, Real *const pec_fraction[SLOTS_3D],
                     Real *const inverse_material[SLOTS_3D]);
