// Puts lumped elements on the edges of their gaps, in parallel with the material there.
#pragma once

#include "media/circuit.h"
#include "media/media.h"

typedef struct {
    Site site;
    Circuit circuit;
    double shape; // 1/m: the gap's length over its area, which turns a capacitance into ε
    size_t element;
} LumpedEdge;

// Sorted by site_compare. Elements that share an edge have an item each.
typedef LIST(LumpedEdge) LumpedEdges;

// Those that the media's part stores. False if memory ran out.
bool lumped_edges_find(const Media *media, LumpedEdges *edges);
bool lumped_edges_hold(const LumpedEdges *edges, Site site);

// Edits the finished coefficients, in which no such edge is coupled. False if memory ran out.
bool lumped_edges_apply(const LumpedEdges *edges, Real *const inverse_material[SLOTS_3D],
                        Real *const conductance[SLOTS_3D], Pool *pool, Media *media);
