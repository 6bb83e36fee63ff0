// The ADE update of the tuned path. It rounds as poles_advance does.
#pragma once

#include "cell/poles.h"
#include "cpu/pole_vectors.h"

// One step of a group, in place. `state` is that of its first vector, and the arrays of `row` start
// in column `origin`.
void pole_group_advance(const PoleVectors *poles, const PoleGroup *group, Real *state,
                        const PoleSites *row, int64_t origin);
