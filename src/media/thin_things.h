// Wires and sheets are too thin to be painted, so they change the painted coefficients instead.
#pragma once

#include "media/marks.h"

// `frequency` is the main one, in Hz. False if memory ran out.
bool thin_things_apply(const MarkedArrays *arrays, double frequency);
