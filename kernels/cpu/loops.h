// The inner loops of the tuned path, compiled for one instruction set.
#pragma once

#include "cpu/pole_vectors.h"
#include "cpu/rows.h"
#include "cpu/volume_rows.h"

typedef struct {
    // One phase or both, but for currents and poles. H needs the old E of column `to`, and E needs
    // the new H of column from - 1.
    void (*plane_row)(const RowStencil *stencil, RowPhases phases, int from, int to);
    // Half a step, in place, but for currents and poles.
    void (*volume_row)(const VolumeRows *rows, Phase phase, const RowStretch *stretch);
    // One step of a group that is not empty, in place. `state` is that of its first vector, and the
    // arrays of `row` start in column `origin`.
    void (*pole_group)(const PoleVectors *poles, const PoleGroup *group, Real *state,
                       const PoleSites *row, int64_t origin);
} CpuLoops;

extern const CpuLoops portable_loops, avx2_loops, avx512_loops; // the last two on x86-64 only

// Those with the widest vectors that the processor has, up to `vector_bytes` unless that is 0.
const CpuLoops *cpu_loops(int vector_bytes);
