#include "viewer/observer.h"

#include <math.h>
#include <string.h>

#include "core/clock.h"
#include "render/quantity.h"
#include "render/range.h"
#include "sim/fields.h"
#include "sim/record.h"

void observer_restart(Observer *observer, const Simulation *simulation, bool same_waves) {
    pace_restart(&observer->pace, simulation);
    scope_restart(&observer->scope, simulation);
    live_analysis_restart(&observer->analysis);
    observer->shown_step = -1;
    volume_observer_clear(&observer->volume);
    observer->epoch += !same_waves;
}

static bool picture_is_stale(const Observer *observer, const Controls *controls, int64_t step) {
    const View *old = &observer->shown.view, *view = &controls->view;
    return step != observer->shown_step || volume_observer_is_stale(&observer->volume, controls) ||
           !camera_equal(&controls->camera, &observer->shown.camera) || view->field != old->field ||
           view->coarsen != old->coarsen || view->reduce != old->reduce ||
           controls->probes.count != observer->shown.probes.count;
}

static Status capture_slices(Simulation *simulation, const Camera *camera, const View *view,
                             FieldPicture *picture, Report *report) {
    TRY(camera_capture(camera, view, simulation, picture->values.items, report));
    const bool near_fields = range_has_near_fields(simulation_model(simulation)->scenario);
    picture->range = range_estimate(view->field, near_fields, picture->values.items,
                                    (size_t)camera->width * (size_t)camera->height);
    return STATUS_OK;
}

// The window learns from the next picture that a reload has made the scene 2-D.
static Camera camera_for(const Controls *controls, const Scenario *scenario, const Grid *grid) {
    if (grid_is_3d(grid) || controls->camera.projection == PROJECTION_SLICE) {
        return controls->camera;
    }
    View view = scenario->view;
    view.size[AXIS_X] = controls->camera.width;
    view.size[AXIS_Y] = controls->camera.height;
    return camera_of_frame(&view, grid, 0);
}

static Status post_picture(Observer *observer, Simulation *simulation, const Scene *scene,
                           const Controls *controls, Report *report) {
    const double start = clock_seconds();
    const size_t count = (size_t)controls->camera.width * (size_t)controls->camera.height;
    FieldPicture *picture = observer->picture;
    if (!LIST_RESERVE(&picture->values, count) ||
        !field_picture_set_grid(picture, simulation_grid(simulation))) {
        return report_out_of_memory(report);
    }
    View view = controls->view;
    view.field = field_in_polarization(view.field, picture->grid.polarization);
    picture->epoch = observer->epoch;
    const Camera camera = camera_for(controls, scene->scenario, &picture->grid);
    TRY(camera.projection == PROJECTION_PERSPECTIVE
            ? volume_observer_capture(&observer->volume, simulation, scene->scenario, controls,
                                      picture, report)
            : capture_slices(simulation, &camera, &view, picture, report));
    observer->shown = *controls;
    observer->shown_step = simulation_status(simulation).step;
    picture->camera = camera;
    picture->field = view.field;
    picture->time = (double)observer->shown_step * picture->grid.dt;
    picture->scope = observer->scope;
    mailbox_post_picture(observer->mailbox, &observer->picture);
    observer->pace.picture_seconds = clock_seconds() - start;
    return STATUS_OK;
}

static void post_results(Observer *observer, Simulation *simulation, Scene *scene, bool is_still) {
    LiveResults live = {0};
    if (live_analysis_update(&observer->analysis, simulation, scene, is_still, &live)) {
        mailbox_post_results(observer->mailbox, &live);
    }
    live_results_free(&live);
}

static Status post_progress(const Observer *observer, Simulation *simulation,
                            const Controls *controls, Report *report) {
    const SimulationStatus status = simulation_status(simulation);
    LiveStatus progress = {
        .step = status.step,
        .time = (double)status.step * simulation_grid(simulation)->dt,
        .progress = status.progress,
        .steps_per_second = observer->pace.measured_rate,
        .on_gpu = strcmp(status.device, "gpu") == 0,
        .stopped = status.stopped_by != STOP_NOT_YET,
        .decayed = status.stopped_by == STOP_DECAY,
        .pointer = {NAN, NAN},
    };
    if (controls->pointing) {
        memcpy(progress.pointer, controls->pointer, sizeof progress.pointer);
        TRY(simulation_fields_at(simulation, controls->pointer, progress.pointer_fields, report));
    }
    mailbox_post_progress(observer->mailbox, &progress);
    return STATUS_OK;
}

Status observer_poll(Observer *observer, Simulation *simulation, Scene *scene,
                     const Controls *controls, int64_t *steps, Report *report) {
    const SimulationStatus status = simulation_status(simulation);
    const bool still = controls->paused || status.stopped_by == STOP_DECAY;
    Pace *pace = &observer->pace;
    TRY(scope_sample(&observer->scope, &controls->probes, simulation, report));
    if (still) {
        pace->target = (double)status.step;
    }
    if (pace_await_picture(pace, status.step) ||
        volume_observer_is_behind(&observer->volume, controls)) {
        pace_set_target(pace, status.step, controls->speed, still);
        TRY(post_progress(observer, simulation, controls, report));
        if (picture_is_stale(observer, controls, status.step) &&
            mailbox_wants_picture(observer->mailbox)) {
            TRY(post_picture(observer, simulation, scene, controls, report));
        }
        if (controls->plots) {
            post_results(observer, simulation, scene, still);
        }
    }
    *steps = index_min(pace_next_batch(pace, &status),
                       scope_steps_allowed(&observer->scope, status.step));
    return STATUS_OK;
}
