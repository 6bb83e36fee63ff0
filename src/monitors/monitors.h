// Turns the scenario's monitors into the problem's DFT regions and probe sites.
#pragma once

#include "monitors/dft.h"
#include "monitors/placement.h"
#include "monitors/pml_samples.h"

// It starts zeroed, and needs monitors_free.
typedef struct {
    const MonitorInfo *items;  // one a monitor
    const double *frequencies; // Hz: those of all the monitors, one after another
    size_t frequency_count;
    const DftWindow *windows; // one a frequency: its monitor's own, or none with an end
    ProbeSites probe_sites;
    const uint32_t *probe_copies; // by probe site, as in core/bloch.h; NULL for all 0
    // Each sample has one DFT region on the PML's face and one at its back, for all frequencies. If
    // there is a resonance monitor, it has a probe site on the face too.
    PmlSamples pml;
    size_t first_pml_region, first_pml_site;
} Monitors;

// It goes on after a mistake, so that every monitor's are reported.
Status monitors_build(const Media *media, const Sources *sources, Pool *pool, Monitors *monitors,
                      Problem *problem, Report *report);
void monitors_free(Monitors *monitors);

// Writes the window's weight x exp(+iω step dt) for each of the frequencies.
void monitors_fill_phases(const Monitors *monitors, double dt, DftWindow window, int64_t step,
                          Phasor *row);
