// Lent area, a variant of enlarged cells (Xiao and Liu, IEEE Microwave and Wireless Components
// Letters 14, 551, 2004), for TE and 3-D.
//
// A face with the open edges l needs the area N = Σ (l / w²) / Σ (1 / w²), where w is the cell's
// width across each edge. It borrows what it lacks from the faces in its plane that have more than
// they need, so that the sum of μ times area is kept. Where too little is on offer, its longest
// edges are shortened, which lowers its own need and that of its neighbours. That happens where the
// surface is nearly along an axis, and leaves a small error of first order.
//
// A face that is cut along the axes takes no part. Its longest edge is tangential to the conductor,
// so shortening that alone costs no accuracy.
#pragma once

#include "media/cut_cells.h"

// Fills `slanted`, from pec_fraction as it was painted. False if memory ran out.
bool lent_area_find_slanted(CutCells *cuts, Pool *pool);
// Changes pec_fraction so that every slanted face has what it needs. No face's result depends on
// the order of the faces. False if memory ran out.
bool lent_area_apply(CutCells *cuts, Pool *pool);
