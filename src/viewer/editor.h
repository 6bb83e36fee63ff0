// Edits the scene. Every edit is written into the scenario's text, which is then read again: so the
// text that is saved is exactly the scene that runs.
#pragma once

#include "core/format.h"
#include "export/file.h"
#include "viewer/edit.h"
#include "viewer/file_watch.h"
#include "viewer/handle.h"
#include "viewer/mailbox.h"

enum { UNDO_DEPTH = 100 };

typedef struct {
    Scene *items[UNDO_DEPTH];
    size_t count;
} History;

typedef struct {
    Mailbox *mailbox;
    Scene *scene; // as the user last asked for it; it may not be running yet
    // As it was last opened, reloaded or saved. Its overrides apply to every reload.
    Scene *on_disk;
    Scene *copied; // the last that was written to another file, or NULL
    bool has_file; // an empty scene or an example has none until it is saved
    History undone, done;
    FileWatch watch;
} Editor;

// Forgets all that the editor held before, and takes a scene that is running.
void editor_open(Editor *editor, Scene *scene, bool has_file);
void editor_close(Editor *editor);
bool editor_has_unsaved_edits(const Editor *editor);

// Call it once before each edit, or each drag, that can be undone.
void editor_remember(Editor *editor);
// False if there is nothing to undo, or to redo.
bool editor_undo(Editor *editor);
bool editor_redo(Editor *editor);

// Applies an edit to `base`, the scene in which a gesture began, and frees it.
Status editor_apply(Editor *editor, const Scene *base, Edit *edit, Report *report);
Status editor_move(Editor *editor, const Scene *base, const Handle *handle,
                   const double shift[AXES_3D], Report *report);
Status editor_set_parameter(Editor *editor, const Parameter *parameter, double value,
                            Report *report);
// Reads the scenario's files again.
Status editor_reload(Editor *editor, Report *report);

// Both write the scene, with the dropped probes as monitors. The second makes it the scene's file.
Status editor_save_copy(Editor *editor, const ProbePlaces *probes, const char *path,
                        Report *report);
Status editor_save_as(Editor *editor, const ProbePlaces *probes, const char *path, Report *report);

// As it would be typed: "220 nm", "30 deg", "1.5".
ShortText parameter_text(const Parameter *parameter, double value);
// A round step of 1% to 10% of the value; 5° for an angle.
double parameter_step(const Parameter *parameter, const Grid *grid);
