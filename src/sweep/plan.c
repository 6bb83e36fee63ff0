#include "sweep/plan.h"

#include <omp.h>

#include "core/c_locale.h"
#include "export/outcome.h"
#include "export/video.h"
#include "grid/mirror.h"
#include "model/symmetry.h"
#include "scenario/fingerprint.h"
#include "sim/record.h"

// Runs of at most this many cells are checked in parallel, since they take little memory.
static const double SMALL_CELLS = 1 << 20;
enum { CHECKS_PER_THREAD = 8, MOST_CHECKS = 256 };

Status instance_build(Instance *instance, const Scenario *swept, Builder *build,
                      const SimulationOptions *options, Report *report) {
    TRY(scenario_of_run(swept, instance->run, &instance->scenario, report));
    // No picture is taken of the run, and gathering an intensity would cut its batches short.
    instance->scenario->view.field = VIEW_EPSILON;
    return build(instance->scenario, options, &instance->simulation, report);
}

void instance_free(Instance *instance) {
    simulation_free(instance->simulation);
    scenario_free(instance->scenario);
    *instance = (Instance){0};
}

Status run_layout_plan(RunLayout *layout, const Scenario *swept, size_t run, Report *report) {
    TRY(scenario_of_run(swept, run, &layout->scenario, report));
    Report repeated = {0};
    const Status status = model_plan(layout->scenario, &layout->model, &repeated);
    if (status != STATUS_OK) {
        report_move(&repeated, report);
    }
    report_free(&repeated);
    return status;
}

void run_layout_free(RunLayout *layout) {
    model_free(&layout->model);
    scenario_free(layout->scenario);
}

const Monitor *sweep_frame_monitor(const Scenario *scenario) {
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        if (scenario->monitors[k].kind == MONITOR_FIELD) {
            return &scenario->monitors[k];
        }
    }
    return NULL;
}

static Status check_outputs(const Scenario *scenario, Report *report) {
    const Output *output = &scenario->output;
    const Origin origin = scenario->sweep.section.origin;
    if (scenario->monitor_count == 0) {
        return report_error(report, origin, "a sweep keeps only what monitors measure; add one");
    }
    const char *idle = output->snapshots > 0                          ? "snapshots"
                       : output->loop                                 ? "loop"
                       : section_has(&output->section, "frame_every") ? "frame_every"
                                                                      : NULL;
    if (idle) {
        return report_error(report, section_origin(&output->section, idle),
                            "'%s' belongs to a single run; remove it, or leave the sweep out with "
                            "--set sweep.parameter=off",
                            idle);
    }
    if ((output->frames > 0 || output->video) && !sweep_frame_monitor(scenario)) {
        return report_error(report, origin,
                            "the frames of a sweep show a monitor of 'type = field', one frame a "
                            "value; add such a monitor, or ask for no frames and no video");
    }
    return output->video ? video_check_name(output->video, report) : STATUS_OK;
}

Status plan_begin(Plan *plan, const Scenario *scenario, const SimulationOptions *options,
                  Report *report) {
    *plan = (Plan){.scenario = scenario,
                   .options = *options,
                   .keys = calloc(scenario->sweep.values.count, sizeof *plan->keys),
                   .shares_geometry = true,
                   .filter.sweep = &scenario->sweep};
    if (!plan->keys) {
        return report_out_of_memory(report);
    }
    TRY(outcome_check_names(scenario, report));
    return check_outputs(scenario, report);
}

// What the check of one value has shown.
typedef struct {
    Report messages, notes; // those notes that are passed on
    uint64_t key;
    size_t bytes;
    Status status;
    bool is_large, has_own_geometry;
} ValueCheck;

static bool is_large(const Grid *grid) {
    return grid_stepped_cell_count(grid) > SMALL_CELLS;
}

// A Builder that gives no simulation for a large run.
static Status check_if_small(const Scenario *scenario, const SimulationOptions *options,
                             Simulation **simulation, Report *report) {
    Model model = {0};
    Report repeated = {0};
    const bool is_deferred =
        model_plan(scenario, &model, &repeated) == STATUS_OK && is_large(&model.grid);
    model_free(&model);
    report_free(&repeated);
    return is_deferred ? STATUS_OK : simulation_check(scenario, options, simulation, report);
}

