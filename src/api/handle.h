// What lies behind the public handle. The program looks inside, for its window and its files.
#pragma once

#include <locale.h>

#include "analysis/result.h"
#include "fdtd.h"
#include "render/painter.h"
#include "sim/simulation.h"

struct Fdtd {
    Report *report; // `messages`, unless the program has put its console's here
    Report messages;
    size_t messages_taken;

    LIST(char *) overrides;
    bool overrides_changed; // since the scenario was read
    SimulationOptions options;
    Scenario *scenario;

    // The run. Its results and its painter are made when they are first needed.
    Simulation *simulation;
    Results results;
    bool has_results;
    Painter *painter;
};

void handle_forget_overrides(Fdtd *fdtd);
void handle_end_run(Fdtd *fdtd);
void handle_forget_results(Fdtd *fdtd);
// Refuses a call that comes before fdtd_start.
Status handle_require_run(Fdtd *fdtd);
// These two fill `results` from the run as it stands.
Status handle_collect_results(Fdtd *fdtd);
Status handle_find_result(Fdtd *fdtd, const char *name, const Result **result);

// Numbers are read and written with a decimal point, whatever locale the caller has chosen. Between
// these two calls, this thread alone has the C locale.
locale_t locale_enter(void);
// Passes `status` on.
Status locale_leave(locale_t callers, Status status);
