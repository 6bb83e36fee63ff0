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

void editor_open(Editor *editor, Mailbox *mailbox, Scene *scene) {
    *editor = (Editor){.mailbox = mailbox, .original = scene->scenario};
    scene_assign(&editor->scene, scene);
    scene_assign(&editor->on_disk, scene);
    file_watch_start(&editor->watch, scene->scenario);
}

void editor_close(Editor *editor) {
    while (editor->history_count > 0) {
        scene_assign(&editor->history[--editor->history_count], NULL);
    }
    scene_assign(&editor->scene, NULL);
    scene_assign(&editor->on_disk, NULL);
}

void editor_remember(Editor *editor) {
    if (editor->history_count == UNDO_DEPTH) {
        scene_assign(&editor->history[0], NULL);
        for (size_t k = 1; k < UNDO_DEPTH; k++) {
            editor->history[k - 1] = editor->history[k];
        }
        editor->history[--editor->history_count] = NULL;
    }
    scene_assign(&editor->history[editor->history_count++], editor->scene);
}

// An edit that was refused left the same scene behind, and is passed over.
bool editor_undo(Editor *editor) {
    bool undone = false;
    while (editor->history_count > 0 && !undone) {
        Scene **last = &editor->history[--editor->history_count];
        undone = *last != editor->scene;
        if (undone) {
            propose(editor, *last);
        }
        scene_assign(last, NULL);
    }
    return undone;
}

// The scenario's text with its own overrides and `changes` written in. A change may be NULL, where
// memory ran out.
static Status rewrite(const Scenario *scenario, char *const *changes, size_t count, char **text,
                      Report *report) {
    LIST(const char *) all = {0};
    bool listed = true;
    for (size_t k = 0; k < scenario->override_count && listed; k++) {
        listed = LIST_PUSH(&all, scenario->overrides[k]);
    }
    for (size_t k = 0; k < count && listed; k++) {
        listed = changes[k] && LIST_PUSH(&all, changes[k]);
    }
    const Status status = listed ? scenario_rewrite(scenario->path, scenario->text,
                                                    (Overrides){all.items, all.count}, text, report)
                                 : report_out_of_memory(report);
    LIST_FREE(&all);
    return status;
}

static Status apply(Editor *editor, const Scenario *base, char *const *changes, size_t count,
                    Report *report) {
    char *text = NULL;
    TRY(rewrite(base, changes, count, &text, report));
    Scenario *scenario = NULL;
    const Status status = scenario_parse(base->path, text, (Overrides){0}, &scenario, report);
    free(text);
    TRY(status);
    Scene *scene = NULL;
    TRY(scene_adopt(scenario, &scene, report));
    propose(editor, scene);
    scene_assign(&scene, NULL);
    return STATUS_OK;
}

Status editor_move(Editor *editor, const Scene *base, const Handle *handle,
                   const double shift[AXES_3D], Report *report) {
    char *changes[MOST_HANDLE_KEYS] = {0};
    for (size_t k = 0; k < handle->key_count; k++) {
        changes[k] = handle_override(handle, base->scenario, k, shift);
    }
    const Status status = apply(editor, base->scenario, changes, handle->key_count, report);
    for (size_t k = 0; k < MOST_HANDLE_KEYS; k++) {
        free(changes[k]);
    }
    return status;
}

Status editor_set_parameter(Editor *editor, const Parameter *parameter, double value,
                            Report *report) {
    Path change =
        path_format("params.%s=%s", parameter->name, parameter_text(parameter, value).text);
    return apply(editor, editor->scene->scenario, (char *[]){change.text}, 1, report);
}

Status editor_reload(Editor *editor, Report *report) {
    const Scenario *original = editor->original;
    Scenario *scenario = NULL;
    TRY(scenario_load(original->path, (Overrides){original->overrides, original->override_count},
                      &scenario, report));
    Scene *scene = NULL;
    TRY(scene_adopt(scenario, &scene, report));
    scene_assign(&editor->on_disk, scene);
    file_watch_start(&editor->watch, scenario);
    editor_remember(editor);
    propose(editor, scene);
    scene_assign(&scene, NULL);
    return STATUS_OK;
}

static int write_text(FILE *stream, const void *text) {
    fputs(text, stream);
    return 0;
}

Status editor_save(const Editor *editor, const ProbePlaces *probes, const char *path,
                   Report *report) {
    const Axis axes = domain_axes(&editor->scene->scenario->domain);
    char lines[2 * MOST_PROBES][192], *changes[2 * MOST_PROBES];
    for (size_t k = 0; k < probes->count; k++) {
        const ProbePlace *probe = &probes->items[k];
        changes[2 * k] = lines[2 * k];
        changes[2 * k + 1] = lines[2 * k + 1];
        snprintf(lines[2 * k], sizeof lines[0], "monitor.P%d.type=probe", probe->number);
        snprintf(lines[2 * k + 1], sizeof lines[0], "monitor.P%d.position=%s", probe->number,
                 format_lengths(probe->position, axes, DIGITS).text);
    }
    char *text = NULL;
    TRY(rewrite(editor->scene->scenario, changes, 2 * probes->count, &text, report));
    const Status status = file_write(path, write_text, text, report);
    free(text);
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
