// Scenes with Bloch sides must give the bits of the CPU's plain kernels, however their steps are
// divided. Their ghosts hold psi, poles and coupled sites.
#include "conformance/check.h"
#include "conformance/subject.h"
#include "conformance/suite.h"
#include "sim/record.h"
#include "sim/state.h"

enum { STEPS = 19 };

#define BODY                                                                                       \
    "[material metal]\nepsilon = 3\ndrude = 300, 20 THz\n"                                         \
    "[source s]\ntype = plane\nangle = 40\nband = 1, 1.2 um\n"                                     \
    "[monitor m]\ntype = field\ncount = 2\n"                                                       \
    "[run]\nsteps = 100\n[domain]\ncell = 50 nm\npml_cells = 3\nboundary_y = periodic\n"

static const char PLANE[] =
    BODY "size = 1.2, 0.5 um\npolarization = te\n"
         "[shape a]\ntype = circle\ncenter = 0.1, 0.2 um\nradius = 0.17 um\nmaterial = metal\n";
static const char VOLUME[] = BODY "size = 0.9, 0.4, 0.1 um\nboundary_z = periodic\n"
                                  "[shape a]\ntype = circle\ncenter = 0.15, 0.2, 0 um\nradius = "
                                  "0.16 um\nheight = 1 um\nmaterial = metal\n";

typedef struct {
    Simulation *simulation;
    Random random;
    LIST(Real) values;
} BlochRun;

static Status write_noise(void *context, const StateSlab *slab, Report *report) {
    BlochRun *run = context;
    for (size_t k = 0; k < slab->stored.count; k++) {
        slab->values[k] = (Real)random_between(&run->random, -1000, 1000) / 1024;
    }
    return slab->cells.kind == VARIABLE_FIELD ? state_write_slab(run->simulation, slab, report)
                                              : STATUS_OK;
}

static Status keep_values(void *context, const StateSlab *slab, Report *report) {
    BlochRun *run = context;
    TRY(state_read_slab(run->simulation, slab, report));
    for (size_t k = 0; k < slab->stored.count; k++) {
        assert_true(LIST_PUSH(&run->values, slab->values[k]));
    }
    return STATUS_OK;
}

// It ends on a refresh, after which every ghost is right.
static void step_from_noise(const Scenario *scenario, SimulationOptions options, int64_t piece,
                            BlochRun *run) {
    Report report = {0};
    assert_int_equal(simulation_create(scenario, &options, &run->simulation, &report), STATUS_OK);
    const Problem *problem = &simulation_model(run->simulation)->problem;
    assert_true(problem->bloch.wave_count == 2 && problem->run_count > 0 &&
                problem->coupling.site_count > 0);
    assert_int_equal(state_visit(run->simulation, write_noise, run, &report), STATUS_OK);
    for (int64_t left = round_up(STEPS, problem->bloch.interval); left > 0; left -= piece) {
        assert_int_equal(simulation_advance(run->simulation, index_min(piece, left), &report),
                         STATUS_OK);
    }
    assert_int_equal(state_visit(run->simulation, keep_values, run, &report), STATUS_OK);
    report_free(&report);
}

void bloch_sides_step_alike(Round *round) {
    Report report = {0};
    Scenario *scenario = NULL;
    assert_int_equal(scenario_parse("bloch.ini", round->volume ? VOLUME : PLANE, (Overrides){0},
                                    &scenario, &report),
                     STATUS_OK);
    BlochRun runs[2] = {{.random = round->random}, {.random = round->random}};
    const DeviceKind device = subject.calls == &cpu_backend ? DEVICE_CPU : DEVICE_GPU;
    step_from_noise(scenario, (SimulationOptions){DEVICE_CPU, .backend.kernels = KERNELS_PLAIN},
                    STEPS, &runs[0]);
    step_from_noise(scenario, (SimulationOptions){.device = device},
                    random_between(&round->random, 5, 11), &runs[1]);
    assert_int_equal(runs[0].values.count, runs[1].values.count);
    assert_memory_equal(runs[0].values.items, runs[1].values.items,
                        runs[0].values.count * sizeof(Real));
    for (size_t k = 0; k < COUNT_OF(runs); k++) {
        simulation_free(runs[k].simulation);
        LIST_FREE(&runs[k].values);
    }
    scenario_free(scenario);
    report_free(&report);
}
