// Reduces numerical dispersion by artificial materials (compare Juntunen and Tsiboukis, IEEE Trans.
// Microwave Theory Tech. 48, 582, 2000). Each dielectric's ε is multiplied by
//
//   K / (n Ω / c)²,   Ω = (2 / dt) sin(ω dt / 2),
//
// where K is what the grid's differences make of k² = (n ω / c)², as a mean over directions. At one
// frequency ω, waves then have their true speed in that mean.
#pragma once

#include "sources/excitations.h"

typedef struct {
    Scenario scenario;     // with the corrected materials; it owns nothing
    const Material *plain; // the same materials without the correction
    double frequency;      // Hz; 0 if nothing is corrected, and then the rest is empty
    double plain_dt;       // s: the time step without the correction
} DispersionCorrection;

// It may shorten the grid's time step, and give it `corrected` widths. The
// result lives in `pool` and `scenario`. False if memory ran out.
bool dispersion_correct(const Scenario *scenario, const Excitations *excitations, Grid *grid,
                        Pool *pool, DispersionCorrection *correction);

// What a material's ε was multiplied by.
double correction_factor(const DispersionCorrection *correction, size_t material);
