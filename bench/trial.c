#include "trial.h"

#include <stdio.h>
#include <zlib.h>

#include "core/clock.h"
#include "sim/record.h"
#include "sim/state.h"

enum {
    STRETCHES = 5,
    REFINEMENT_KEYS = 3,
    STEP_MULTIPLE = 24, // of every path's steps per pass
};
static const double STRETCH_SECONDS = 0.2;

// For a plane and a volume. The box lies off the middle, so that the bodies there keep their cells.
static const char *const REFINEMENTS[][REFINEMENT_KEYS] = {
    {"refine.box.cell=side / cells / 2", "refine.box.size=side / 16, side / 16",
     "refine.box.center=side / 3, side / 3"},
    {"refine.box.cell=side / cells / 2", "refine.box.size=side / 16, side / 16, side / 16",
     "refine.box.center=side / 3, side / 3, side / 3"}};

// Noise in the fields, which is the same on every device.
static Status write_noise(void *simulation, const StateSlab *slab, Report *report) {
    if (slab->cells.kind != VARIABLE_FIELD) {
        return STATUS_OK;
    }
    for (size_t k = 0; k < slab->stored.count; k++) {
        uint32_t bits = (uint32_t)(slab->stored.offset + k) * 0x9e3779b1U + slab->cells.slot;
        bits = (bits ^ bits >> 15) * 0x85ebca6bU;
        slab->values[k] = (Real)((int32_t)bits >> 8) / (1 << 24);
    }
    return state_write_slab(simulation, slab, report);
}

typedef struct {
    Simulation *simulation;
    uLong crc;
} Checksum;

static Status add_to_checksum(void *context, const StateSlab *slab, Report *report) {
    Checksum *sum = context;
    TRY(state_read_slab(sum->simulation, slab, report));
    sum->crc = crc32_z(sum->crc, (const Bytef *)slab->values, slab->stored.count * sizeof(Real));
    return STATUS_OK;
}

Status trial_load(const Trial *trial, Running *running, Report *report) {
    char path[128], cells[64];
    snprintf(path, sizeof path, "bench/scenes/%s.ini", trial->scene);
    snprintf(cells, sizeof cells, "params.cells=%lld", (long long)trial->cells);
    const char *settings[2 + REFINEMENT_KEYS] = {cells, trial->setting};
    size_t count = trial->setting ? 2 : 1;
    for (size_t k = 0; trial->refined_axes > 0 && k < REFINEMENT_KEYS; k++) {
        settings[count++] = REFINEMENTS[trial->refined_axes - AXES_2D][k];
    }
    *running = (Running){.cells = 1};
    const double start = clock_seconds();
    TRY(scenario_load(path, (Overrides){settings, count}, &running->scenario, report));
    TRY(simulation_create(running->scenario, &trial->options, &running->simulation, report));
    running->setup_seconds = clock_seconds() - start;
    const Grid *grid = simulation_grid(running->simulation);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        running->cells *= (double)grid->cells[axis];
    }
    return STATUS_OK;
}

Status trial_start(const Trial *trial, Running *running, Report *report) {
    TRY(trial_load(trial, running, report));
    return state_visit(running->simulation, write_noise, running->simulation, report);
}

void trial_stop(Running *running) {
    simulation_free(running->simulation);
    scenario_free(running->scenario);
    *running = (Running){0};
}

Status trial_checksum(const Running *running, int64_t steps, uint32_t *checksum, Report *report) {
    Checksum sum = {running->simulation, 0};
    Record record;
    TRY(simulation_advance(running->simulation, steps, report));
    TRY(state_visit(running->simulation, add_to_checksum, &sum, report));
    TRY(simulation_record(running->simulation, &record, report));
    const size_t sums = record.model->problem.sum_count * sizeof(Phasor);
    const size_t traces =
        (size_t)record.traces.rows * record.traces.probe_site_count * sizeof(Real);
    *checksum = (uint32_t)(sum.crc ^ crc32_z(0, (const Bytef *)record.sums, sums) ^
                           crc32_z(0, (const Bytef *)record.traces.values, traces));
    return STATUS_OK;
}

static Status time_steps(const Running *running, int64_t steps, double *seconds, Report *report) {
    const double start = clock_seconds();
    TRY(simulation_advance(running->simulation, steps, report));
    *seconds = clock_seconds() - start;
    return STATUS_OK;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// As many as take a stretch's time.
static Status count_steps(const Running *running, int64_t *steps, Report *report) {
    double seconds;
    *steps = simulation_status(running->simulation).steps_per_pass > 1 ? STEP_MULTIPLE : 1;
    TRY(time_steps(running, *steps, &seconds, report));
    *steps *= (int64_t)ceil(STRETCH_SECONDS / seconds);
    return STATUS_OK;
}

static double median_rate(const Running *running, int64_t steps, double seconds[STRETCHES]) {
    qsort(seconds, STRETCHES, sizeof *seconds, compare_doubles);
    return running->cells * (double)steps / seconds[STRETCHES / 2];
}

Status trial_rate(const Running *running, double *rate, Report *report) {
    int64_t steps;
    double seconds[STRETCHES];
    TRY(count_steps(running, &steps, report));
    for (int k = 0; k < STRETCHES; k++) {
        TRY(time_steps(running, steps, &seconds[k], report));
    }
    *rate = median_rate(running, steps, seconds);
    return STATUS_OK;
}

Status trial_pair_rates(const Running pair[2], double rates[2], Report *report) {
    int64_t steps;
    double seconds[2][STRETCHES];
    TRY(count_steps(pair, &steps, report));
    for (int k = 0; k < 2 * STRETCHES; k++) {
        TRY(time_steps(&pair[k % 2], steps, &seconds[k % 2][k / 2], report));
    }
    for (int k = 0; k < 2; k++) {
        rates[k] = median_rate(&pair[k], steps, seconds[k]);
    }
    return STATUS_OK;
}
