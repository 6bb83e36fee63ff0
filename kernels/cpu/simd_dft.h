// Adds samples to the DFT's sums. It rounds as `accumulated` does.
#pragma once

#include <string.h>

#include "cpu/loops.h"
#include "cpu/simd.h"

enum {
    VECTOR_PHASORS = VECTOR_BYTES / sizeof(Phasor),
    CHUNK_VECTORS = 8, // independent sums, enough to hide the latency of an FMA
    CHUNK_SITES = CHUNK_VECTORS * VECTOR_PHASORS,
    FREQUENCIES_AHEAD = 4, // whose sums are prefetched
};

_Static_assert((int)CHUNK_SITES <= DFT_SPARE_SAMPLES, "a chunk may be read whole");

// Each sample twice, for the real and the imaginary part.
typedef struct {
    _Alignas(VECTOR_BYTES) double rows[DFT_ROWS_AT_ONCE][2 * CHUNK_SITES];
} ChunkSamples;

SIMD_INLINE void accumulate_chunk(const DftBlock *block, const ChunkSamples *samples,
                                  const Phasor *dft_phases, Phasor *sums) {
    Doubles totals[CHUNK_VECTORS];
    UNROLLED for (int v = 0; v < CHUNK_VECTORS; v++) {
        totals[v] = doubles_load(&sums[v * VECTOR_PHASORS].re);
    }
    for (int row = 0; row < block->row_count; row++) {
        const Doubles dft_phase = doubles_of(dft_phases + row * block->phase_stride);
        UNROLLED for (int v = 0; v < CHUNK_VECTORS; v++) {
            const Doubles sample = doubles_load(&samples->rows[row][2 * v * VECTOR_PHASORS]);
            totals[v] = doubles_fma(sample, dft_phase, totals[v]);
        }
    }
    UNROLLED for (int v = 0; v < CHUNK_VECTORS; v++) {
        *(UnalignedDoubles *)&sums[v * VECTOR_PHASORS].re = totals[v];
    }
}

SIMD_INLINE void widen_samples(const DftBlock *block, int64_t first, ChunkSamples *samples) {
    for (int row = 0; row < block->row_count; row++) {
        const Real *given = block->samples + row * block->sample_stride + first;
        __builtin_prefetch(given + 4 * CHUNK_SITES);
        __builtin_prefetch(given + 4 * CHUNK_SITES + CHUNK_SITES / 2);
        UNROLLED for (int v = 0; v < CHUNK_VECTORS; v++) {
            *(UnalignedDoubles *)&samples->rows[row][2 * v * VECTOR_PHASORS] =
                doubles_twice(given + v * VECTOR_PHASORS);
        }
    }
}

SIMD_TARGET static void accumulate_block(const DftBlock *block) {
    ChunkSamples samples;
    for (int64_t first = 0; first < block->site_count; first += CHUNK_SITES) {
        const size_t count = (size_t)index_min(block->site_count - first, CHUNK_SITES);
        widen_samples(block, first, &samples);
        for (size_t k = 0; k < block->frequency_count; k++) {
            Phasor *sums = block->sums + k * block->sum_stride + first;
            const size_t later = k + FREQUENCIES_AHEAD;
            const Phasor *ahead = block->sums + later % block->frequency_count * block->sum_stride +
                                  first + later / block->frequency_count * CHUNK_SITES;
            UNROLLED for (int site = 0; site < CHUNK_SITES; site += 64 / sizeof(Phasor)) {
                __builtin_prefetch(ahead + site, 1);
            }
            if (count == CHUNK_SITES) {
                accumulate_chunk(block, &samples, block->dft_phases + k, sums);
            } else {
                Phasor whole[CHUNK_SITES] = {{0}};
                memcpy(whole, sums, count * sizeof *sums);
                accumulate_chunk(block, &samples, block->dft_phases + k, whole);
                memcpy(sums, whole, count * sizeof *sums);
            }
        }
    }
}
