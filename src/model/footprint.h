// What a model will take of memory, estimated from its plan alone.
#pragma once

#include "model/model.h"

// In bytes, as doubles, which cannot overflow.
typedef struct {
    double coefficients; // constant
    double state;        // one copy of the flux, the CPML and the poles
    double sums;         // one copy of STATE_SUMS
    double average;      // for the intensity
    double traces;       // on the host, with the tables made from them
} Footprint;

// For the model's own cell, or for another.
Footprint footprint_with_cell(const Model *model, double cell);

// All of it on the host, with one or two copies of the state.
double footprint_total(Footprint footprint, int state_copies);

// The steps that `time` or `steps` ask for, or 0 for `time = auto`.
double planned_steps(const RunLength *run, double dt);
