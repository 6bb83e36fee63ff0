// The simulation's side of the window: it follows the controls, and builds the edited scenes.
#include "viewer/viewer.h"

#include <stdlib.h>

#include "scenario/fingerprint.h"
#include "sim/fields.h"
#include "sim/record.h"
#include "viewer/gui.h"
#include "viewer/observer.h"

struct Viewer {
    ViewerOptions options;
    Mailbox mailbox;
    FieldPicture pictures[3]; // one with each thread, and one between them
    Observer observer;
    Gui *gui;

    Scene original;
    Scene *scene, *next_scene;
    Simulation *next;                // built from next_scene, and about to take over
    unsigned single_steps, restarts; // the requests that have been served
    bool observing;                  // the observer has been told of this simulation
    bool refused;                    // the last proposal; the window still shows why
    bool carried, saved, broken;     // of an edited scene's run
};

Status viewer_open(const ViewerOptions *options, const Grid *grid, Viewer **viewer,
                   Report *report) {
    Viewer *self = calloc(1, sizeof *self);
    *viewer = NULL;
    if (!self) {
        return report_out_of_memory(report);
    }
    self->options = *options;
    self->original.scenario = options->scenario;
    self->mailbox = (Mailbox){.lock = PTHREAD_MUTEX_INITIALIZER, .picture = &self->pictures[0]};
    self->observer = (Observer){.mailbox = &self->mailbox, .picture = &self->pictures[1]};
    scene_assign(&self->scene, &self->original);
    mailbox_answer(&self->mailbox, self->scene);
    const GuiSetup setup = {&self->mailbox,  self->scene,       &self->pictures[2],
                            options->folder, options->examples, options->has_file};
    const Status status = field_picture_set_grid(setup.picture, grid)
                              ? gui_open(&setup, &self->gui, report)
                              : report_out_of_memory(report);
    if (self->gui) {
        *viewer = self;
    } else {
        viewer_close(self);
    }
    return status;
}

void viewer_close(Viewer *viewer) {
    if (!viewer) {
        return;
    }
    gui_close(viewer->gui);
    simulation_free(viewer->next);
    volume_observer_clear(&viewer->observer.volume);
    live_analysis_free(&viewer->observer.analysis);
    live_results_free(&viewer->mailbox.live);
    scene_assign(&viewer->mailbox.proposed, NULL);
    scene_assign(&viewer->mailbox.running, NULL);
    scene_assign(&viewer->next_scene, NULL);
    scene_assign(&viewer->scene, NULL);
    for (size_t k = 0; k < COUNT_OF(viewer->pictures); k++) {
        field_picture_free(&viewer->pictures[k]);
    }
    free(viewer);
}

// Shows the report's errors or warnings in the window, and frees it.
static void post_report(Viewer *viewer, Report *report) {
    Notice notice;
    if (notice_of_report(&notice, report)) {
        mailbox_post_notice(&viewer->mailbox, &notice);
    }
    report_free(report);
}

static void post_change_of_grid(Viewer *viewer, const Simulation *before, const Simulation *after) {
    const bool spans_ranks = viewer->options.simulation.cluster.team != NULL;
    if (simulation_status(before).step > 0 &&
        (spans_ranks || !simulations_share_cells(before, after))) {
        Notice notice;
        notice_say(&notice, "%s, so the run starts again",
                   spans_ranks ? "The ranks cannot carry the waves over" : "The grid has changed");
        mailbox_post_notice(&viewer->mailbox, &notice);
    }
}

// Says how the edited scene's materials are refitted, unless they are as before.
static void post_refits(Viewer *viewer, const Simulation *before, const Simulation *after) {
    const Model *model = simulation_model(after);
    if (refits_hash(&simulation_model(before)->refits) == refits_hash(&model->refits)) {
        return;
    }
    Report notes = {0};
    refits_report(&model->refits, &notes);
    Notice notice;
    if (notice_of_messages(&notice, &notes, SEVERITY_NOTE)) {
        mailbox_post_notice(&viewer->mailbox, &notice);
    }
    report_free(&notes);
}

static bool gives_same_results(const Scenario *a, const Scenario *b) {
    return scenario_results_fingerprint(a) == scenario_results_fingerprint(b);
}

// A scene that cannot be built is refused, and the old one runs on. So it does after a change to
// comments or to [view] alone.
static void build_proposal(Viewer *viewer, const Simulation *running) {
    Scene *scene = viewer->next ? NULL : mailbox_take_proposal(&viewer->mailbox);
    if (!scene) {
        return;
    }
    if (viewer->refused) {
        mailbox_post_notice(&viewer->mailbox, &(Notice){.severity = SEVERITY_ERROR});
    }
    Report report = {0};
    Simulation *built = NULL;
    const bool is_edit = scene->document == viewer->scene->document;
    if (is_edit && gives_same_results(scene->scenario, viewer->scene->scenario)) {
        mailbox_answer(&viewer->mailbox, scene);
    } else if (simulation_create(scenario_or_silent(scene->scenario, &scene->silent),
                                 &viewer->options.simulation, &built, &report) == STATUS_OK) {
        if (is_edit) {
            post_change_of_grid(viewer, running, built);
        }
        post_refits(viewer, running, built);
        viewer->next = built;
        scene_assign(&viewer->next_scene, scene);
    } else {
        mailbox_answer(&viewer->mailbox, NULL);
    }
    viewer->refused = report.error_count > 0;
    post_report(viewer, &report);
    scene_assign(&scene, NULL);
}

