#include "trial.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "core/clock.h"
#include "sim/state.h"

enum {
    CHUNK_BYTES = 1 << 24,
    STRETCHES = 5,
    STEP_MULTIPLE = 24, // of every path's steps per pass
};
static const double STRETCH_SECONDS = 0.2;

// Noise that is the same on every device. The padding of rows stays zero.
static void fill_with_noise(const Lattice *lattice, StateSpan span, Real *values) {
    const size_t first = span.offset / sizeof(Real);
#pragma omp parallel for
    for (size_t k = 0; k < span.bytes / sizeof(Real); k++) {
        uint32_t bits = (uint32_t)(first + k) * 0x9e3779b1U + (uint32_t)span.block;
        bits = (bits ^ bits >> 15) * 0x85ebca6bU;
        const bool padding = (int64_t)(first + k) % lattice->pitch >= lattice->count[AXIS_X];
        values[k] = padding ? 0 : (Real)((int32_t)bits >> 8) / (1 << 24);
    }
}

typedef Status SpanVisit(Simulation *simulation, StateSpan span, void *bytes, void *context,
                         Report *report);

static Status visit_state(Simulation *simulation, const char *prefix, SpanVisit *visit,
                          void *context, Report *report) {
    void *bytes = malloc(CHUNK_BYTES);
    Status status = bytes ? STATUS_OK : report_out_of_memory(report);
    for (size_t index = 0; index < simulation_block_count(); index++) {
        const StateBlock block = simulation_block(simulation, index);
        const size_t size = strncmp(block.name, prefix, strlen(prefix)) == 0 ? block.bytes : 0;
        for (size_t offset = 0; offset < size && status == STATUS_OK; offset += CHUNK_BYTES) {
            const StateSpan span = {index, offset,
                                    size - offset < CHUNK_BYTES ? size - offset : CHUNK_BYTES};
            status = visit(simulation, span, bytes, context, report);
        }
    }
    free(bytes);
    return status;
}

static Status write_noise(Simulation *simulation, StateSpan span, void *bytes, void *context,
                          Report *report) {
    (void)context;
    fill_with_noise(&simulation_grid(simulation)->lattice, span, bytes);
    return simulation_restore(simulation, span, bytes, report);
}

static Status add_to_checksum(Simulation *simulation, StateSpan span, void *bytes, void *checksum,
                              Report *report) {
    TRY(simulation_save(simulation, span, bytes, report));
    *(uint32_t *)checksum = (uint32_t)crc32_z(*(uint32_t *)checksum, bytes, span.bytes);
    return STATUS_OK;
}

Status trial_load(const Trial *trial, Running *running, Report *report) {
    char path[128], cells[64];
    snprintf(path, sizeof path, "bench/scenes/%s.ini", trial->scene);
    snprintf(cells, sizeof cells, "params.cells=%lld", (long long)trial->cells);
    const char *const settings[] = {cells, trial->setting};
    *running = (Running){.cells = 1};
    const double start = clock_seconds();
    TRY(scenario_load(path, (Overrides){settings, trial->setting ? 2 : 1}, &running->scenario,
                      report));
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
    return visit_state(running->simulation, "flux", write_noise, NULL, report);
}

void trial_stop(Running *running) {
    simulation_free(running->simulation);
    scenario_free(running->scenario);
    *running = (Running){0};
}

Status trial_checksum(const Running *running, int64_t steps, uint32_t *checksum, Report *report) {
    static const char *const BLOCKS[] = {"flux", "psi", "poles", "sums", "traces"};
    TRY(simulation_advance(running->simulation, steps, report));
    *checksum = 0;
    for (size_t k = 0; k < COUNT_OF(BLOCKS); k++) {
        TRY(visit_state(running->simulation, BLOCKS[k], add_to_checksum, checksum, report));
    }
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

Status trial_rate(const Running *running, double *rate, Report *report) {
    int64_t steps = simulation_status(running->simulation).steps_per_pass > 1 ? STEP_MULTIPLE : 1;
    double seconds[STRETCHES];
    TRY(time_steps(running, steps, seconds, report));
    steps *= (int64_t)ceil(STRETCH_SECONDS / seconds[0]);
    for (int k = 0; k < STRETCHES; k++) {
        TRY(time_steps(running, steps, &seconds[k], report));
    }
    qsort(seconds, STRETCHES, sizeof *seconds, compare_doubles);
    *rate = running->cells * (double)steps / seconds[STRETCHES / 2];
    return STATUS_OK;
}
