// Checks every value of a sweep before the first run starts.
#pragma once

#include "model/model.h"
#include "sim/simulation.h"
#include "sweep/message_filter.h"

// One value's scenario and simulation. It starts zeroed.
typedef struct {
    size_t run;
    Scenario *scenario;
    Simulation *simulation;
} Instance;

// simulation_create or simulation_check.
typedef Status Builder(const Scenario *scenario, const SimulationOptions *options,
                       Simulation **simulation, Report *report);

// Builds the instance's `run`. Call instance_free whatever the status.
Status instance_build(Instance *instance, const Scenario *swept, Builder *build,
                      const SimulationOptions *options, Report *report);
void instance_free(Instance *instance);

// A run's scenario and grid, worked out again for drawing or describing its results.
typedef struct {
    Scenario *scenario;
    Model model; // planned, and not built
} RunLayout;

// The layout starts zeroed, must not move, and needs run_layout_free whatever the status.
Status run_layout_plan(RunLayout *layout, const Scenario *swept, size_t run, Report *report);
void run_layout_free(RunLayout *layout);

typedef struct {
    const Scenario *scenario;
    SimulationOptions options;
    uint64_t *keys; // one a run: equal keys mean equal results
    size_t checked, faulty;
    size_t largest; // the run that takes the most memory
    size_t largest_bytes;
    bool shares_geometry; // whether all runs have the same
    Instance first;       // the others share its media; empty unless they do
    bool checks_together; // whether the next runs are expected to be small
    MessageFilter filter;
} Plan;

// Checks what does not depend on the value. Call plan_free whatever the status.
Status plan_begin(Plan *plan, const Scenario *scenario, const SimulationOptions *options,
                  Report *report);
// Checks some more values: small runs in parallel, or one large run on all cores. Their mistakes
// are reported, and count in plan_finish.
void plan_check_more(Plan *plan, Report *report);
// After the last value. `variant` stands for whatever else decides the results.
Status plan_finish(Plan *plan, uint64_t variant, Report *report);
void plan_free(Plan *plan);

// The monitor that --frames and --video show, or NULL.
const Monitor *sweep_frame_monitor(const Scenario *scenario);
