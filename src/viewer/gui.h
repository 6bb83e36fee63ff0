// The window's own thread, which takes the user's input and draws.
#pragma once

#include "export/examples.h"
#include "viewer/mailbox.h"

typedef struct Gui Gui;

typedef struct {
    Mailbox *mailbox;
    Scene *scene;
    FieldPicture *picture; // one with only a grid, which is swapped for the first that arrives
    const char *folder;
    const Examples *examples;
    bool has_file;
} GuiSetup;

// Returns once the window is up and has posted its controls. Without a display it gives NULL.
Status gui_open(const GuiSetup *setup, Gui **gui, Report *report);
// Accepts NULL.
void gui_close(Gui *gui);
