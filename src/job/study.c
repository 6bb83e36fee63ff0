#include "job/study.h"

#include <stdio.h>
#include <string.h>

#include "analysis/convergence.h"
#include "analysis/extrapolation.h"
#include "core/format.h"
#include "media/material.h"
#include "sim/record.h"

// Cells less than this many times larger differ too little to tell the error.
static const double LEAST_RATIO = 1.25;

const char *study_flag(GridStudy study) {
    return study == STUDY_CONVERGE ? "--converge" : "--extrapolate";
}

// A run on another grid. It must not move, and needs rerun_end.
typedef struct {
    Scenario scenario;
    Report messages; // they would repeat the base run's, so only a failure is passed on
    Run run;
} Rerun;

// A base run with a folder has saved its results, so a signal may end the process during set-up.
// One without belongs to a sweep, which handles signals itself.
static Status rerun_start(Rerun *rerun, const Run *base, const SimulationOptions *options) {
    SimulationOptions same_smoothing = *options;
    same_smoothing.keeps_smoothing = true;
    rerun->scenario.domain.smoothing =
        simulation_model(base->simulation)->scenario->domain.smoothing;
    rerun->run = (Run){&rerun->scenario, .hooks = base->hooks, &rerun->messages};
    if (base->folder) {
        base->hooks->set_up(base->hooks->context, true);
    }
    const Status status = simulation_create(&rerun->scenario, &same_smoothing,
                                            &rerun->run.simulation, &rerun->messages);
    if (base->folder) {
        base->hooks->set_up(base->hooks->context, false);
    }
    return status;
}

// `status` is that of the start.
static Status rerun_measure(Rerun *rerun, Status status, GridStudy study, double cell,
                            Results *results, Report *report) {
    char activity[80];
    snprintf(activity, sizeof activity, "running with cells of %s",
             format_quantity(cell, "m", 3).text);
    if (status == STATUS_OK) {
        status = run_to_stop(&rerun->run, activity);
    }
    if (status == STATUS_OK) {
        status = results_collect(rerun->run.simulation, results, &rerun->messages);
    }
    if (status != STATUS_OK) {
        report_move(&rerun->messages, report);
        status = report_failure(report, "%s failed while %s, so the results have no error estimate",
                                study_flag(study), activity);
    }
    return status;
}

static void rerun_end(Rerun *rerun) {
    report_free(&rerun->messages);
    simulation_free(rerun->run.simulation);
}

static void note_measured_fits(const Model *model, Report *report) {
    if (model->refits.measured.count > 0) {
        report_note(report, "the error bars leave out the fits to measured data, which all grids "
                            "share; a smaller 'fit_tolerance' shows their effect");
    }
}

static Status converge(const Run *base, const SimulationOptions *options, Results *results,
                       Pool *pool) {
    Report *report = base->report;
    const Grid *grid = simulation_grid(base->simulation);
    const SimulationStatus end = simulation_status(base->simulation);
    const Refinement refinement = refinement_of(grid, end);
    // A refit's error does not shrink with the cell, so the base's grid then runs again without it.
    const bool refitted = simulation_model(base->simulation)->refits.count > 0;
    Results grids[1 + FINER_GRIDS] = {0};
    Status status = STATUS_OK;
    bool going = true;
    for (int g = refitted ? 0 : 1; g <= FINER_GRIDS && going; g++) {
        const double factor = g == 0 ? 1 : refinement.factors[g - 1];
        Rerun finer = {.scenario =
                           finer_scenario(base->scenario, base->simulation, end, factor, pool)};
        status = pool->failed
                     ? report_out_of_memory(report)
                     : rerun_measure(&finer, rerun_start(&finer, base, options), STUDY_CONVERGE,
                                     grid_smallest_cell(grid) / factor, &grids[g], report);
        rerun_end(&finer);
        going = status == STATUS_OK && grids[g].finished;
    }
    if (going) {
        note_measured_fits(simulation_model(base->simulation), report);
        status = convergence_apply(results, refitted ? &grids[0] : results, &grids[1], refinement,
                                   simulation_model(base->simulation), report);
    }
    for (int g = 0; g <= FINER_GRIDS; g++) {
        results_free(&grids[g]);
    }
    return status;
}

