// Perfect conductors whose faces cut the cells of a volume. conductors.h has the method in a plane.
//
// The open parts of a face's edges drive its open area, and an edge counts for at most twice the
// open area beside it. The energy of the curl is a sum over cells, so the full time step is stable
// if no cell alone rings faster than a whole one. Where one would, its cut faces give up gain.
#pragma once

#include "core/lattice.h"

// `closed` holds each site's Mixture.closed, and is changed. Scales the gains.
void cut_cubes_apply(const Lattice *lattice, Real *const closed[VOLUME_SLOTS],
                     Real *const gain[VOLUME_SLOTS]);
