// A scene with Bloch sides, which the trial's setting gives it, against the same with periodic
// ones.
#include <stdio.h>

#include "benchmarks.h"

static Status time_pair(Trial trial, Running pair[2], Report *report) {
    TRY(trial_start(&trial, &pair[0], report));
    trial.setting = NULL;
    TRY(trial_start(&trial, &pair[1], report));
    double rates[2];
    TRY(trial_pair_rates(pair, rates, report));
    printf("%8.3f Gcell/s, %lld cells a period: %.2f times the time of periodic sides (%.3f)",
           rates[0] / 1e9, (long long)trial.cells, rates[1] / rates[0], rates[1] / 1e9);
    return STATUS_OK;
}

Status bench_bloch(const Trial *trial, Report *report) {
    Running pair[2] = {0};
    const Status status = time_pair(*trial, pair, report);
    trial_stop(&pair[0]);
    trial_stop(&pair[1]);
    return status;
}
