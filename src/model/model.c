#include "model/model.h"

#include <math.h>
#include <string.h>

#include "media/material.h"
#include "media/surface_loss.h"
#include "media/surroundings.h"
#include "model/bloch_copies.h"
#include "model/bloch_waves.h"
#include "model/checks.h"
#include "model/design_monitors.h"
#include "model/gap_checks.h"
#include "model/graded_layout.h"
#include "model/grid_advice.h"
#include "model/layout.h"
#include "model/radio_materials.h"
#include "model/symmetry.h"
#include "model/table_checks.h"
#include "model/thin_films.h"
#include "model/time_step_checks.h"
#include "parts/split_media.h"
#include "scenario/fingerprint.h"

Status model_plan(const Scenario *scenario, Model *model, Report *report) {
    model->scenario = scenario;
    if (scenario->source_count == 0) {
        return report_error(report, (Origin){.file = scenario->path},
                            "there is no source, so the fields would stay zero; add a section such "
                            "as [source NAME] with 'type = point', 'position' and 'frequency'");
    }
    TRY(excitations_build(scenario, &model->pool, &model->excitations, report));
    table_checks_units(model, report);
    TRY(measured_fits_find(scenario, &model->excitations, &model->pool, &model->refits.measured,
                           report));
    if (model->refits.measured.count > 0) {
        model->scenario = scenario = &model->refits.measured.scenario;
    }
    if (!radio_materials_adapt(scenario, &model->excitations, &model->pool, &model->adapted)) {
        return report_out_of_memory(report);
    }
    model->scenario = scenario = &model->adapted;
    TRY(thin_films_adapt(&model->adapted, model->excitations.main_frequency, &model->pool, report));
    radio_materials_report(scenario, &model->excitations, report);
    bool *surroundings = pool_allocate(&model->pool, scenario->material_count, sizeof(bool));
    if (!surroundings || !surroundings_find(scenario, surroundings)) {
        return report_out_of_memory(report);
    }
    model->surroundings = surroundings;
    TRY(scenario->domain.graded ? graded_layout_choose(model, report)
                                : layout_choose(model, report));
    if (time_step_check(model, report) != STATUS_OK) {
        // With such a time step, messages about the run's length and memory would only mislead.
        model->grid = (Grid){0};
        return STATUS_BAD_INPUT;
    }
    const Status mirrored = symmetry_choose(model, report);
    if (mirrored != STATUS_OK) {
        model->grid = (Grid){0}; // so would those about the memory of a grid without its planes
        return mirrored;
    }
    TRY(checks_run(model, report));
    if (scenario_needs_run(scenario)) {
        advice_on_grid(model, report);
    }
    if (!refit_materials(scenario, &model->excitations, &model->grid, surroundings, &model->pool,
                         &model->refits)) {
        return report_out_of_memory(report);
    }
    if (model->refits.count > 0) {
        model->scenario = &model->refits.scenario;
    }
    refits_report(&model->refits, report);
    if (!dispersion_correct(model->scenario, &model->excitations, &model->grid, &model->pool,
                            &model->correction)) {
        return report_out_of_memory(report);
    }
    if (model->correction.frequency > 0) {
        model->scenario = &model->correction.scenario;
    }
    model->dft_stride = dft_stride_of(scenario, &model->excitations, model->grid.dt);
    TRY(model->gradient_monitors ? design_monitors_add(model, report) : STATUS_OK);
    return bloch_waves_choose(model, report);
}

static double absorber_index(const Model *model) {
    return layout_surrounding_index(model, grid_largest_cell(&model->grid));
}

static bool have_same_surfaces(const Model *a, const Model *b) {
    bool same = true;
    for (size_t k = 0; k < a->scenario->material_count && same; k++) {
        same = !surface_is_lossy(a->scenario, k, a->excitations.main_frequency, &a->grid) ||
               a->scenario->materials[k].surface_at == b->scenario->materials[k].surface_at;
    }
    return same;
}

// Refits and the dispersion correction follow keys that the geometry's fingerprint leaves out.
static bool have_same_media(const Model *a, const Model *b) {
    return grids_equal(&a->grid, &b->grid) &&
           a->scenario->domain.smoothing == b->scenario->domain.smoothing &&
           grids_equal(grid_corrected(&a->grid), grid_corrected(&b->grid)) &&
           (!grid_has_boundary(&a->grid, BOUNDARY_ABSORBER) ||
            absorber_index(a) == absorber_index(b)) &&
           scenario_geometry_fingerprint(a->scenario) ==
               scenario_geometry_fingerprint(b->scenario) &&
           materials_equal(a->scenario, b->scenario) && have_same_surfaces(a, b) &&
           thin_films_alike(a->scenario, b->scenario,
                            a->excitations.main_frequency == b->excitations.main_frequency) &&
           materials_act_alike(a->scenario, a->excitations.main_frequency,
                               b->excitations.main_frequency, &a->grid);
}

