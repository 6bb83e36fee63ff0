// The window's own thread, which takes the user's input and draws.
#pragma once

#include "viewer/exchange.h"

typedef struct Lab Lab;

typedef struct {
    Exchange *exchange;
    Scene *scene;
    const Grid *grid;
    Shot *shot; // an empty one, to swap for the first
    const char *folder;
} LabSetup;

// Returns once the window is up and has posted its wishes. Without a display it gives NULL.
Status lab_open(const LabSetup *setup, Lab **lab, Report *report);
// Accepts NULL.
void lab_close(Lab *lab);
