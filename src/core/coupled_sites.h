// Follows the terms of coupled sites to their neighbours.
#pragma once

#include "core/pool.h"
#include "core/problem.h"

// For each element of STATE_COUPLED, the number of its site. NULL if memory ran out.
const uint32_t *coupled_sites_by_state(const Coupling *coupling, Pool *pool);
// The same for one element, by bisection.
const CoupledSite *coupled_site_of_state(const Coupling *coupling, uint32_t state);
// From one site to the nearest periodic image of another.
int32_t cells_to_neighbour(const Lattice *lattice, Axis axis, Site from, Site to);
