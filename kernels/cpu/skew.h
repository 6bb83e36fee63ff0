// The tuned path of a volume: several steps a pass, in place.
//
// A row's step updates H and then E. It needs the same step of the rows before it in y and z, and
// the last step of those after it. In the skewed coordinates (j + step, k + step, step), nothing
// that it needs lies further along any of the three. So boxes of those coordinates can be done one
// after another, each within the cache, or in a pipeline by several threads. With coupled
// sites, the skew is two indices a step.
#pragma once

#include "cpu/loops.h"
#include "cpu/skew_layout.h"
#include "cpu/wavefront.h"

typedef struct {
    const CpuLoops *loops;
    VolumeRows rows;
    const PoleVectors *poles;
    SpanIndex currents, coupled, probes;
    uint8_t *sparse_rows; // which kinds of span each row has in each phase
    int depth;
    SkewLayout layouts[MOST_CPU_DEPTH + 1]; // by the steps of a pass
    ColumnProgress *columns;
} Skew;

// The options' `threads` must not be 0. Sets the pool's `failed` if memory ran out.
void skew_create(Skew *skew, const FieldView *view, const PoleVectors *poles,
                 const BackendOptions *options, Pool *pool);
// `needed` is NULL, or the cells that the last step must update. Each earlier one takes one more
// row and plane on every side.
void skew_advance(const Skew *skew, int steps, const Box *needed, const Real *signals,
                  Real *traces);
