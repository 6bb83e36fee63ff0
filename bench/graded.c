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

typedef struct {
    double rate, cells;
    int64_t side; // of a square or a cube of as many cells, without the PML
    int steps_per_pass;
} Speed;

static Status measure(const Trial *trial, Speed *speed, Report *report) {
    Running running;
    Status status = trial_start(trial, &running, report);
    status = status ? status : trial_rate(&running, &speed->rate, report);
    if (status == STATUS_OK) {
        const Grid *grid = simulation_grid(running.simulation);
        speed->cells = running.cells;
        speed->side = llround(pow(running.cells, 1.0 / grid_axes(grid))) -
                      grid->layer[AXIS_X][SIDE_LOW] - grid->layer[AXIS_X][SIDE_HIGH];
        speed->steps_per_pass = simulation_status(running.simulation).steps_per_pass;
    }
    trial_stop(&running);
    return status;
}

static Status compare_grids(const Trial *trial, int axes, Report *report) {
    Trial graded = *trial, uniform = *trial;
    graded.refined_axes = axes;
    Speed own = {0}, usual = {0};
    TRY(check_against_plain(graded, report));
    TRY(measure(&graded, &own, report));
    uniform.cells = own.side;
    TRY(measure(&uniform, &usual, report));
    printf("%8.3f Gcell/s, %.3g cells, %d steps a pass: %.0f%% of uniform (%.3f, %.3g cells, %d "
           "steps)",
           own.rate / 1e9, own.cells, own.steps_per_pass, 100 * own.rate / usual.rate,
           usual.rate / 1e9, usual.cells, usual.steps_per_pass);
    return STATUS_OK;
}

Status bench_graded_plane(const Trial *trial, Report *report) {
    return compare_grids(trial, AXES_2D, report);
}

Status bench_graded_volume(const Trial *trial, Report *report) {
    return compare_grids(trial, AXES_3D, report);
}
