// The waveforms of all the sources together. They are known before the grid, which they decide.
#pragma once

#include "sources/waveform.h"

typedef struct {
    Excitation *items; // one a source; the first is the reference of all spectra
    size_t count;
    Band band;                // of all together
    double main_frequency;    // Hz: the first source's
    double highest_frequency; // Hz: the largest `highest` of the items
    bool continuous;          // whether some source never ends
    double end;               // s: when the last source has ended, or become steady
} Excitations;

// The scenario must have a source, and outlive the result.
Status excitations_build(const Scenario *scenario, Pool *pool, Excitations *excitations,
                         Report *report);

// Has the waveform tables sampled as the grid's steps take them; see excitation_step_table.
Status excitations_step_tables(Excitations *excitations, const Scenario *scenario, const Grid *grid,
                               Pool *pool, Report *report);

// Starts all of them later, by `lead` seconds.
Status excitations_delay(Excitations *excitations, double lead, const Scenario *scenario,
                         const Grid *grid, Pool *pool, Report *report);

// The largest excitation_level among the sources that are pulses, or 0.
double excitations_pulse_level(const Excitations *excitations, double frequency);
