// A scenario lowered to a Problem, with all that is needed to drive it and to read its results.
#pragma once

#include "media/cpml_profile.h"
#include "media/media.h"
#include "media/point_weights.h"
#include "monitors/dft.h"
#include "sources/excitations.h"
#include "sources/sources.h"

static const int64_t MOST_STEPS = 100000000000;

struct Model {
    // NULL, or a built model that outlives this one, and lends its media if they are the same.
    const Model *lender;

    // Known after model_plan.
    const Scenario *scenario;
    Excitations excitations;
    const bool *surroundings; // by material: whether it reaches an open side
    Grid grid;
    int64_t dft_stride; // Fourier sums take the fields after every step that this divides

    // Known after model_build, which does: media, CPML, sources, probes, the other monitors.
    Geometry own_geometry; // empty if the media are the lender's
    Media media;
    bool shares_media; // with the lender
    CpmlProfile cpml;
    Sources sources;
    Monitors monitors;
    Problem problem;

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
