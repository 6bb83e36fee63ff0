// A metal sheet between two planes of the grid is painted as a slab from where it lies to the
// nearer plane. That puts one of its faces right. The cells behind the plane are then lengthened by
// the slab's share f of a cell, with the impedance 1 + f, which puts the other face right too.
#pragma once

#include "media/marks.h"

// Reads how much of each face is metal from the arrays' pec_fraction.
void sheet_cells_mark(const MarkedArrays *arrays, Marks *marks);