static ValueCheck check_value(const Plan *plan, Instance *instance, Builder *check) {
    ValueCheck found = {0};
    found.status = instance_build(instance, plan->scenario, check, &plan->options, &found.messages);
    const Simulation *simulation = instance->simulation;
    if (simulation) {
        found.key = scenario_results_fingerprint(instance->scenario);
        found.bytes = simulation_status(simulation).bytes;
        found.has_own_geometry = !simulation_model(simulation)->shares_media;
        refits_report(&simulation_model(simulation)->refits, &found.notes);
        symmetry_report(simulation_model(simulation), &found.notes);
    }
    found.is_large = simulation ? is_large(simulation_grid(simulation)) : found.status == STATUS_OK;
    return found;
}

static void share_media_of(Plan *plan, Instance instance) {
    instance_free(&plan->first);
    plan->first = instance;
    plan->options.shared_media = instance.simulation;
}

static void note_check(Plan *plan, const ValueCheck *found, Report *report) {
    const size_t run = plan->checked++;
    message_filter_pass(&plan->filter, run, &found->messages, report);
    message_filter_pass_notes(&plan->filter, run, &found->notes, report);
    plan->faulty += found->status != STATUS_OK;
    plan->keys[run] = found->key;
    if (found->bytes > plan->largest_bytes) {
        plan->largest = run;
        plan->largest_bytes = found->bytes;
    }
    if (run > 0 && found->has_own_geometry) {
        plan->shares_geometry = false;
        share_media_of(plan, (Instance){0});
    }
}

static void check_one(Plan *plan, Report *report) {
    Instance instance = {.run = plan->checked};
    ValueCheck found = check_value(plan, &instance, simulation_check);
    if (instance.run == 0) {
        share_media_of(plan, instance);
    } else {
        instance_free(&instance);
    }
    note_check(plan, &found, report);
    plan->checks_together = !found.is_large && omp_get_max_threads() > 1;
    report_free(&found.messages);
    report_free(&found.notes);
}

// Checks some values in parallel, up to the first large run.
static void check_together(Plan *plan, Report *report) {
    ValueCheck checks[MOST_CHECKS];
    const int64_t left = (int64_t)(plan->scenario->sweep.values.count - plan->checked);
    const int64_t count =
        index_min(left, index_min(CHECKS_PER_THREAD * (int64_t)omp_get_max_threads(), MOST_CHECKS));
#pragma omp parallel for schedule(dynamic)
    for (int64_t k = 0; k < count; k++) {
        Instance instance = {.run = plan->checked + (size_t)k};
        locale_t hosts = locale_enter();
        checks[k] = check_value(plan, &instance, check_if_small);
        locale_leave(hosts, STATUS_OK);
        instance_free(&instance);
    }
    for (ValueCheck *found = checks; found < checks + count; found++) {
        plan->checks_together &= !found->is_large;
        if (plan->checks_together) {
            note_check(plan, found, report);
        }
        report_free(&found->messages);
        report_free(&found->notes);
    }
}

void plan_check_more(Plan *plan, Report *report) {
    (plan->checks_together ? check_together : check_one)(plan, report);
}

Status plan_finish(Plan *plan, uint64_t variant, Report *report) {
    const Sweep *sweep = &plan->scenario->sweep;
    if (plan->faulty > 0) {
        return report_error(report, sweep->section.origin,
                            "%zu of the %zu values of '%s' cannot run, so none was started",
                            plan->faulty, plan->checked, sweep->parameter);
    }
    bool varies = plan->checked == 1;
    for (size_t run = 0; run < plan->checked; run++) {
        plan->keys[run] ^= variant;
        varies |= plan->keys[run] != plan->keys[0];
    }
    const Origin listed = section_origin(&sweep->section, "values");
    if (plan->checked == 1 && listed.line > 0) {
        report_warning(report, listed,
                       "'values' has only one value, %s; put commas between values, since ';' "
                       "starts a comment, or give a range with 'from', 'to' and 'count'",
                       sweep_value_text(sweep, 0).text);
    }
    if (!varies) {
        report_warning(report, section_origin(&sweep->section, "parameter"),
                       "all runs are the same; use '%s' in a shape, a material, a source or a "
                       "monitor, and give it values that differ",
                       sweep->parameter);
    }
    return STATUS_OK;
}

void plan_free(Plan *plan) {
    instance_free(&plan->first);
    message_filter_free(&plan->filter);
    free(plan->keys);
}
