#include "viewer/editor.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/constants.h"

enum { DIGITS = 10 };

static void propose(Editor *editor, Scene *scene) {
    scene_assign(&editor->scene, scene);
    mailbox_propose(editor->mailbox, scene);
}

static void history_push(History *history, Scene *scene) {
    if (history->count == UNDO_DEPTH) {
        scene_assign(&history->items[0], NULL);
        for (size_t k = 1; k < UNDO_DEPTH; k++) {
            history->items[k - 1] = history->items[k];
        }
        history->items[--history->count] = NULL;
    }
    scene_assign(&history->items[history->count++], scene);
}

static void history_clear(History *history) {
    while (history->count > 0) {
        scene_assign(&history->items[--history->count], NULL);
    }
}

static void set_on_disk(Editor *editor, Scene *scene, bool has_file) {
    scene_assign(&editor->on_disk, scene);
    editor->has_file = has_file;
    file_watch_start(&editor->watch, scene->scenario);
}

void editor_open(Editor *editor, Scene *scene, bool has_file) {
    editor_close(editor);
    scene_assign(&editor->scene, scene);
    set_on_disk(editor, scene, has_file);
}

void editor_close(Editor *editor) {
    history_clear(&editor->done);
    history_clear(&editor->undone);
    scene_assign(&editor->scene, NULL);
    scene_assign(&editor->on_disk, NULL);
    scene_assign(&editor->copied, NULL);
}

bool editor_has_unsaved_edits(const Editor *editor) {
    return editor->scene != editor->copied &&
           strcmp(editor->scene->scenario->text, editor->on_disk->scenario->text) != 0;
}

void editor_remember(Editor *editor) {
    history_push(&editor->done, editor->scene);
    history_clear(&editor->undone);
}

// An edit that was refused left the same scene behind, and is passed over.
static bool step_through(Editor *editor, History *from, History *to) {
    bool changed = false;
    while (from->count > 0 && !changed) {
        Scene **last = &from->items[--from->count];
        changed = *last != editor->scene;
        if (changed) {
            history_push(to, editor->scene);
            propose(editor, *last);
        }
        scene_assign(last, NULL);
    }
    return changed;
}

bool editor_undo(Editor *editor) {
    return step_through(editor, &editor->done, &editor->undone);
}

bool editor_redo(Editor *editor) {
    return step_through(editor, &editor->undone, &editor->done);
}

// The scene that a file at `path` would hold after the edit, which is freed.
static Status edited(const Scene *base, Edit *edit, const char *path, Scene **scene,
                     Report *report) {
    char *text = NULL;
    TRY(edit_finish(edit, base->scenario, &text, report));
    Scenario *scenario = NULL;
    const Status status = scenario_parse(path, text, (Overrides){0}, &scenario, report);
    free(text);
    TRY(status);
    return scene_adopt(scenario, base->document, scene, report);
}

Status editor_apply(Editor *editor, const Scene *base, Edit *edit, Report *report) {
    Scene *scene = NULL;
    TRY(edited(base, edit, base->scenario->path, &scene, report));
    const Scenario *current = editor->scene->scenario;
    if (current->override_count > 0 || strcmp(scene->scenario->text, current->text) != 0) {
        propose(editor, scene);
    }
    scene_assign(&scene, NULL);
    return STATUS_OK;
}

Status editor_move(Editor *editor, const Scene *base, const Handle *handle,
                   const double shift[AXES_3D], Report *report) {
    Edit edit = {0};
    for (size_t k = 0; k < handle->key_count; k++) {
        edit_take_override(&edit, handle_override(handle, base->scenario, k, shift));
    }
    return editor_apply(editor, base, &edit, report);
}

Status editor_set_parameter(Editor *editor, const Parameter *parameter, double value,
                            Report *report) {
    Edit edit = {0};
    edit_set(&edit, (SectionName){SECTION_PARAMS, ""}, parameter->name, "%s",
             parameter_text(parameter, value).text);
    return editor_apply(editor, editor->scene, &edit, report);
}

Status editor_reload(Editor *editor, Report *report) {
    const Scenario *old = editor->on_disk->scenario;
    Scenario *scenario = NULL;
    TRY(scenario_load(old->path, (Overrides){old->overrides, old->override_count}, &scenario,
                      report));
    Scene *scene = NULL;
    TRY(scene_adopt(scenario, editor->on_disk->document, &scene, report));
    set_on_disk(editor, scene, true);
    editor_remember(editor);
    propose(editor, scene);
    scene_assign(&scene, NULL);
    return STATUS_OK;
}

static int write_text(FILE *stream, const void *text) {
    fputs(text, stream);
    return 0;
}

static Edit probes_as_monitors(const Editor *editor, const ProbePlaces *probes) {
    const Axis axes = domain_axes(&editor->scene->scenario->domain);
    Edit edit = {0};
    for (size_t k = 0; k < probes->count; k++) {
        char name[16];
        snprintf(name, sizeof name, "P%d", probes->items[k].number);
        const SectionName monitor = {SECTION_MONITOR, name};
        edit_set(&edit, monitor, "type", "probe");
        edit_set(&edit, monitor, "position", "%s",
                 format_lengths(probes->items[k].position, axes, DIGITS).text);
    }
    return edit;
}

Status editor_save_copy(Editor *editor, const ProbePlaces *probes, const char *path,
                        Report *report) {
    Edit edit = probes_as_monitors(editor, probes);
    char *text = NULL;
    TRY(edit_finish(&edit, editor->scene->scenario, &text, report));
    const Status status = file_write(path, write_text, text, report);
    free(text);
    TRY(status);
    scene_assign(&editor->copied, editor->scene);
    return STATUS_OK;
}

// The scene is read as from its new place first, where the files that it names may be missing.
Status editor_save_as(Editor *editor, const ProbePlaces *probes, const char *path, Report *report) {
    Edit edit = probes_as_monitors(editor, probes);
    Scene *scene = NULL;
    TRY(edited(editor->scene, &edit, path, &scene, report));
    const Status status = file_write(path, write_text, scene->scenario->text, report);
    if (status == STATUS_OK) {
        set_on_disk(editor, scene, true);
        propose(editor, scene);
    }
    scene_assign(&scene, NULL);
    return status;
}

static bool has_unit(const Parameter *parameter, const char *unit) {
    return strcmp(parameter->unit, unit) == 0;
}

ShortText parameter_text(const Parameter *parameter, double value) {
    if (has_unit(parameter, "m") || has_unit(parameter, "Hz") || has_unit(parameter, "s")) {
        return format_quantity(value, parameter->unit, DIGITS);
    }
    const bool angle = has_unit(parameter, "rad");
    ShortText result;
    snprintf(result.text, sizeof result.text, "%.*g%s%s", DIGITS, angle ? value * 180 / PI : value,
             has_unit(parameter, "") ? "" : " ", angle ? "deg" : parameter->unit);
    return result;
}

double parameter_step(const Parameter *parameter, const Grid *grid) {
    if (has_unit(parameter, "rad")) {
        return 5 * PI / 180;
    }
    const double for_zero = has_unit(parameter, "m") ? 10 * grid_largest_cell(grid) : 10;
    const double size = parameter->value != 0 ? fabs(parameter->value) : for_zero;
    return pow(10, floor(log10(size) + 1e-9) - 1);
}
