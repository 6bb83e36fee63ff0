// Assembles a scenario's grid, media, sources and monitors into the Problem that a back end steps.
#pragma once

#include "media/cpml.h"
#include "model/dispersion_correction.h"
#include "model/folding.h"
#include "model/refit.h"
#include "monitors/monitors.h"
#include "parts/parts.h"
#include "sources/adjoint_source.h"

static const int64_t MOST_STEPS = 100000000000;

// Along each axis of a graded grid: the feature that asks for its smallest cell, and the one that
// asks for the most cells, as phrases. They are NULL on a uniform grid.
typedef struct {
    const char *finest[AXES_3D], *costliest[AXES_3D];
} GridCauses;

typedef struct {
    // By axis: NULL, or a source whose currents break a mirror plane that its description allows.
    // model_build fails if it finds one. A model that is planned with it leaves that plane out.
    const Source *uneven[AXES_3D];
    // By axis: how many planes have failed so. A 3-D mode gets a second try, with the other kind.
    int failed_planes[AXES_3D];
    bool wants_other_planes; // model_build has failed at one that `symmetry = auto` took

    // Whether model_build failed at a source or a monitor. With `smoothing = on`, a face reaches a
    // little further towards them.
    bool has_misplaced_part;

    bool maps_on_disk; // set by the simulation: footprint_of then leaves the field maps out

    // Set by the simulation: NULL, or the monitors whose gradients will be asked for. "" names all.
    const char *gradient_monitors;
    int64_t forward_steps; // of an adjoint run, and else 0

    // From model_plan.
    const Scenario *scenario; // with the materials as they are stepped
    Scenario adapted;         // see radio_materials.h
    Scenario with_designs;    // see design_monitors.h
    Refits refits;
    DispersionCorrection correction;
    Excitations excitations;
    const bool *surroundings; // by material: whether it reaches an open side
    Grid grid;
    GridCauses grid_causes;
    const char *symmetry_note; // NULL, or the mirror planes that were found or could be
    int64_t dft_stride;        // the DFT takes the fields after every step that this divides

    BlochWaves bloch;

    // Set between the two, for a run in several parts. model_free frees them, unless they have
    // become a back end.
    Parts *parts;
    Split split;

    // From model_build.
    Geometry own_geometry; // empty if the media are shared
    Media media;
    bool shares_media; // with the earlier model
    Cpml cpml;
    Sources sources;
    Monitors monitors;
    Problem whole;           // its currents, probes and DFT regions are those of the whole grid
    Problem folded;          // the same in the indices of the media's part
    Folding folding;         // how its records give the whole's
    Problem problem;         // what is stepped: the folded one, with Bloch sides as copies of it
    size_t first_pml_region; // as in Monitors, but among the stepped regions

    Pool pool; // owns all of the above
} Model;

// Chooses the grid and checks the scenario against it. It allocates nothing that grows with the
// grid's volume. `model` starts zeroed but for `uneven` and `failed_planes`, must not move, and
// needs model_free whatever the outcome.
Status model_plan(const Scenario *scenario, Model *model, Report *report);
// `earlier` is NULL, or a built model that outlives this one. Its media and its CPML's gradings are
// shared if they are the same.
Status model_build(Model *model, const Model *earlier, Report *report);
void model_free(Model *model);

// The same two stages for the adjoint run of a built model, which must outlive it, as must the
// source. It has that model's grid, media and CPML, and only the designs' monitors.
Status model_plan_adjoint(const Model *forward, const AdjointSource *source, Model *model,
                          Report *report);
Status model_build_adjoint(const Model *forward, const AdjointSource *source, Model *model,
                           Report *report);

// The materials without the dispersion correction.
static inline const Material *model_plain_materials(const Model *model) {
    return model->correction.frequency > 0 ? model->correction.plain : model->scenario->materials;
}

// The steps that `time` or `steps` ask for, or 0 for `time = auto`.
double planned_steps(const RunLength *run, double dt);
// Those, or else as many as the sources last.
double least_steps(const Model *model, double dt);
