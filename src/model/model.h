// A scenario lowered to a Problem, with all that is needed to drive it and to read its results.
#pragma once

#include "core/pool.h"
#include "core/problem.h"
#include "core/report.h"
#include "grid/grid.h"
#include "grid/scaling.h"
#include "media/cpml_profile.h"
#include "media/point_weights.h"
#include "monitors/probes.h"
#include "scenario/scenario.h"
#include "sources/currents.h"
#include "sources/waveform.h"

// The steps over which Fourier sums are gathered: those after `first`, up to and with `last`.
// Pulses have one window with no end. Continuous waves have one window after another, each
// starting from empty sums, and the run stops at the end of one.
typedef struct {
    int64_t first;
    int64_t last; // 0: no end
} Window;

// A probe's components, by slot: three in a plane, six in a volume.
typedef struct {
    ProbeWeights probe_sites[SLOTS_3D];
} Probe;

static const int64_t MOST_STEPS = 100000000000;

typedef struct Sampling Sampling;
typedef struct SourceInfo SourceInfo;

struct Model {
    // NULL, or a built model that outlives this one, and lends its media if they are the same.
    const Model *lender;

    // Known after model_plan.
    const Scenario *scenario;
    Excitation *excitations;  // one a source
    Band band;                // of all the sources together
    double main_frequency;    // Hz: the first source's
    double highest_frequency; // Hz: the largest `highest` of the excitations
    bool continuous;          // whether some source never ends
    double sources_end;       // s: when the last source has ended, or become steady
    const bool *surroundings; // by material: whether it reaches an open side
    Grid grid;
    int64_t dft_stride; // Fourier sums take the fields after every step that this divides

    // Known after model_build, which does: media, CPML, sources, probes, the other monitors.
    Scaling scaling;        // its field units are final once the sources are built
    const Scenery *scenery; // its own, or the lender's
    Scenery own_scenery;
    Problem media;      // the problem's lattice and media alone
    bool borrows_media; // from the lender
    CpmlProfile cpml;
    Problem problem;
    Currents currents;
    LIST(Site) probe_sites;
    const Probe *probes;        // one a monitor, filled for probes and resonance monitors
    const SourceInfo *launches; // one a source: what plane, beam and mode sources tell the monitors
    Sampling *sampling;         // the monitors' sums

    Pool pool; // owns all of the above
};

// Chooses the grid and checks the scenario against it. It allocates nothing that grows with the
// grid. `model` starts zeroed, must not move, and needs model_free whatever the outcome.
Status model_plan(const Scenario *scenario, Model *model, Report *report);
Status model_build(Model *model, Report *report);
void model_free(Model *model);

// For the points of sources and probes. The media must be built.
Interpolator model_interpolator(const Model *model);
// Whether it records the fields at a point after every step.
bool monitor_has_probe(const Monitor *monitor);

// Writes [step][signal] for `steps` steps from `first_step` on, and advances the drives' state.
void model_fill_signals(Model *model, int64_t first_step, int64_t steps, Real *signals);
// Puts the drives back to step 0.
void model_reset_drives(Model *model);
