// The inner loops of the tuned path and of the DFT, compiled for one instruction set.
#pragma once

#include "cpu/pole_vectors.h"
#include "cpu/rows.h"
#include "cpu/volume_rows.h"

enum { DFT_ROWS_AT_ONCE = 32, DFT_SPARE_SAMPLES = 32 };

// Some rows of samples of neighbouring sites, and their sums. The strides are from one row of
// samples or of phases to the next, and from one frequency's sums to the next.
typedef struct {
    const Real *samples; // DFT_SPARE_SAMPLES past the last site may be read
    const Phasor *dft_phases;
    Phasor *sums;
    size_t sample_stride, phase_stride, sum_stride;
    int64_t site_count;
    int row_count; // at most DFT_ROWS_AT_ONCE
    size_t frequency_count;
} DftBlock;

// One phase or both, but for currents and poles. H needs the old E of column `to`, and E needs the
// new H of column from - 1.
typedef void PlaneRowLoop(const RowStencil *stencil, RowPhases phases, int from, int to);
// Half a step, in place, but for currents and poles.
typedef void VolumeRowLoop(const VolumeRows *rows, Phase phase, const RowStretch *stretch);

typedef struct {
    PlaneRowLoop *plane_row[2]; // by problem_is_graded
    VolumeRowLoop *volume_row[2];
    // One step of a group that is not empty, in place. `state` is that of its first vector, and the
    // arrays of `row` start in column `origin`.
    void (*pole_group)(const PoleVectors *poles, const PoleGroup *group, Real *state,
                       const PoleSites *row, int64_t origin);
    void (*dft_block)(const DftBlock *block);
} CpuLoops;

extern const CpuLoops portable_loops, avx2_loops, avx512_loops; // the last two on x86-64 only

// Those with the widest vectors that the processor has, up to `vector_bytes` unless that is 0.
const CpuLoops *cpu_loops(int vector_bytes);
