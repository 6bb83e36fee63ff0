// Follows the terms of coupled sites to their neighbours.
#pragma once

#include "core/pool.h"
#include "core/problem.h"

// For each element of STATE_COUPLED, the number of its site. NULL if memory ran out.
const uint32_t *coupled_sites_by_state(const Coupling *coupling, Pool *pool);
// From one site to the nearest periodic image of another.
int32_t cells_to_neighbour(const Lattice *lattice, Axis axis, Site from, Site to);
