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

static void delay_sources(Model *model, double shift) {
    for (size_t k = 0; k < model->scenario->source_count; k++) {
        model->excitations[k].start += shift;
        model->excitations[k].end += shift;
    }
    model->sources_end += shift;
}

static Status plan_excitations(Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    model->excitations = pool_allocate(&model->pool, scenario->source_count, sizeof(Excitation));
    if (!model->excitations) {
        return report_out_of_memory(report);
    }
    model->band.low = INFINITY;
    double earliest = 0;
    for (size_t k = 0; k < scenario->source_count; k++) {
        Excitation *excitation = &model->excitations[k];
        TRY(excitation_build(&scenario->sources[k], scenario->run.release, &model->pool, excitation,
                             report));
        model->band.low = fmin(model->band.low, excitation->band.low);
        model->band.high = fmax(model->band.high, excitation->band.high);
        model->highest_frequency = fmax(model->highest_frequency, excitation->highest);
        model->continuous |= excitation->waveform->kind == WAVEFORM_CONTINUOUS;
        model->sources_end = fmax(model->sources_end, excitation->end);
        earliest = fmin(earliest, excitation->start - excitation->lead);
    }
    model->main_frequency = model->excitations[0].frequency;
    // A signal that begins before time 0 moves the clock, so that none of it is lost.
    delay_sources(model, -earliest);
    return STATUS_OK;
}

Status model_plan(const Scenario *scenario, Model *model, Report *report) {
    model->scenario = scenario;
    if (scenario->source_count == 0) {
        return report_error(report, (Origin){.file = scenario->path},
                            "there is no source, so the fields would stay zero; add a section such "
                            "as [source NAME] with 'type = point', 'position' and 'frequency'");
    }
    TRY(plan_excitations(model, report));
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
    model->launches = launches;
    model->currents =
        (Currents){.grid = &model->grid, .scaling = &model->scaling, .pool = &model->pool};
    Status worst = STATUS_OK;
    for (size_t k = 0; k < scenario->source_count; k++) {
        if (!excitation_step_table(&scenario->sources[k], &model->grid, &model->pool,
                                   &model->excitations[k])) {
            return report_out_of_memory(report);
        }
        const SourceKind kind = scenario->sources[k].kind;
        const Status status = kind == SOURCE_POINT || kind == SOURCE_LINE
                                  ? wire_build(model, k, report)
                                  : launch_build(model, k, &launches[k], report);
        worst = status > worst ? status : worst;
    }
    currents_finish(&model->currents, &model->scaling, &model->problem);
    return worst;
}

Interpolator model_interpolator(const Model *model) {
    return (Interpolator){model->scenery, &model->media, model->band,
                          .frequency = model->main_frequency};
}

static void build_probes(Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    Probe *probes = pool_allocate(&model->pool, scenario->monitor_count, sizeof *probes);
    for (size_t k = 0; probes && k < scenario->monitor_count; k++) {
        if (monitor_has_probe(&scenario->monitors[k])) {
            taps_add_probe(model, &scenario->monitors[k], probes[k].probe_sites, report);
        }
    }
    model->probes = probes;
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
           materials_act_alike(a->scenario, a->main_frequency, b->main_frequency, a->grid.cell);
}

static Status build_media(Model *model, Report *report) {
    model->borrows_media = model->lender && have_same_media(model, model->lender);
    if (model->borrows_media) {
        model->problem = model->media = model->lender->media;
        model->scenery = model->lender->scenery;
        return STATUS_OK;
    }
    model->media.lattice = model->grid.lattice;
    model->scenery = &model->own_scenery;
    TRY(scenery_build(model->scenario, &model->grid, model->main_frequency, &model->own_scenery,
                      report));
    TRY(media_build(&model->own_scenery, layout_surrounding_index(model, model->grid.cell),
                    &model->pool, &model->media, report));
    model->problem = model->media;
    return STATUS_OK;
}

Status model_build(Model *model, Report *report) {
    Problem *problem = &model->problem;
    model->scaling = scaling_of(model->scenario, &model->grid);
    TRY(build_media(model, report));
    cpml_build(model, report);
    TRY(memory_status(model, report));
    TRY(build_sources(model, report));
    build_probes(model, report);
    TRY(memory_status(model, report));
    TRY(sampling_build(model, report));
    table_checks_band(model, report);
    problem->probe_sites = model->probe_sites.items;
    problem->probe_site_count = model->probe_sites.count;
    return memory_status(model, report);
}

void model_free(Model *model) {
    scenery_free(&model->own_scenery);
    currents_free(&model->currents);
    LIST_FREE(&model->probe_sites);
    pool_free(&model->pool);
}

void model_fill_signals(Model *model, int64_t first_step, int64_t steps, Real *signals) {
    const Currents *currents = &model->currents;
    for (size_t k = 0; k < currents->drives.count; k++) {
        const Drive *drive = &currents->drives.items[k];
        for (int64_t row = 0; row < steps; row++) {
            drive->fill(drive, first_step + row,
                        signals + (size_t)row * currents->signal_count + drive->first_signal);
        }
    }
}

void model_reset_drives(Model *model) {
    memset(model->currents.state, 0, model->currents.state_count * sizeof(double));
}
