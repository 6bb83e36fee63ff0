// The lines that thin wires and resistive sheets ask of a graded grid. They ask for no smaller
// cells.
#pragma once

#include "model/cell_demands.h"

void thin_demands_add(CellDemands *demands);
