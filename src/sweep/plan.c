#include "sweep/plan.h"

#include "export/outcome.h"
#include "export/video.h"
#include "scenario/fingerprint.h"

Status instance_build(Instance *instance, const Scenario *swept, Builder *build,
                      const SimulationOptions *options, Report *report) {
    TRY(scenario_of_run(swept, instance->run, &instance->scenario, report));
    // Nobody looks at the run, and gathering an intensity would cut its batches short.
    instance->scenario->view.field = VIEW_EPSILON;
    return build(instance->scenario, options, &instance->simulation, report);
}

void instance_free(Instance *instance) {
    simulation_free(instance->simulation);
    scenario_free(instance->scenario);
    *instance = (Instance){0};
}

const Monitor *sweep_filmed_monitor(const Scenario *scenario) {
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
    if ((output->frames > 0 || output->video) && !sweep_filmed_monitor(scenario)) {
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
                   .digest.sweep = &scenario->sweep};
    if (!plan->keys) {
        return report_out_of_memory(report);
    }
    TRY(outcome_check_names(scenario, report));
    return check_outputs(scenario, report);
}

static void take_stock(Plan *plan, const Instance *instance) {
    const size_t bytes = simulation_status(instance->simulation).bytes;
    plan->keys[instance->run] = scenario_results_fingerprint(instance->scenario);
    plan->shares_geometry =
        plan->shares_geometry &&
        (!plan->first.scenario || scenario_geometry_fingerprint(instance->scenario) ==
                                      scenario_geometry_fingerprint(plan->first.scenario));
    if (bytes > plan->largest_bytes) {
        plan->largest = instance->run;
        plan->largest_bytes = bytes;
    }
}

static void lend(Plan *plan, Instance instance) {
    instance_free(&plan->first);
    plan->first = instance;
    plan->options.lender = instance.simulation;
}

void plan_check_next(Plan *plan, Report *report) {
    Instance instance = {.run = plan->checked++};
    Report messages = {0};
    const Status status =
        instance_build(&instance, plan->scenario, simulation_check, &plan->options, &messages);
    digest_pass(&plan->digest, instance.run, &messages, report);
    report_free(&messages);
    plan->faulty += status != STATUS_OK;
    if (status == STATUS_OK) {
        take_stock(plan, &instance);
    }
    if (status == STATUS_OK && instance.run == 0) {
        lend(plan, instance);
    } else {
        instance_free(&instance);
    }
    if (!plan->shares_geometry) {
        lend(plan, (Instance){0});
    }
}

Status plan_finish(Plan *plan, uint64_t variant, Report *report) {
    const Sweep *sweep = &plan->scenario->sweep;
    lend(plan, (Instance){0});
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
    digest_free(&plan->digest);
    free(plan->keys);
}
