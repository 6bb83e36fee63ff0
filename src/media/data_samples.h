// Reduces measured rows to a few samples of ε over a band, each with its uncertainty.
#pragma once

#include "scenario/optical_data.h"

enum { MOST_DATA_SAMPLES = 200 };

// Bounds on the errors of Re ε and Im ε.
typedef struct {
    double real, imaginary;
} Uncertainty;

typedef struct {
    double frequency;        // Hz
    double complex epsilon;  // Im ε may scatter below 0
    Uncertainty scatter;     // from noise: three standard deviations
    Uncertainty uncertainty; // from noise or rounding, and from interpolation
} DataSample;

// Interpolated, at a frequency within the data.
DataSample data_sample_at(const OpticalData *data, double frequency);
// Dense rows are averaged, and sparse ones interpolated. The band lies within the data. The samples
// rise from one of its ends to the other. Returns their count.
size_t data_samples(const OpticalData *data, Band band, DataSample samples[MOST_DATA_SAMPLES]);
