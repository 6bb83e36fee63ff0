// Takes the window's pictures in perspective. While the camera moves they are drafts, with as few
// pixels as keep up with it.
#pragma once

#include "render/scenery.h"
#include "viewer/mailbox.h"

// Starts zeroed.
typedef struct {
    Scenery *scenery; // NULL until the first picture of a simulation
    Controls shown;   // what the last picture was taken for
    unsigned epoch;
    double range;        // the largest that any picture of these waves has needed
    double full_seconds; // what a picture with all its pixels last cost
    double moved_time;   // on clock_seconds
    bool is_draft;
} VolumeObserver;

// Forgets the solids.
void volume_observer_clear(VolumeObserver *observer);
// Whether the camera has moved, so that a picture should not wait for the steps.
bool volume_observer_is_behind(const VolumeObserver *observer, const Controls *controls);
// Whether a new picture of the same step would differ.
bool volume_observer_is_stale(const VolumeObserver *observer, const Controls *controls);
// Sets the picture's volume and range. It must have its epoch, and room for its values.
Status volume_observer_capture(VolumeObserver *observer, Simulation *simulation,
                               const Scenario *scenario, const Controls *controls,
                               FieldPicture *picture, Report *report);
