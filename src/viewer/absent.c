// Stands in for the window in the library, and in a build with SDL=0.
#include "viewer/sweep_window.h"
#include "viewer/viewer.h"

Status viewer_open(const ViewerOptions *options, const Grid *grid, Viewer **viewer,
                   Report *report) {
    (void)options, (void)grid;
    *viewer = NULL;
    report_note(report, "this fdtd was built with SDL=0, and cannot open a window");
    return STATUS_OK;
}

void viewer_close(Viewer *viewer) {
    (void)viewer;
}

SweepWindow *sweep_window_open(const Scenario *scenario) {
    (void)scenario;
    return NULL;
}

void sweep_window_close(SweepWindow *window, const JobHooks *hooks) {
    (void)window, (void)hooks;
}

// With no window to call them on, these only complete the link.

void sweep_window_show(SweepWindow *window, SweepProgress progress) {
    (void)window, (void)progress;
}

Status viewer_show(Viewer *viewer, Simulation *simulation, ViewerCommand *command, Report *report) {
    (void)viewer, (void)simulation, (void)command, (void)report;
    return STATUS_OK;
}

Status viewer_continue(Viewer *viewer, Simulation **simulation, Report *report) {
    (void)viewer, (void)simulation, (void)report;
    return STATUS_OK;
}