static Status decide(Viewer *viewer, Simulation *simulation, const Controls *controls,
                     ViewerCommand *command, Report *report) {
    // The program may also restart its run unasked, once it has found its length.
    if (!viewer->observing ||
        simulation_status(simulation).step < viewer->observer.pace.batch_step) {
        observer_restart(&viewer->observer, simulation, false);
        viewer->observing = true;
    }
    *command = (ViewerCommand){VIEWER_ADVANCE, 0};
    TRY(observer_poll(&viewer->observer, simulation, viewer->scene, controls, &command->steps,
                      report));
    if (!controls->closed) {
        build_proposal(viewer, simulation);
    }
    if (controls->closed || viewer->next) {
        command->action = VIEWER_LEAVE;
    } else if (viewer->restarts != controls->restarts) {
        command->action = VIEWER_RESTART;
        viewer->restarts = controls->restarts;
        viewer->single_steps = controls->single_steps;
        viewer->observing = false;
    } else if (viewer->single_steps != controls->single_steps) {
        command->steps = 1;
        viewer->single_steps++;
    }
    return STATUS_OK;
}

Status viewer_show(Viewer *viewer, Simulation *simulation, ViewerCommand *command, Report *report) {
    const Controls controls = mailbox_controls(&viewer->mailbox);
    return decide(viewer, simulation, &controls, command, report);
}

// The waves go on in the edited scene, unless its cells differ or they have died away.
static Status switch_scene(Viewer *viewer, Simulation **simulation, Report *report) {
    const SimulationStatus old = simulation_status(*simulation);
    viewer->carried = viewer->next_scene->document == viewer->scene->document && !viewer->broken &&
                      old.step > 0 && old.stopped_by != STOP_DECAY &&
                      simulation_can_transfer_fields(*simulation, viewer->next);
    if (viewer->carried) {
        TRY(simulation_transfer_fields(*simulation, viewer->next, report));
    }
    simulation_free(*simulation);
    *simulation = viewer->next;
    viewer->next = NULL;
    viewer->saved = viewer->next_scene->scenario->source_count == 0;
    viewer->broken = false;
    scene_assign(&viewer->scene, viewer->next_scene);
    scene_assign(&viewer->next_scene, NULL);
    mailbox_answer(&viewer->mailbox, viewer->scene);
    const bool continuous = simulation_model(*simulation)->excitations.continuous;
    observer_restart(&viewer->observer, *simulation, viewer->carried && !continuous);
    return STATUS_OK;
}

// Results that began with the waves of another scene are written again, from the fresh start.
static Status restart(Viewer *viewer, Simulation *simulation, Report *report) {
    viewer->saved &= !viewer->carried;
    viewer->carried = viewer->broken = viewer->observing = false;
    return simulation_restart(simulation, report);
}

static void save_once(Viewer *viewer, Simulation *simulation) {
    if (!viewer->saved && !viewer->broken) {
        Report report = {0};
        viewer->options.save_edited(viewer->options.context, viewer->scene->scenario, simulation,
                                    &report);
        Notice notice;
        notice_say(&notice, "Results of the edited scene are in %s/edited/",
                   viewer->options.folder);
        if (report.error_count == 0) {
            notice_print(&notice);
        }
        if (notice_of_report(&notice, &report)) {
            notice_print(&notice);
        }
        mailbox_post_notice(&viewer->mailbox, &notice);
        report_free(&report);
    }
    viewer->saved = true;
}

// Fields that blow up end only this scene: an edit can mend it.
static void advance(Viewer *viewer, Simulation *simulation, int64_t steps) {
    Report report = {0};
    if (steps > 0 && !viewer->broken) {
        viewer->broken = simulation_advance(simulation, steps, &report) != STATUS_OK;
    }
    post_report(viewer, &report);
}

// The results of a pulse whose scene was edited on its way hold for neither scene, so it restarts.
static Status conclude(Viewer *viewer, Simulation *simulation, Report *report) {
    if (viewer->carried && !simulation_model(simulation)->excitations.continuous) {
        return restart(viewer, simulation, report);
    }
    save_once(viewer, simulation);
    return STATUS_OK;
}

Status viewer_continue(Viewer *viewer, Simulation **simulation, Report *report) {
    viewer->saved = true;
    for (;;) {
        Controls controls = mailbox_controls(&viewer->mailbox);
        if (controls.closed || viewer->options.interrupted(viewer->options.context)) {
            break;
        }
        controls.paused |= viewer->broken || viewer->scene->scenario->source_count == 0;
        ViewerCommand command;
        TRY(decide(viewer, *simulation, &controls, &command, report));
        if (command.action == VIEWER_RESTART) {
            TRY(restart(viewer, *simulation, report));
            continue;
        }
        // Before the next scene takes over too, or the waves would freeze during a drag.
        advance(viewer, *simulation, command.steps);
        if (viewer->next) {
            TRY(switch_scene(viewer, simulation, report));
        } else if (!controls.dragging &&
                   simulation_status(*simulation).stopped_by != STOP_NOT_YET) {
            TRY(conclude(viewer, *simulation, report));
        }
    }
    simulation_interrupt(*simulation);
    save_once(viewer, *simulation);
    return STATUS_OK;
}
