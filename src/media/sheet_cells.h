// A metal sheet between two planes of the grid is painted as a slab from where it lies to the
// nearer plane. That puts one of its faces right. The cells behind the plane are then lengthened by
// the slab's share f of a cell, with the impedance 1 + f, which puts the other face right too.
//
// A rim near a line looks a third of a cell too long. Unless a graded grid has placed its lines for
// that, the cells past it get a higher impedance, which takes as much from the rim's field.
//
// A slanted sheet is painted as a wall about it. The cells on both sides are lengthened likewise,
// by half the wall's thickness. By Slater's perturbation theorem, that undoes it to first order.
#pragma once

#include "media/marks.h"

// Reads how much of each face is metal from the arrays' pec_fraction.
void sheet_cells_mark(const MarkedArrays *arrays, Marks *marks);
