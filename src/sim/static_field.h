// A tabulated waveform with DC leaves charges or trapped flux, whose static field stays when the
// waves have gone. To tell the two apart, the fields are averaged over some steps in a row. The
// average also removes waves at the grid's cutoff, which do not travel, and which a jump in a table
// would leave for ever.
#pragma once

#include "sim/stop_rule.h"

enum { FIELD_BUCKETS = 512 };

typedef struct {
    int64_t last_step; // of the average that is being taken, or was taken last
    int64_t samples;
    double weight;              // of the samples so far
    double rate[FIELD_BUCKETS]; // the projection of the change of √m F in a step, times `weight`
    Real *fields;               // at each cell of each DFT region, times `weight`
} FieldAverage;

// The length of `fields`: 0 if the run takes no averages.
size_t field_average_sites(const Simulation *simulation);
void field_average_clear(Simulation *simulation);
// The first step after `step` that belongs to an average, or INT64_MAX.
int64_t field_average_next_step(const StopRule *rule, int64_t step);
// Adds the current step. A whole average sets `wave_share` in the energy's history.
Status field_average_add(Simulation *simulation, Report *report);
// Adds to the host's copy of the DFT sums all samples after `step`, as if the average stayed for
// ever.
void field_average_complete_sums(Simulation *simulation, int64_t step);
// The same for the simulation's `projections` of the sums.
void field_average_complete_projections(Simulation *simulation, int64_t step);
