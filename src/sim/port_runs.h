// The runs of an S-matrix: one for each excited port. They all step one Problem, with the signals
// of one source each. Run 0, the first port's, is the one that the simulation ends with, and that
// other monitors, frames and snapshots see. Small runs step together, each on a back end of its
// own. Large ones take turns on the simulation's, with run 0 last.
#pragma once

#include "sim/port_waves.h"

struct PortRuns {
    size_t count; // 0 unless ports are excited
    size_t ports, frequencies;
    int64_t current; // the run on the simulation's own back end

    // By run, of those that are over. Run 0 never is, as the simulation keeps its state.
    int64_t *stamps; // the scenario's fingerprint of results when it ended, and else 0
    int64_t *steps;
    PortWaves *waves; // [run][port][frequency]
    int64_t *trust;   // [run][frequency]
    double seconds;   // of stepping, for all of them

    int64_t stamp;       // the scenario's
    Simulation **beside; // by run: NULL, or one that steps together with the simulation
    bool is_arranged, is_interrupted;
};

static inline bool port_run_is_over(const PortRuns *runs, size_t run) {
    return runs->stamps[run] == runs->stamp;
}

static inline PortWaves *port_run_waves(const PortRuns *runs, size_t run, size_t port) {
    return runs->waves + (run * runs->ports + port) * runs->frequencies;
}

// A copy for live plots, in which the runs that step beside the simulation count as over, with
// their waves so far. There must be a run.
Status port_runs_so_far(const PortRuns *runs, Pool *pool, PortRuns *copy, Report *report);

// The rest is for the files of this folder.

// If memory runs out, the model's pool has failed.
void port_runs_create(Simulation *simulation);
void port_runs_free(PortRuns *runs);
// Whether a run other than run 0 is not over yet.
bool port_runs_are_pending(const PortRuns *runs);
// Keeps the waves of the runs that have stopped, and starts the next. Call it before and after
// stepping. `together` is whether runs may step beside the simulation.
Status port_runs_go_on(Simulation *simulation, bool together, Report *report);
// From 0 to 1, given that of the current run.
double port_runs_progress(const PortRuns *runs, double current);
// Of the runs that are over.
int64_t port_runs_steps(const PortRuns *runs);
