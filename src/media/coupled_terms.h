// The equations of one coupled edge. Its voltage is the derivative of the energy by its flux.
#pragma once

#include "media/coupled_edges.h"

// Each end couples to both pieces on all sides.
enum { MOST_EDGE_TERMS = SIDE_COUNT * MOST_PIECES * CORNER_EDGES };

typedef struct {
    uint32_t edge, flux;
    double weight;
} EdgeTerm;

// A weighted sum of the u of some fluxes.
typedef struct {
    int count;
    EdgeTerm terms[MOST_EDGE_TERMS];
} FluxSum;

typedef struct {
    FluxSum field, exchange; // E, and the change of the rate in one step
} EdgeEquations;

void coupled_equations(const Grid *grid, const CoupledEdges *coupled, size_t index,
                       EdgeEquations *equations);
