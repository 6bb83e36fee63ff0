// The rule of thirds: a sheet that ends on a line acts as if it went on for a third of a cell, so
// a tip that is no longer than that is left out.
#pragma once

#include "media/cut_cells.h"

void sheet_tips_open(CutCells *cuts);
