// What lies behind the public handle. The program looks inside, for its window and its files.
#pragma once

#include "adjoint/gradient.h"
#include "analysis/result.h"
#include "core/c_locale.h"
#include "fdtd.h"
#include "job/job.h"
#include "render/painter.h"
#include "render/scenery.h"
#include "sim/simulation.h"

struct Fdtd {
    Report *report; // `messages`, unless the program has put its console's here
    Report messages;
    size_t messages_taken;

    LIST(char *) overrides;
    bool overrides_changed; // since the scenario was read
    JobOptions options;
    Scenario *scenario;
    Report scenario_messages, run_messages, result_messages; // kept for summary.json

    const char *folder, *video; // of the last job
    Pool texts;                 // those two, and the options' paths
    Bytes file;                 // the last that was read

    // The run. Its results and its painter are made when they are first needed.
    Simulation *simulation;
    Results results;
    bool has_results;
    Painter *painter;
    Scenery *scenery;

    char *gradient_monitors; // as in SimulationOptions; jobs go without
    Gradient gradient;
};

void handle_forget_overrides(Fdtd *fdtd);
void handle_end_run(Fdtd *fdtd);
void handle_forget_results(Fdtd *fdtd);
// Refuses a call that comes before fdtd_start.
Status handle_require_run(Fdtd *fdtd);
// These two fill `results` from the run as it stands.
Status handle_collect_results(Fdtd *fdtd);
Status handle_find_result(Fdtd *fdtd, const char *name, const Result **result);

// Reads the scenario again if the overrides have changed, which ends the run.
Status handle_update_scenario(Fdtd *fdtd);
// Gives the scenario the options' [output] keys. A stored run goes on by the rules that it began
// with, so on `resume` this may read the scenario again.
Status handle_prepare_job(Fdtd *fdtd);
// Moves a call's messages to the handle's report, and adds a copy to `kept`. Passes `status` on.
Status handle_keep_messages(Fdtd *fdtd, Report *messages, Report *kept, Status status);
