// The files that keys write. Each takes a name that is still free.
#include "viewer/gui_state.h"

#include <string.h>
#include <sys/stat.h>

#include "export/png.h"

static Path free_path(const char *stem, const char *extension) {
    struct stat existing;
    for (int number = 1;; number++) {
        const Path path = path_format("%s-%d.%s", stem, number, extension);
        if (lstat(path.text, &existing) != 0) {
            return path;
        }
    }
}

static Path free_output_path(const Gui *gui, const char *name, const char *extension) {
    return free_path(path_format("%s/%s", gui->folder, name).text, extension);
}

static void tell_outcome(Gui *gui, const Path *path, Report *report) {
    notice_say(&gui->notice, "Saved %s", path->text);
    gui_show_report(gui, report);
    notice_print(&gui->notice);
}

// Beside the scenario, so that the paths in it still hold.
void capture_save_scene(Gui *gui) {
    const Scenario *original = gui->editor.on_disk->scenario;
    const char *slash = strrchr(original->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - original->path) : 0;
    const Path stem = path_format("%.*s%s-edited", folder_length, original->path, original->name);
    const Path path = free_path(stem.text, "ini");
    Report report = {0};
    editor_save_copy(&gui->editor, &gui->controls.probes, path.text, &report);
    tell_outcome(gui, &path, &report);
}

void capture_unsaved_scene(Gui *gui) {
    if (editor_has_unsaved_edits(&gui->editor) && !gui->toolbar.discarded) {
        const Path path = free_output_path(gui, "unsaved", "ini");
        Report report = {0};
        editor_save_copy(&gui->editor, &gui->controls.probes, path.text, &report);
        notice_say(&gui->notice, "The edits were not saved; a copy is in %s", path.text);
        gui_show_report(gui, &report);
        notice_print(&gui->notice);
    }
}

static void save_screenshot(Gui *gui, const Image *image) {
    const Path path = free_output_path(gui, "screenshot", "png");
    Report report = {0};
    png_save(path.text, image, &report);
    tell_outcome(gui, &path, &report);
}

static void start_recording(Gui *gui, const Image *image) {
    Report report = {0};
    gui->recording_path = free_output_path(gui, "recording", "mp4");
    gui->wants_recording = recorder_start(gui->recording_path.text, image->width, image->height,
                                          &gui->recorder, &report) == STATUS_OK;
    gui_show_report(gui, &report);
}

void capture_finish(Gui *gui) {
    if (gui->recorder) {
        Report report = {0};
        recorder_finish(gui->recorder, &report);
        gui->recorder = NULL;
        gui->wants_recording = false;
        tell_outcome(gui, &gui->recording_path, &report);
    }
}

void capture_serve(Gui *gui, const Image *image) {
    if (gui->wants_screenshot) {
        gui->wants_screenshot = false;
        save_screenshot(gui, image);
    }
    if (gui->wants_recording && !gui->recorder) {
        start_recording(gui, image);
    }
    if (gui->recorder) {
        recorder_offer(gui->recorder, image);
        if (!gui->wants_recording) {
            recorder_stop(gui->recorder);
        }
        if (recorder_is_done(gui->recorder)) {
            capture_finish(gui);
        }
    }
}
