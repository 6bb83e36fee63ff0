#pragma once

#include "cuda/launchers.cuh"

extern "C" {
#include "core/clock.h"
#include "textbook.h"
}

// The seconds that the GPU takes for the work that `enqueue` gives it, or NAN if it failed.
template <class Work>
double seconds_for(CudaDevice &device, Work enqueue) {
    Report report = {};
    device.finish(&report);
    const double start = clock_seconds();
    enqueue();
    const bool done = device.finish(&report) == STATUS_OK;
    const double seconds = clock_seconds() - start;
    report_free(&report);
    return done ? seconds : NAN;
}

// The mean of many, after one that loads the kernels.
template <class Work>
double mean_seconds_for(CudaDevice &device, Work enqueue) {
    constexpr int REPEATS = 50;
    enqueue();
    return seconds_for(device,
                       [&] {
                           for (int k = 0; k < REPEATS; k++) {
                               enqueue();
                           }
                       }) /
           REPEATS;
}
