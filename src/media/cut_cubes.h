// Perfect conductors whose faces cut the cells of a volume. conductors.h has the method in a plane.
//
// The open parts of a face's edges drive its open area. A narrow face would need a small time step,
// so an edge counts for at most twice the width of any face beside it, and a face for at least a
// quarter of its edges. Both then shrink in step with the gap: a limit by area, as in a plane,
// leaves pockets that ring at low frequencies.
//
// The energy of the curl is a sum over cells, so the full time step is stable if no cell alone
// rings faster than a whole one. Where one still would, its cut faces give up gain.
#pragma once

#include "core/lattice.h"

// `closed` holds each site's Mixture.closed, and is changed. Scales the gains. False if memory ran
// out.
bool cut_cubes_apply(const Lattice *lattice, Real *const closed[SLOTS_3D],
                     Real *const inverse_material[SLOTS_3D]);
