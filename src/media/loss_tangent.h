// A dielectric whose loss tangent is about constant over a band, from a conductivity and a few
// Debye terms of positive strength, which keep it passive.
//
// The causal law with one loss angle δ at all frequencies is ε ∝ (-i f)^(-2δ/π). So Re ε falls
// slowly as the frequency rises.
#pragma once

#include "scenario/material.h"

enum { MOST_RELAXATIONS = 6 };

typedef struct {
    double epsilon, conductivity;
    Response terms[MOST_RELAXATIONS];
    size_t term_count;
    double error; // the largest of tan δ over the band, as a share
} LossTangentFit;

// The fewest terms that hold tan δ within `tolerance`, or else the best fit. It follows the law
// exactly at the frequency of the band that is nearest to the stated one.
LossTangentFit loss_tangent_fit(LossTangent stated, Band band, double tolerance);
