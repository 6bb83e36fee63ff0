// Says what the grid makes of thin wires.
#pragma once

#include "geometry/geometry.h"

// `frequency` is the main one, in Hz.
void wire_review(const Geometry *geometry, double frequency, Report *report);
