// Runs a scene through the product's own path, with noise in every cell.
#pragma once

#include "sim/simulation.h"

typedef struct {
    const char *scene;   // a file in bench/scenes, without its extension
    int64_t cells;       // a side, without the PML
    const char *setting; // an override, or NULL
    SimulationOptions options;
    int refined_axes; // 0, or the scene's axes: it then gets a box with cells half as wide
} Trial;

typedef struct {
    Scenario *scenario;
    Simulation *simulation;
    double cells; // with the PML
    double setup_seconds;
} Running;

Status trial_load(const Trial *trial, Running *running, Report *report);
// Loads the scene and fills it with noise.
Status trial_start(const Trial *trial, Running *running, Report *report);
void trial_stop(Running *running);

// Takes some steps, and gives a checksum of all state and records.
Status trial_checksum(const Running *running, int64_t steps, uint32_t *checksum, Report *report);

// Cell updates per second: the median of several stretches of steps.
Status trial_rate(const Running *running, double *rate, Report *report);
// The same for two runs, whose stretches take turns, so that a busy machine slows both alike.
Status trial_pair_rates(const Running pair[2], double rates[2], Report *report);
