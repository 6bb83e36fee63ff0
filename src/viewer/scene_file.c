// Opens, saves and closes the scene, and asks first where work would be lost.
#include "viewer/gui_state.h"

#include <stdio.h>
#include <strings.h>

// A sweep has a window of its own, so this one shows the value in [params].
static Status read_example(const Gui *gui, const BuiltInFile *example, Scene **scene,
                           Report *report) {
    static const char *const SINGLE_RUN[] = {"sweep.parameter=off"};
    const bool sweeps = text_has_section(example->bytes, (SectionName){SECTION_SWEEP, ""});
    Scenario *scenario = NULL;
    TRY(example_provide_files(gui->toolbar.examples, example, report));
    TRY(scenario_parse(example->name, example->bytes, (Overrides){SINGLE_RUN, sweeps}, &scenario,
                       report));
    if (sweeps) {
        report_note(report, "this example's sweep is switched off, and one of its runs is shown");
    }
    return scene_adopt(scenario, gui->editor.scene->document + 1, scene, report);
}

// The view and the probes must suit both scenes until the new one runs.
static void start_opening(Gui *gui, const BuiltInFile *example) {
    Toolbar *toolbar = &gui->toolbar;
    Report report = {0};
    gui->notice = (Notice){0};
    if (read_example(gui, example, &toolbar->opening, &report) == STATUS_OK) {
        toolbar->opening_epoch = gui->updates.picture->epoch;
        gui->controls.probes.count = gui->parameter = 0;
        gui->controls.view.projection = PROJECTION_SLICE;
        gui->controls.view.slice_normal = AXIS_Z;
        gui->controls.view.slice_position = 0;
        tools_choose(gui, TOOL_EXPLORE);
        mailbox_propose(gui->mailbox, toolbar->opening);
    }
    if (notice_of_messages(&gui->notice, &report, SEVERITY_NOTE)) {
        notice_print(&gui->notice);
    }
    gui_show_report(gui, &report);
}

void scene_file_follow(Gui *gui) {
    Toolbar *toolbar = &gui->toolbar;
    Scene *scene = toolbar->opening;
    const bool runs = gui->updates.running == scene;
    if (!scene || !gui->updates.settled ||
        (runs && gui->updates.picture->epoch == toolbar->opening_epoch)) {
        return;
    }
    if (runs) {
        editor_open(&gui->editor, scene, false);
        live_results_free(&gui->updates.live);
        gui->controls.view = scene->scenario->view;
        gui->controls.paused = gui->hide_plots = false;
        gui->navigator = (Navigator){0};
        gui->auto_range = (AutoRange){0};
        gui->images.plots_stale = true;
        toolbar->tools.material = (MaterialChoice){0};
        toolbar->has_drawn = toolbar->has_saved = false;
        tools_choose(gui, scene->scenario->source_count == 0 ? TOOL_WALL : TOOL_EXPLORE);
    }
    scene_assign(&toolbar->opening, NULL);
}

static void go_on(Gui *gui) {
    const Dialog *dialog = &gui->toolbar.dialog;
    dialog_show(gui, DIALOG_NONE);
    gui->controls.closed |= dialog->then_quit;
    if (dialog->then_open) {
        start_opening(gui, dialog->then_open);
    }
}

static void begin(Gui *gui, DialogKind question, bool then_quit, const BuiltInFile *then_open) {
    Dialog *dialog = &gui->toolbar.dialog;
    *dialog = (Dialog){.then_quit = then_quit, .then_open = then_open};
    snprintf(dialog->name, sizeof dialog->name, "%s", gui->editor.on_disk->scenario->path);
    if (question) {
        dialog_show(gui, question);
    } else {
        go_on(gui);
    }
}

void scene_file_save(Gui *gui) {
    begin(gui, DIALOG_NAME, false, NULL);
}

void scene_file_open(Gui *gui, const BuiltInFile *example) {
    begin(gui, editor_has_unsaved_edits(&gui->editor) ? DIALOG_UNSAVED : DIALOG_NONE, false,
          example);
}

// Mere drags and nudges are not asked about: capture_unsaved_scene keeps them.
void scene_file_close(Gui *gui) {
    const bool asks = gui->toolbar.has_drawn && editor_has_unsaved_edits(&gui->editor);
    begin(gui, asks ? DIALOG_UNSAVED : DIALOG_NONE, true, NULL);
}

void scene_file_discard(Gui *gui) {
    gui->toolbar.discarded = gui->toolbar.dialog.then_quit;
    go_on(gui);
}

void scene_file_accept_name(Gui *gui) {
    Dialog *dialog = &gui->toolbar.dialog;
    const size_t length = strlen(dialog->name);
    if (length == 0 || dialog->name[length - 1] == '/') {
        notice_say(&gui->notice, "Type a name for the file");
        return;
    }
    if (length < 4 || strcasecmp(dialog->name + length - 4, ".ini") != 0) {
        snprintf(dialog->name + length, sizeof dialog->name - length, ".ini");
    }
    const bool is_own =
        gui->toolbar.has_saved && file_is_same(dialog->name, gui->editor.on_disk->scenario->path);
    if (file_exists(dialog->name) && !is_own) {
        dialog_show(gui, DIALOG_REPLACE);
    } else {
        scene_file_write(gui);
    }
}

void scene_file_write(Gui *gui) {
    const char *path = gui->toolbar.dialog.name;
    Report report = {0};
    const Status status = editor_save_as(&gui->editor, &gui->controls.probes, path, &report);
    notice_say(&gui->notice, "Saved %s", path);
    if (status != STATUS_OK) {
        gui_show_report(gui, &report);
    }
    report_free(&report);
    notice_print(&gui->notice);
    if (status == STATUS_OK) {
        gui->controls.probes.count = 0; // they are monitors now
        gui->toolbar.has_saved = true;
        go_on(gui);
    } else {
        dialog_show(gui, DIALOG_NAME);
    }
}
