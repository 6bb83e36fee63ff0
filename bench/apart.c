// How much a machine's cores slow each other: a run on each of them, which share nothing.
#include <omp.h>
#include <stdio.h>

#include "benchmarks.h"

static Status compare(const Running *runs, int count, Report *report) {
    double alone, total = 0;
    TRY(trial_rate(runs, &alone, report));
#pragma omp parallel for num_threads(count) reduction(+ : total)
    for (int k = 0; k < count; k++) {
        Report own = {0};
        double rate;
        total += trial_rate(&runs[k], &rate, &own) == STATUS_OK ? rate : NAN;
#pragma omp critical
        report_move(&own, report);
    }
    printf("%8.3f Gcell/s for %d separate runs: each %.0f%% of one alone", total / 1e9, count,
           100 * total / count / alone);
    return isnan(total) ? STATUS_FAILED : STATUS_OK;
}

Status bench_apart(const Trial *trial, Report *report) {
    const int count = omp_get_max_threads();
    Running *runs = calloc((size_t)count, sizeof *runs);
    if (!runs) {
        return report_out_of_memory(report);
    }
    Status status = STATUS_OK;
    for (int k = 0; k < count && status == STATUS_OK; k++) {
        status = trial_start(trial, &runs[k], report);
    }
    status = status ? status : compare(runs, count, report);
    for (int k = 0; k < count; k++) {
        trial_stop(&runs[k]);
    }
    free(runs);
    return status;
}
