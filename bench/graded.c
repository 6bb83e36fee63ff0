// A scene on a graded grid, against the same scene on as many uniform cells.
#include <math.h>
#include <stdio.h>

#include "benchmarks.h"

enum { CHECKED_SHARE = 4 }; // of a side, on which the tuned and the plain kernels are compared

static Status checksum_of(const Trial *trial, uint32_t *checksum, Report *report) {
    Running running;
    Status status = trial_start(trial, &running, report);
    status = status ? status : trial_checksum(&running, COMPARED_STEPS, checksum, report);
    trial_stop(&running);
    return status;
}

static Status check_against_plain(Trial trial, Report *report) {
    uint32_t tuned = 0, plain = 0;
    trial.cells /= CHECKED_SHARE;
    TRY(checksum_of(&trial, &tuned, report));
    trial.options.backend.kernels = KERNELS_PLAIN;
    TRY(checksum_of(&trial, &plain, report));
    return tuned == plain
               ? STATUS_OK
               : report_failure(report, "two runs of %s that must agree do not", trial.scene);
}

// The side of a square or a cube of as many cells, without the PML.
static int64_t equal_side(const Running *running) {
    const Grid *grid = simulation_grid(running->simulation);
    return llround(pow(running->cells, 1.0 / grid_axes(grid))) - grid->layer[AXIS_X][SIDE_LOW] -
           grid->layer[AXIS_X][SIDE_HIGH];
}

static Status time_pair(Trial trial, Running pair[2], Report *report) {
    TRY(trial_start(&trial, &pair[0], report));
    trial.refined_axes = 0;
    trial.cells = equal_side(&pair[0]);
    TRY(trial_start(&trial, &pair[1], report));
    double rates[2];
    TRY(trial_pair_rates(pair, rates, report));
    printf("%8.3f Gcell/s, %.3g cells, %d steps a pass: %.0f%% of uniform (%.3f, %.3g, %d)",
           rates[0] / 1e9, pair[0].cells, simulation_status(pair[0].simulation).steps_per_pass,
           100 * rates[0] / rates[1], rates[1] / 1e9, pair[1].cells,
           simulation_status(pair[1].simulation).steps_per_pass);
    return STATUS_OK;
}

static Status compare_grids(const Trial *trial, int axes, Report *report) {
    Trial graded = *trial;
    graded.refined_axes = axes;
    TRY(check_against_plain(graded, report));
    Running pair[2] = {0};
    const Status status = time_pair(graded, pair, report);
    trial_stop(&pair[0]);
    trial_stop(&pair[1]);
    return status;
}

Status bench_graded_plane(const Trial *trial, Report *report) {
    return compare_grids(trial, AXES_2D, report);
}

Status bench_graded_volume(const Trial *trial, Report *report) {
    return compare_grids(trial, AXES_3D, report);
}
