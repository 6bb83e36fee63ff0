// From the derivatives of an objective by a run's results to those by its DFT sums. Each monitor's
// transpose stands beside the code that measures it.
#pragma once

#include "analysis/result.h"
#include "sim/record.h"

// The derivatives by one column or map. Those by a complex value z are the `by_z` of
// port_waves_transpose.
typedef struct {
    const Result *result;
    const char *name;         // the result's own text
    const double complex *by; // one a value
} Sensitivity;

typedef LIST(Sensitivity) Sensitivities;

// Refuses a column or a map that has no gradient.
Status sensitivity_check(const Model *model, const Result *result, const char *name,
                         Report *report);
// Adds those that belong to one result. `by_sums` is laid out as the record's sums.
Status sensitivities_transpose(const Record *record, const Sensitivities *all, const Result *result,
                               double complex *by_sums, Report *report);