static Status build_media(Model *model, const Model *earlier, Report *report) {
    Media *media = &model->media;
    *media = (Media){.scenario = model->scenario,
                     .grid = &model->grid,
                     .part = part_of_stepped(&model->grid),
                     .band = model->excitations.band,
                     .frequency = model->excitations.main_frequency};
    model->shares_media =
        earlier && !earlier->split.count && !model->parts && have_same_media(model, earlier);
    if (model->shares_media) {
        media->geometry = earlier->media.geometry;
        media->coefficients = earlier->media.coefficients;
        media->diagonals = earlier->media.diagonals;
        return STATUS_OK;
    }
    if (model->parts) {
        return split_media_build(model->parts, &model->split, media, absorber_index(model),
                                 &model->pool, &model->own_geometry, report);
    }
    return media_build(media, absorber_index(model), &model->pool, &model->own_geometry, report);
}

static double pulse_level(const void *excitations, double frequency) {
    return excitations_pulse_level(excitations, frequency);
}

static void lay_out_stepped(Model *model) {
    model->first_pml_region = model->monitors.first_pml_region;
    model->folding = fold_problem(&model->whole, &model->media.part, &model->first_pml_region,
                                  &model->pool, &model->folded);
    bloch_copies_build(model);
}

Status model_build(Model *model, const Model *earlier, Report *report) {
    const Media *media = &model->media;
    Excitations *excitations = &model->excitations;
    Problem *problem = &model->whole;
    Pool *pool = &model->pool;
    TRY(build_media(model, earlier, report));
    TRY(gaps_check(media, report));
    *problem = media->coefficients;
    const CpmlLoad load = {model->surroundings, excitations->continuous, pulse_level, excitations,
                           bloch_waves_cosine(model)};
    Report of_no_run = {0};
    cpml_build(media, &load, earlier ? &earlier->cpml : NULL, pool, &model->cpml, problem,
               scenario_needs_run(model->scenario) ? report : &of_no_run);
    report_free(&of_no_run);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(excitations_step_tables(excitations, model->scenario, &model->grid, pool, report));
    Status placed =
        sources_build(media, excitations, &model->bloch, pool, &model->sources, problem, report);
    if (placed == STATUS_OK && model->sources.lead > 0) {
        TRY(excitations_delay(excitations, model->sources.lead, model->scenario, &model->grid, pool,
                              report));
    }
    if (placed == STATUS_OK) {
        placed = monitors_build(media, &model->sources, pool, &model->monitors, problem, report);
    }
    model->has_misplaced_part = placed == STATUS_BAD_INPUT;
    TRY(placed);
    TRY(symmetry_check_currents(model, report));
    lay_out_stepped(model);
    table_checks_band(model, report);
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}

// A run of a given length leaves its adjoint as many steps after the sources.
static RunLength adjoint_length(const Model *forward, const Excitations *own) {
    RunLength run = forward->scenario->run;
    const double planned = planned_steps(&run, forward->grid.dt);
    const double longer = fmax(own->end - forward->excitations.end, 0);
    run.steps = planned > 0 ? (int64_t)(planned + ceil(longer / forward->grid.dt)) : 0;
    run.max_time += run.max_time > 0 ? longer : 0;
    return run;
}

Status model_plan_adjoint(const Model *forward, const AdjointSource *source, Model *model,
                          Report *report) {
    *model = (Model){.scenario = &model->with_designs,
                     .with_designs = *forward->scenario,
                     .surroundings = forward->surroundings,
                     .grid = forward->grid,
                     .grid_causes = forward->grid_causes};
    Scenario *scenario = &model->with_designs;
    const size_t first = design_monitors_first(scenario);
    scenario->monitor_count -= first;
    scenario->monitors = pool_copy(&model->pool, scenario->monitors + first,
                                   scenario->monitor_count, sizeof(Monitor));
    model->excitations = adjoint_source_excitations(source, &model->pool);
    if (model->pool.failed) {
        return report_out_of_memory(report);
    }
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        scenario->monitors[m].frequencies = source->frequencies;
    }
    scenario->port_count = 0;
    scenario->source_count = 1;
    scenario->run = adjoint_length(forward, &model->excitations);
    model->dft_stride = dft_stride_of(scenario, &model->excitations, model->grid.dt);
    return STATUS_OK;
}

Status model_build_adjoint(const Model *forward, const AdjointSource *source, Model *model,
                           Report *report) {
    Media *media = &model->media;
    *media = forward->media;
    media->scenario = model->scenario;
    model->shares_media = !model->parts;
    if (model->parts) {
        TRY(split_media_build(model->parts, &model->split, media, absorber_index(forward),
                              &model->pool, &model->own_geometry, report));
    }
    model->whole = media->coefficients;
    memcpy(model->whole.cpml, forward->whole.cpml, sizeof model->whole.cpml);
    model->sources = (Sources){.excitations = &model->excitations, .bloch = &model->bloch};
    adjoint_source_build(source, media, &model->pool, &model->sources, &model->whole);
    TRY(monitors_build(media, &model->sources, &model->pool, &model->monitors, &model->whole,
                       report));
    lay_out_stepped(model);
    return model->pool.failed ? report_out_of_memory(report) : STATUS_OK;
}

void model_free(Model *model) {
    parts_free(model->parts);
    geometry_free(&model->own_geometry);
    monitors_free(&model->monitors);
    pool_free(&model->pool);
}

double planned_steps(const RunLength *run, double dt) {
    return run->steps > 0 ? (double)run->steps : ceil(run->time / dt * (1 - 1e-12));
}

double least_steps(const Model *model, double dt) {
    const double planned = planned_steps(&model->scenario->run, dt);
    return planned > 0 ? planned : ceil(model->excitations.end / dt);
}
