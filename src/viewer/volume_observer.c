#include "viewer/volume_observer.h"

#include "core/clock.h"
#include "render/palette.h"

static const double DRAFT_SECONDS = 0.025, REST_SECONDS = 0.2;
// Pixels a side that a draft's pixel stands for.
static const double COARSEST_DRAFT = 8;

void volume_observer_clear(VolumeObserver *observer) {
    scenery_free(observer->scenery);
    observer->scenery = NULL;
}

// A spinning camera differs for every picture.
bool volume_observer_is_behind(const VolumeObserver *observer, const Controls *controls) {
    return controls->camera.projection == PROJECTION_PERSPECTIVE && observer->scenery &&
           !camera_equal(&controls->camera, &observer->shown.camera) &&
           (controls->view.spin == 0 || controls->orbiting);
}

static bool is_at_rest(const VolumeObserver *observer) {
    return clock_seconds() - observer->moved_time > REST_SECONDS;
}

bool volume_observer_is_stale(const VolumeObserver *observer, const Controls *controls) {
    const View *old = &observer->shown.view, *view = &controls->view;
    return controls->camera.projection == PROJECTION_PERSPECTIVE &&
           (!palettes_equal(old, view) || old->range != view->range ||
            old->overlay != view->overlay ||
            controls->range_resets != observer->shown.range_resets ||
            (observer->is_draft && is_at_rest(observer)));
}

Status volume_observer_capture(VolumeObserver *observer, Simulation *simulation,
                               const Scenario *scenario, const Controls *controls,
                               FieldPicture *picture, Report *report) {
    if (volume_observer_is_behind(observer, controls)) {
        observer->moved_time = clock_seconds();
    }
    if (!observer->scenery) {
        TRY(scenery_create(scenario, &picture->grid, NULL, &observer->scenery, report));
    }
    if (picture->epoch != observer->epoch || controls->view.field != observer->shown.view.field ||
        controls->range_resets != observer->shown.range_resets) {
        observer->range = 0;
    }
    const Camera *camera = &controls->camera;
    const double wanted = is_at_rest(observer) ? 1 : sqrt(observer->full_seconds / DRAFT_SECONDS);
    const int side = (int)fmin(fmax(ceil(wanted), 1), COARSEST_DRAFT);
    picture->volume = (Image){(int)divide_up(camera->width, side),
                              (int)divide_up(camera->height, side), (void *)picture->values.items};
    picture->range = observer->range;
    const double start = clock_seconds();
    TRY(scenery_capture(observer->scenery, camera, &controls->view, simulation, &picture->range,
                        &picture->volume, report));
    observer->is_draft = side > 1;
    observer->full_seconds = side > 1 ? observer->full_seconds : clock_seconds() - start;
    observer->range = controls->view.range > 0 ? observer->range : picture->range;
    observer->shown = *controls;
    observer->epoch = picture->epoch;
    return STATUS_OK;
}
