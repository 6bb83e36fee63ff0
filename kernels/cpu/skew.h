// The tuned path of a volume: several steps a pass, in place.
//
// A row's step updates H and then E. It needs the same step of the rows before it in y and z, and
// the last step of those after it. In the skewed coordinates (j + step, k + step, step), nothing
// that it needs lies further along any of the three. So boxes of those coordinates can be done one
// after another, each within the cache, and all boxes on one diagonal at once.
#pragma once

#include "cpu/volume_rows.h"
#include "plan/spans.h"

typedef struct {
    VolumeRows rows;
    SpanIndex spans[SPAN_KIND_COUNT];
    int threads;
} Skew;

// Sets the pool's `failed` if memory ran out.
void skew_create(Skew *skew, const FieldView *view, int threads, Pool *pool);
// The steps per pass, for a wish that may be 0. A period along z allows only one.
int skew_depth(const Lattice *lattice, int wish);
void skew_advance(const Skew *skew, int steps, const Real *signals, Real *traces);
