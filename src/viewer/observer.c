#include "viewer/observer.h"

#include <math.h>
#include <string.h>

#include "core/clock.h"
#include "render/quantity.h"
#include "render/range.h"
#include "sim/fields.h"
#include "sim/record.h"

// Live results are collected at most this often. The first may take most of the time, as they show
// little yet; the share then halves, down to this one.
static const double READING_SECONDS = 0.1, READING_SHARE = 0.1;

void observer_restart(Observer *observer, const Simulation *simulation, bool same_waves) {
    pace_restart(&observer->pace, simulation);
    scope_restart(&observer->scope, simulation);
    observer->shown_step = observer->read_step = -1;
    observer->next_reading = 0;
    observer->reading_share = 1;
    observer->epoch += !same_waves;
}

static bool shot_is_stale(const Observer *observer, const Wishes *wishes, int64_t step) {
    const View *old = &observer->shown.view, *view = &wishes->view;
    return step != observer->shown_step ||
           !camera_equal(&wishes->camera, &observer->shown.camera) || view->field != old->field ||
           view->coarsen != old->coarsen || view->reduce != old->reduce ||
           wishes->probes.count != observer->shown.probes.count;
}

static Status post_shot(Observer *observer, Simulation *simulation, const Wishes *wishes,
                        Report *report) {
    const double start = clock_seconds();
    const size_t count = (size_t)wishes->camera.width * (size_t)wishes->camera.height;
    Shot *shot = observer->shot;
    if (!LIST_RESERVE(&shot->values, count)) {
        return report_out_of_memory(report);
    }
    shot->grid = *simulation_grid(simulation);
    View view = wishes->view;
    view.field = field_in_polarization(view.field, shot->grid.polarization);
    TRY(camera_capture(&wishes->camera, &view, simulation, shot->values.items, report));
    observer->shown = *wishes;
    observer->shown_step = simulation_status(simulation).step;
    shot->camera = wishes->camera;
    shot->field = view.field;
    const bool near_fields = range_has_near_fields(simulation_model(simulation)->scenario);
    shot->range = range_estimate(view.field, near_fields, shot->values.items, count);
    shot->time = (double)observer->shown_step * shot->grid.dt;
    shot->epoch = observer->epoch;
    shot->scope = observer->scope;
    exchange_post_shot(observer->exchange, &observer->shot);
    observer->pace.picture_seconds = clock_seconds() - start;
    return STATUS_OK;
}

// Results that cannot be had yet are no failure of the run: their plots just stay as they are.
static void post_readings(Observer *observer, Simulation *simulation, Scene *scene) {
    const SimulationStatus status = simulation_status(simulation);
    const int64_t step = status.stopped_by == STOP_NOT_YET ? status.step : status.stop_step;
    const double start = clock_seconds();
    if (step == observer->read_step || start < observer->next_reading) {
        return;
    }
    Readings readings = {0};
    Report unread = {0};
    scene_assign(&readings.scene, scene);
    if (results_collect(simulation, &readings.results, &unread) == STATUS_OK) {
        exchange_post_readings(observer->exchange, &readings);
    }
    readings_free(&readings);
    report_free(&unread);
    observer->read_step = step;
    observer->next_reading =
        start + fmax(READING_SECONDS, (clock_seconds() - start) / observer->reading_share);
    observer->reading_share = fmax(observer->reading_share / 2, READING_SHARE);
}

static Status post_progress(const Observer *observer, Simulation *simulation, const Wishes *wishes,
                            Report *report) {
    const SimulationStatus status = simulation_status(simulation);
    Progress progress = {
        .step = status.step,
        .time = (double)status.step * simulation_grid(simulation)->dt,
        .progress = status.progress,
        .steps_per_second = observer->pace.measured_rate,
        .on_gpu = strcmp(status.device, "gpu") == 0,
        .stopped = status.stopped_by != STOP_NOT_YET,
        .resting = status.stopped_by == STOP_DECAY,
        .pointer = {NAN, NAN},
    };
    if (wishes->pointing) {
        memcpy(progress.pointer, wishes->pointer, sizeof progress.pointer);
        TRY(simulation_fields_at(simulation, wishes->pointer, progress.pointer_fields, report));
    }
    exchange_post_progress(observer->exchange, &progress);
    return STATUS_OK;
}

Status observer_look(Observer *observer, Simulation *simulation, Scene *scene, const Wishes *wishes,
                     int64_t *steps, Report *report) {
    const SimulationStatus status = simulation_status(simulation);
    const bool still = wishes->paused || status.stopped_by == STOP_DECAY;
    Pace *pace = &observer->pace;
    TRY(scope_sample(&observer->scope, &wishes->probes, simulation, report));
    if (still) {
        pace->target = (double)status.step;
    }
    if (pace_await_beat(pace, status.step)) {
        pace_aim(pace, status.step, wishes->speed, still);
        TRY(post_progress(observer, simulation, wishes, report));
        if (shot_is_stale(observer, wishes, status.step) &&
            exchange_wants_shot(observer->exchange)) {
            TRY(post_shot(observer, simulation, wishes, report));
        }
        if (wishes->plots) {
            post_readings(observer, simulation, scene);
        }
    }
    *steps =
        index_min(pace_order(pace, &status), scope_steps_allowed(&observer->scope, status.step));
    return STATUS_OK;
}
