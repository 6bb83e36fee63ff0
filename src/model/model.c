#include "model/model.h"

#include <math.h>
#include <string.h>

#include "media/absorber.h"
#include "media/cpml.h"
#include "media/material.h"
#include "media/media.h"
#include "media/surroundings.h"
#include "model/checks.h"
#include "model/layout.h"
#include "model/table_checks.h"
#include "model/time_step_checks.h"
#include "monitors/dft.h"
#include "scenario/fingerprint.h"
#include "sources/current_sources.h"
#include "sources/sources.h"

bool monitor_has_probe(const Monitor *monitor) {
    return monitor->kind == MONITOR_PROBE || monitor->kind == MONITOR_RESONANCE;
}

Status model_plan(const Scenario *scenario, Model *model, Report *report) {
    model->scenario = scenario;
    if (scenario->source_count == 0) {
        return report_error(report, (Origin){.file = scenario->path},
                            "there is no source, so the fields would stay zero; add a section such "
                            "as [source NAME] with 'type = point', 'position' and 'frequency'");
    }
    TRY(excitations_build(scenario, &model->pool, &model->excitations, report));
    table_checks_units(model, report);
    bool *surroundings = pool_allocate(&model->pool, scenario->material_count, sizeof(bool));
    if (!surroundings || !surroundings_find(scenario, surroundings)) {
        return report_out_of_memory(report);
    }
    model->surroundings = surroundings;
    TRY(layout_choose(model, report));
    if (time_step_check(model, report) != STATUS_OK) {
        // Its length and its memory would only mislead.
        model->grid = (Grid){0};
        return STATUS_BAD_INPUT;
    }
    TRY(checks_run(model, report));
    model->dft_stride = sampling_stride(model);
    return STATUS_OK;
}

// Goes on after a mistake, so that every source's are reported.
static Status build_sources(Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    SourceInfo *launches = pool_allocate(&model->pool, scenario->source_count, sizeof *launches);
    if (!launches) {
        return report_out_of_memory(report);
    }
    model->sources.items = launches;
    model->sources.currents =
        (Currents){.grid = &model->grid, .scaling = &model->sources.scaling, .pool = &model->pool};
    Status worst = STATUS_OK;
    for (size_t k = 0; k < scenario->source_count; k++) {
        if (!excitation_step_table(&scenario->sources[k], &model->grid, &model->pool,
                                   &model->excitations.items[k])) {
            return report_out_of_memory(report);
        }
        const SourceKind kind = scenario->sources[k].kind;
        const Status status = kind == SOURCE_POINT || kind == SOURCE_LINE
                                  ? wire_build(model, k, report)
                                  : launch_build(model, k, &launches[k], report);
        worst = status > worst ? status : worst;
    }
    currents_finish(&model->sources.currents, &model->sources.scaling, &model->problem);
    return worst;
}

Interpolator model_interpolator(const Model *model) {
    return (Interpolator){model->media.geometry, &model->media.coefficients,
                          model->excitations.band, .frequency = model->excitations.main_frequency};
}

static void build_probes(Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    Sampler *probes = pool_allocate(&model->pool, scenario->monitor_count, sizeof *probes);
    for (size_t k = 0; probes && k < scenario->monitor_count; k++) {
        if (monitor_has_probe(&scenario->monitors[k])) {
            taps_add_probe(model, &scenario->monitors[k], probes[k].probe, report);
        }
    }
    model->monitors.items = probes;
}

static Status memory_status(const Model *model, Report *report) {
    return model->pool.failed ? report_out_of_memory(report) : STATUS_OK;
}

static bool have_same_media(const Model *a, const Model *b) {
    return a->grid.cell == b->grid.cell && a->grid.dt == b->grid.dt &&
           (!sides_include(&a->grid, BOUNDARY_ABSORBER) ||
            layout_surrounding_index(a, a->grid.cell) ==
                layout_surrounding_index(b, b->grid.cell)) &&
           memcmp(a->grid.layer, b->grid.layer, sizeof a->grid.layer) == 0 &&
           scenario_geometry_fingerprint(a->scenario) ==
               scenario_geometry_fingerprint(b->scenario) &&
           materials_act_alike(a->scenario, a->excitations.main_frequency,
                               b->excitations.main_frequency, a->grid.cell);
}

static Status build_media(Model *model, Report *report) {
    Media *media = &model->media;
    *media = (Media){model->scenario,         &model->grid,
                     model->excitations.band, model->excitations.main_frequency,
                     &model->own_geometry,    .coefficients.lattice = model->grid.lattice};
    model->shares_media = model->lender && have_same_media(model, model->lender);
    if (model->shares_media) {
        media->geometry = model->lender->media.geometry;
        media->coefficients = model->lender->media.coefficients;
        return STATUS_OK;
    }
    TRY(media_place_shapes(model->scenario, &model->grid, model->excitations.main_frequency,
                           &model->pool, &model->own_geometry, report));
    return media_build(&model->own_geometry, media->frequency,
                       layout_surrounding_index(model, model->grid.cell), &model->pool,
                       &media->coefficients, report);
}

Status model_build(Model *model, Report *report) {
    Problem *problem = &model->problem;
    model->sources.scaling = scaling_of(model->scenario, &model->grid);
    TRY(build_media(model, report));
    *problem = model->media.coefficients;
    cpml_build(model, report);
    TRY(memory_status(model, report));
    TRY(build_sources(model, report));
    build_probes(model, report);
    TRY(memory_status(model, report));
    TRY(sampling_build(model, report));
    table_checks_band(model, report);
    problem->probe_sites = model->monitors.probe_sites.items;
    problem->probe_site_count = model->monitors.probe_sites.count;
    return memory_status(model, report);
}

void model_free(Model *model) {
    geometry_free(&model->own_geometry);
    currents_free(&model->sources.currents);
    LIST_FREE(&model->monitors.probe_sites);
    pool_free(&model->pool);
}

void model_fill_signals(Model *model, int64_t first_step, int64_t steps, Real *signals) {
    const Currents *currents = &model->sources.currents;
    for (size_t k = 0; k < currents->drives.count; k++) {
        const Drive *drive = &currents->drives.items[k];
        for (int64_t row = 0; row < steps; row++) {
            drive->fill(drive, first_step + row,
                        signals + (size_t)row * currents->signal_count + drive->first_signal);
        }
    }
}

void model_reset_drives(Model *model) {
    memset(model->sources.currents.state, 0, model->sources.currents.state_count * sizeof(double));
}
