// Many small runs at once, as a sweep takes them.
#include <stdio.h>

#include "benchmarks.h"
#include "core/clock.h"
#include "textbook.h"

enum { RUNS = 256, CHECKED_STEPS = 24, TIMED_STEPS = 4800 };

static Status advance_to(BatchMember *team, int64_t step) {
    for (int64_t now; (now = simulation_status(team[0].simulation).step) < step;) {
        simulation_advance_together(team, RUNS, step - now);
        for (int k = 0; k < RUNS; k++) {
            TRY(team[k].status);
        }
    }
    return STATUS_OK;
}

// The run after the team's last goes alone.
static Status compare(Running *runs, BatchMember *team, Report *report) {
    uint32_t together, alone;
    TRY(advance_to(team, CHECKED_STEPS));
    TRY(trial_checksum(&runs[RUNS - 1], 0, &together, report));
    TRY(trial_checksum(&runs[RUNS], CHECKED_STEPS, &alone, report));
    if (together != alone) {
        return report_failure(report, "a run differs between a batch and on its own");
    }
    const double start = clock_seconds();
    TRY(advance_to(team, CHECKED_STEPS + TIMED_STEPS));
    const double rate = RUNS * runs[0].cells * TIMED_STEPS / (clock_seconds() - start);
    double single, textbook;
    TRY(trial_rate(&runs[RUNS], &single, report));
    TRY(textbook_rate(LARGE_CELLS, true, &textbook, report));
    printf("%8.3f Gcell/s for %d runs: %.1f x one alone, %.1f x textbook on the large grid",
           rate / 1e9, RUNS, rate / single, rate / textbook);
    return STATUS_OK;
}

Status bench_batch(const Trial *trial, Report *report) {
    Running runs[RUNS + 1] = {0};
    BatchMember team[RUNS + 1];
    Report reports[RUNS + 1] = {0};
    Status status = STATUS_OK;
    for (int k = 0; k <= RUNS && status == STATUS_OK; k++) {
        status = trial_start(trial, &runs[k], report);
        team[k] = (BatchMember){.simulation = runs[k].simulation, .report = &reports[k]};
    }
    status = status ? status : compare(runs, team, report);
    for (int k = 0; k <= RUNS; k++) {
        report_move(&reports[k], report);
        trial_stop(&runs[k]);
    }
    return status;
}
