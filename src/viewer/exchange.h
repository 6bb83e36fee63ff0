// All that passes between the window's thread and the simulation's. No call waits for the other
// thread's work.
#pragma once

#include <pthread.h>

#include "analysis/result.h"
#include "render/camera.h"
#include "viewer/notice.h"
#include "viewer/scene.h"
#include "viewer/scope.h"

// What the user wants. Requests are counted, so that none is lost between two looks.
typedef struct {
    Camera camera;
    View view;
    int speed;
    bool paused, closed, dragging, plots;
    unsigned single_steps, restarts;
    bool pointing;
    double pointer[AXES_3D]; // m
    ProbePlaces probes;
} Wishes;

// How the simulation stands.
typedef struct {
    int64_t step;
    double time, progress;
    double steps_per_second;
    bool on_gpu;
    bool stopped, resting; // the results are final; the waves have died away
    double pointer[AXES_3D], pointer_fields[SLOTS_3D]; // where they were read, or NaN
} Progress;

// One picture's values.
typedef struct {
    Grid grid;
    Camera camera;
    ViewField field;
    LIST(float) values;
    double range, time;
    unsigned epoch; // changes when the peak so far no longer counts
    Scope scope;
} Shot;

// The monitors' results so far, and the scene that they refer to.
typedef struct {
    Scene *scene;
    Results results;
} Readings;

typedef struct {
    pthread_mutex_t lock;
    Wishes wishes;
    Scene *proposed, *running;
    bool building; // a proposed scene has been taken, and is not yet running or refused

    Progress progress;
    Shot *shot;
    Readings readings;
    Notice notice;
    bool fresh_shot, fresh_readings, fresh_notice;
} Exchange;

// What the window finds when it looks. It swaps its old shot and readings for new ones.
typedef struct {
    Progress progress;
    Shot *shot;
    Readings readings;
    Notice notice;
    Scene *running;
    bool settled; // no proposed scene is waiting or being built
    bool fresh_shot, fresh_readings, fresh_notice;
} News;

void readings_free(Readings *readings);

// For the window's thread.
void exchange_wish(Exchange *exchange, const Wishes *wishes);
void exchange_propose(Exchange *exchange, Scene *scene);
void exchange_collect(Exchange *exchange, News *news);

// For the simulation's thread.
Wishes exchange_wishes(Exchange *exchange);
// The caller holds the scene, if there is one, and answers with exchange_settle: NULL refuses it.
Scene *exchange_take_proposal(Exchange *exchange);
void exchange_settle(Exchange *exchange, Scene *running);
void exchange_post_progress(Exchange *exchange, const Progress *progress);
void exchange_post_notice(Exchange *exchange, const Notice *notice);
// Whether the window has collected the last shot.
bool exchange_wants_shot(Exchange *exchange);
// Both give back an old one in its place.
void exchange_post_shot(Exchange *exchange, Shot **shot);
void exchange_post_readings(Exchange *exchange, Readings *readings);
