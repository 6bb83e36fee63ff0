// Conformal perfect conductors (Dey and Mittra, IEEE Microwave and Guided Wave Letters 7, 273,
// 1997).
//
// Faraday's law is applied to the part of each face that lies outside the conductors: its open
// area A is driven by the open lengths l of its edges. So E's inverse_material is multiplied by l,
// and H's divided by A, both as fractions of the whole. In TM a face is the line between two sites
// of Ez, and its edges are those points.
//
// A small A would need a small time step. To keep the full step, a face that is cut at a slant
// borrows area (lent_area.h). Beside any other narrow face, and beside all with SMOOTHING_DIAGONAL
// or in TM, an edge is shortened. What is still too fast then has its coefficients lowered
// (cut_squares.h, cut_cubes.h), in 3-D no further than cut_spectrum.h finds necessary.
#pragma once

#include "core/team.h"
#include "geometry/geometry.h"
#include "grid/part.h"

// `frequency` is the main one, in Hz.
// `pec_fraction` holds that of each site's Mixture, and may be changed. Scales `inverse_material`,
// only at sites that are cut and at the edges and neighbours of cut faces. False if memory ran out.
bool conformal_apply(const Geometry *geometry, double frequency, const Part *part, Team *team,
                     Real *const pec_fraction[SLOTS_3D], Real *const inverse_material[SLOTS_3D]);
