// Edits the scene. Every edit is written into the scenario's text, which is then read again: so the
// text that is saved is exactly the scene that runs.
#pragma once

#include "core/format.h"
#include "export/file.h"
#include "viewer/file_watch.h"
#include "viewer/handle.h"
#include "viewer/mailbox.h"

enum { UNDO_DEPTH = 32 };

typedef struct {
    Mailbox *mailbox;
    const Scenario *original; // its overrides, from the command line, apply to every reload
    Scene *scene;             // as the user last asked for it; it may not be running yet
    Scene *on_disk;           // as the files last gave it
    Scene *history[UNDO_DEPTH];
    size_t history_count;
    FileWatch watch;
} Editor;

void editor_open(Editor *editor, Mailbox *mailbox, Scene *scene);
void editor_close(Editor *editor);

// Call it once before each edit, or each drag, that can be undone.
void editor_remember(Editor *editor);
// False if there is nothing to undo.
bool editor_undo(Editor *editor);

// Moves a handle of `base`, the scene in which a drag began.
Status editor_move(Editor *editor, const Scene *base, const Handle *handle,
                   const double shift[AXES_3D], Report *report);
Status editor_set_parameter(Editor *editor, const Parameter *parameter, double value,
                            Report *report);
// Reads the scenario's files again.
Status editor_reload(Editor *editor, Report *report);
// Writes the scene, with the dropped probes as monitors.
Status editor_save(const Editor *editor, const ProbePlaces *probes, const char *path,
                   Report *report);

// As it would be typed: "220 nm", "30 deg", "1.5".
ShortText parameter_text(const Parameter *parameter, double value);
// A round step of 1% to 10% of the value; 5° for an angle.
double parameter_step(const Parameter *parameter, const Grid *grid);
