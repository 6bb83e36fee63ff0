// The currents of an adjoint run. Each of its frequencies asks for a pattern of complex weights on
// sites, up to one factor. The patterns are reduced to the few that span them all, and each of
// those gets a pulse whose spectrum passes through its share at every frequency.
#pragma once

#include "sources/sources.h"

// What one step adds to f / m, as the sum over the steps of it times exp(+iωt).
typedef struct {
    Numbers frequencies; // Hz: rising
    const Site *sites;   // a site may come more than once
    size_t site_count;
    double complex *weights; // [frequency][site]; no frequency has only zeros
} AdjointWeights;

typedef struct {
    Numbers frequencies;
    const Site *sites;
    size_t site_count, pattern_count;
    const double complex *patterns; // [pattern][site]
    // A pattern's pulse is a Gaussian times a sum of carriers: at each frequency, at its negative,
    // and at 0.
    const double complex *amplitudes; // [pattern][carrier]
    double spread, dt;                // Hz: the Gaussian's deviation; s
    // By frequency: what the run's fields must be multiplied by to be those of the weights.
    const double complex *factors;
} AdjointSource;

// Spoils the weights. The pulses take the Gaussian's `spread`, or less if the frequencies lie so
// close that they must be longer. False if memory ran out.
bool adjoint_source_fit(const AdjointWeights *weights, double spread, double dt, Pool *pool,
                        AdjointSource *source);
// Describes its pulses for the stop rule and the DFT, as a run's only excitation.
Excitations adjoint_source_excitations(const AdjointSource *source, Pool *pool);
// As sources_build. If memory runs out, the pool's `failed` is set.
void adjoint_source_build(const AdjointSource *source, const Media *media, Pool *pool,
                          Sources *sources, Problem *problem);
