// A whole step of one row in one loop, for AVX-512 in single precision. There every load that is
// shifted by a cell straddles two cache lines, so this loop shifts registers instead.
#pragma once

#include "cpu/rows.h"

// As both phases of row_advance, on columns that lie in no layer. The H phase of column
// from - 1 must be done, and the second of column `to` must not.
typedef void FusedStep(const RingRow *row, const RingRow *below, const RingRow *above, int from,
                       int to);

// NULL on other processors, and in double precision.
FusedStep *fused_step(void);
