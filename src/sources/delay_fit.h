// The factor of layered_wave.h along the layers, as a fractional delay filter: a few weights on
// evenly spaced delays, which are fitted by least squares over the source's spectrum (Laakso,
// Välimäki, Karjalainen and Laine, IEEE Signal Processing Magazine 13, 30, 1996).
#pragma once

#include "sources/stack_traces.h"

// Tap n delays a trace by n - EARLY_TAPS samples.
enum { EARLY_TAPS = 6 };

typedef struct {
    uint32_t tap;
    float weight;
} DelayTerm;

// The sites that lie above one another in the layers form a column, and share a filter.
typedef struct {
    DelayTerm *terms;
    uint32_t count;
    bool is_wanted;
} DelayFilter;

typedef struct {
    LayeredWave *stack;
    DelayFilter *filters; // by column
    size_t columns, taps;
    double error; // the largest of a filter: the root of the mean square over the band
} DelayFit;

// If memory runs out, the pool's `failed` is set.
DelayFit delay_fit_create(LayeredWave *stack, Pool *pool);
DelayFilter *delay_fit_filter(const DelayFit *fit, Site site);
// Fits the filters that are wanted. Refuses a box that is too many wavelengths across.
Status delay_fit_solve(const SourceBuilder *builder, DelayFit *fit, Pool *pool, Report *report);
