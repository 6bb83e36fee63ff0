// The files that keys write. Each takes a name that is still free.
#include "viewer/lab_state.h"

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

static Path free_output_path(const Lab *lab, const char *name, const char *extension) {
    return free_path(path_format("%s/%s", lab->folder, name).text, extension);
}

static void tell_outcome(Lab *lab, const Path *path, Report *report) {
    notice_say(&lab->notice, "Saved %s", path->text);
    lab_tell(lab, report);
    notice_print(&lab->notice);
}

// Beside the scenario, so that the paths in it still hold.
void capture_save_scene(Lab *lab) {
    const Scenario *original = lab->editor.original;
    const char *slash = strrchr(original->path, '/');
    const int folder_length = slash ? (int)(slash + 1 - original->path) : 0;
    const Path stem = path_format("%.*s%s-edited", folder_length, original->path, original->name);
    const Path path = free_path(stem.text, "ini");
    Report report = {0};
    editor_save(&lab->editor, &lab->wishes.probes, path.text, &report);
    tell_outcome(lab, &path, &report);
}

static void save_screenshot(Lab *lab, const Image *image) {
    const Path path = free_output_path(lab, "screenshot", "png");
    Report report = {0};
    png_save(path.text, image, &report);
    tell_outcome(lab, &path, &report);
}

static void start_recording(Lab *lab, const Image *image) {
    Report report = {0};
    lab->recording_path = free_output_path(lab, "recording", "mp4");
    lab->wants_recording = recorder_start(lab->recording_path.text, image->width, image->height,
                                          &lab->recorder, &report) == STATUS_OK;
    lab_tell(lab, &report);
}

void capture_finish(Lab *lab) {
    if (lab->recorder) {
        Report report = {0};
        recorder_finish(lab->recorder, &report);
        lab->recorder = NULL;
        lab->wants_recording = false;
        tell_outcome(lab, &lab->recording_path, &report);
    }
}

void capture_serve(Lab *lab, const Image *image) {
    if (lab->wants_screenshot) {
        lab->wants_screenshot = false;
        save_screenshot(lab, image);
    }
    if (lab->wants_recording && !lab->recorder) {
        start_recording(lab, image);
    }
    if (lab->recorder) {
        recorder_offer(lab->recorder, image);
        if (!lab->wants_recording) {
            recorder_stop(lab->recorder);
        }
        if (recorder_is_done(lab->recorder)) {
            capture_finish(lab);
        }
    }
}
