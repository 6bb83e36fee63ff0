// All that passes between the window's thread and the simulation's. No call waits for the other
// thread's work.
#pragma once

#include <pthread.h>

#include "render/camera.h"
#include "viewer/live_results.h"
#include "viewer/notice.h"
#include "viewer/scene.h"
#include "viewer/scope.h"

// The user's settings. Requests are counted, so that none is lost between two polls.
typedef struct {
    Camera camera;
    View view;
    int speed;
    bool paused, closed, dragging, plots;
    bool orbiting; // the mouse is dragging a volume
    unsigned single_steps, restarts, range_resets;
    bool pointing;
    double pointer[AXES_3D]; // m
    ProbePlaces probes;
} Controls;

// For the status line.
typedef struct {
    int64_t step;
    double time, progress;
    double steps_per_second;
    bool on_gpu;
    bool stopped, decayed; // the results are final; the waves have died away
    double pointer[AXES_3D], pointer_fields[SLOTS_3D]; // where they were read, or NaN
} LiveStatus;

// One picture's values.
typedef struct {
    Grid grid;
    Pool lines; // of the grid, since an edit may free its simulation while the picture is shown
    Camera camera;
    ViewField field;
    LIST(float) values;
    Image volume; // in perspective: its colours, in the memory of the values
    double range, time;
    unsigned epoch; // changes when the colour range must start afresh
    Scope scope;
} FieldPicture;

typedef struct {
    pthread_mutex_t lock;
    Controls controls;
    Scene *proposed, *running;
    bool building; // a proposed scene has been taken, and is not yet running or refused

    LiveStatus progress;
    FieldPicture *picture;
    LiveResults live;
    Notice notice;
    bool fresh_picture, fresh_results, fresh_notice;
} Mailbox;

// What the window collects. It swaps its old picture and results for new ones.
typedef struct {
    LiveStatus progress;
    FieldPicture *picture;
    LiveResults live;
    Notice notice;
    Scene *running;
    bool settled; // no proposed scene is waiting or being built
    bool fresh_picture, fresh_results, fresh_notice;
} Updates;

// False if memory ran out.
bool field_picture_set_grid(FieldPicture *picture, const Grid *grid);
void field_picture_free(FieldPicture *picture);

// For the window's thread.
void mailbox_post_controls(Mailbox *mailbox, const Controls *controls);
void mailbox_propose(Mailbox *mailbox, Scene *scene);
void mailbox_collect(Mailbox *mailbox, Updates *updates);

// For the simulation's thread.
Controls mailbox_controls(Mailbox *mailbox);
// The caller holds the scene, if there is one, and answers with mailbox_answer: NULL refuses it.
Scene *mailbox_take_proposal(Mailbox *mailbox);
void mailbox_answer(Mailbox *mailbox, Scene *running);
void mailbox_post_progress(Mailbox *mailbox, const LiveStatus *progress);
void mailbox_post_notice(Mailbox *mailbox, const Notice *notice);
// Whether the window has collected the last picture.
bool mailbox_wants_picture(Mailbox *mailbox);
// Both give back an old one in its place.
void mailbox_post_picture(Mailbox *mailbox, FieldPicture **picture);
void mailbox_post_results(Mailbox *mailbox, LiveResults *live);
