// The window of a sweep, in which its figures fill in. It has a thread of its own.
#pragma once

#include "sweep/setup.h"

typedef struct SweepWindow SweepWindow;

// NULL without a display. The scenario must outlive it. If the user closes it before the runs are
// over, it raises SIGTERM.
SweepWindow *sweep_window_open(const Scenario *scenario);
// Waits for no drawing. The journal must stay open until sweep_window_close.
void sweep_window_show(SweepWindow *window, SweepProgress progress);
// If the user has asked the window to stay, it first waits for them or for an interrupt. Accepts
// NULL.
void sweep_window_close(SweepWindow *window, const JobHooks *hooks);