static void note_what_is_left_out(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    note_measured_fits(model, report);
    if (model->refits.count > 0) {
        report_note(report, "the errors of --extrapolate leave out that of the refit, which both "
                            "grids share; 'fit_tolerance = 0' does without it");
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        if (!scenario->materials[k].perfect_conductor && scenario->run.release == 1 &&
            material_is_conductor(scenario, k, model->excitations.main_frequency, &model->grid)) {
            report_note(report,
                        "the errors of --extrapolate leave out the loss in '%s', which both grids "
                        "step as a perfect conductor",
                        scenario->materials[k].section.name);
        }
    }
}

static Status extrapolate_from(Rerun *coarser, Status started, const Run *base, Results *results) {
    Report *report = base->report;
    const Model *fine = simulation_model(base->simulation);
    const Model *model = started == STATUS_OK ? simulation_model(coarser->run.simulation) : fine;
    const Coarsening coarsening = coarsening_between(fine, model);
    if (started == STATUS_OK && coarsening.ratio < LEAST_RATIO) {
        report_warning(report, (Origin){base->scenario->path, 0},
                       "--extrapolate gives no estimate: too few cells lie between the faces and "
                       "sides to make them larger; use smaller cells, or --converge");
        return extrapolation_decline(results, report);
    }
    Results coarse = {0};
    Status status = rerun_measure(coarser, started, STUDY_EXTRAPOLATE,
                                  grid_smallest_cell(&model->grid), &coarse, report);
    if (status == STATUS_OK && coarse.finished) {
        report_note(report, "--extrapolate took cells %.3g times as large", coarsening.ratio);
        note_what_is_left_out(fine, report);
        status = extrapolation_apply(results, &coarse, coarsening, report);
    }
    results_free(&coarse);
    return status;
}

static void warn_of_refusal(const Rerun *coarser, Report *report) {
    const Message *message = coarser->messages.messages.items;
    while (message->severity != SEVERITY_ERROR) {
        message++;
    }
    const char *cause = strstr(message->text, "error: ");
    report_warning(report, (Origin){coarser->scenario.path, 0},
                   "--extrapolate gives no estimate, since on its coarser grid %s",
                   cause ? cause + strlen("error: ") : message->text);
}

// A scene that is refused on one coarser grid may still fit on the next.
static Status extrapolate(const Run *base, const SimulationOptions *options, Results *results,
                          Pool *pool) {
    Report *report = base->report;
    const SimulationStatus end = simulation_status(base->simulation);
    double ratios[COARSER_RATIOS];
    const size_t count = coarser_ratios(simulation_model(base->simulation), ratios, report);
    Status status = STATUS_OK;
    bool refused = true;
    for (size_t k = 0; k < count && refused; k++) {
        Rerun coarser = {.scenario = coarser_scenario(base->simulation, end, ratios[k], pool)};
        if (pool->failed) {
            return report_out_of_memory(report);
        }
        const Status started = rerun_start(&coarser, base, options);
        refused = started == STATUS_BAD_INPUT && coarser.messages.error_count > 0;
        if (!refused) {
            status = extrapolate_from(&coarser, started, base, results);
        } else if (k + 1 == count) {
            warn_of_refusal(&coarser, report);
        }
        rerun_end(&coarser);
    }
    return refused ? extrapolation_decline(results, report) : status;
}

Status study_results(GridStudy study, const Run *base, const SimulationOptions *options,
                     Results *results) {
    if (!results->finished || job_is_interrupted(base->hooks)) {
        return STATUS_OK;
    }
    if (!has_estimates(base->scenario)) {
        report_warning(base->report, (Origin){base->scenario->path, 0},
                       "%s has nothing to estimate; add a monitor that gives a spectrum or "
                       "resonances",
                       study_flag(study));
        return STATUS_OK;
    }
    Pool pool = {0};
    const Status status =
        (study == STUDY_CONVERGE ? converge : extrapolate)(base, options, results, &pool);
    pool_free(&pool);
    return status;
}
