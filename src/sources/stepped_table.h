// A waveform table as the time steps take it. Point samples would miss what happens between steps,
// and so misplace an edge and its charge by up to a step. Each step takes a mean instead.
#pragma once

#include "sources/polyline.h"

typedef struct {
    Polyline rows; // with areas
    double shift;  // s: the run's time less the table's
    double dt;
    // What the source takes at its steps. Where that lies on one line, only the ends are kept.
    Polyline samples;
} SteppedTable;

// The source takes its steps at the times (n + offset) dt, from n = 0. False if memory ran out.
bool stepped_table_sample(SteppedTable *table, double offset, Pool *pool);

// It keeps every charge, and a smooth signal to the fourth order in dt.
double stepped_table_value(const SteppedTable *table, double time);
// The sum of the samples times exp(+iωt) dt.
double complex stepped_table_spectrum(const SteppedTable *table, double frequency);
