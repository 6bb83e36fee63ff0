// The means of full_tensor.h where a box holds crystals, whose ε is a diagonal tensor. In each
// material, with q = trace(P ε),
//
//   Γ = 1 + P (1 - ε) / q,   Π = ε Γ
//
// The whole box has the ε of fine layers (Kottke, Farjadpour and Johnson, Physical Review E 77,
// 036611, 2008), in a form that lies between the harmonic and the arithmetic mean for every P:
//
//   <ε> - <(ε - A) P (ε - A) / q>,   A = <ε / q> / <1 / q>
#pragma once

#include "media/full_tensor.h"
#include "media/subpixel.h"

// Both read the means' normals. The first fills `safe`, and the second one edge's rows.
void crystal_means_of_box(const Material *materials, const Mixture *box, EpsilonMeans *means);
void crystal_means_of_edge(const Material *materials, const Mixture *line, const Mixture *side,
                           int edge, EpsilonMeans *means);
