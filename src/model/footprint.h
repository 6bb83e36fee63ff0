// What a model will take of memory, estimated from its plan alone.
#pragma once

#include "core/backend.h"
#include "model/model.h"

// In bytes, as doubles, which cannot overflow.
typedef struct {
    double coefficients;       // constant
    double state;              // one copy of the flux, the CPML and the poles
    double sums;               // one copy of STATE_SUMS
    double average;            // for the intensity
    double scratch;            // of the plain kernels
    double cpu_copy, gpu_copy; // the tuned kernels' second copy of the state
    double results; // on the host: traces, copies of the sums, and the tables made from them
    bool indexable; // whether no axis is too long
} Footprint;

// For the model's own cell, or for another.
Footprint footprint_with_cell(const Model *model, double cell);

// What a GPU holds, and what the host holds, results included, when the CPU steps.
double footprint_on_gpu(Footprint footprint, Kernels kernels);
double footprint_on_cpu(Footprint footprint, Kernels kernels);

// The steps that `time` or `steps` ask for, or 0 for `time = auto`.
double planned_steps(const RunLength *run, double dt);
