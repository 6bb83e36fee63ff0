#include "cli/check.h"

#include "analysis/coarsening.h"
#include "cli/describe.h"
#include "cli/signals.h"
#include "export/fit_plots.h"
#include "export/frame_recorder.h"
#include "export/png.h"
#include "job/budget.h"
#include "render/geometry_picture.h"
#include "sim/record.h"

static Status save_images(const char *directory, const Image *image, const MeasuredFits *fits,
                          Report *report) {
    Folder folder;
    TRY(folder_open(directory, &folder, report));
    Status status = png_save(folder_file(&folder, "geometry.png").text, image, report);
    status = status == STATUS_OK ? fit_plots_save(fits, &folder, report) : status;
    folder_close(&folder);
    return status;
}

static Status save_pictures(const Scenario *scenario, const Model *model, Report *report) {
    Image image = {0};
    TRY(geometry_draw(scenario, &model->grid, &image, report));
    signals_allow_exit(false);
    const Status status =
        save_images(scenario->output.directory, &image, &model->refits.measured, report);
    image_free(&image);
    return status;
}

Status check_show(const Scenario *scenario, const Simulation *simulation, Console *console) {
    TRY(save_pictures(scenario, simulation_model(simulation), &console->report));
    if (scenario->output.video) {
        TRY(video_check(scenario->output.video, scenario->output.fps, &console->report));
    }
    console_flush(console);
    if (!console->quiet) {
        describe_plan(scenario, simulation);
        printf("geometry   %s/geometry.png\n", scenario->output.directory);
    }
    return STATUS_OK;
}

static Status check(const Scenario *scenario, const Simulation *simulation, Console *console) {
    FrameRecorder recorder;
    TRY(outcome_check_names(scenario, &console->report));
    TRY(recorder_plan(&recorder, scenario, simulation, &console->report));
    return check_show(scenario, simulation, console);
}

Status check_scenario(const Scenario *scenario, const JobOptions *options, Console *console) {
    Simulation *simulation = NULL;
    const SimulationOptions budgeted = budget_options(scenario, options->simulation);
    TRY(budget_check_study(options->study, scenario, &budgeted, &console->report));
    TRY(simulation_check(scenario, &budgeted, &simulation, &console->report));
    if (options->study == STUDY_EXTRAPOLATE) {
        double ratios[COARSER_RATIOS];
        coarser_ratios(simulation_model(simulation), ratios, &console->report);
    }
    const Status status = check(scenario, simulation, console);
    simulation_free(simulation);
    return status;
}
