#include "export/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <zlib.h>

#include "export/checkpoint_v1.h"
#include "grid/mirror.h"
#include "scenario/fingerprint.h"
#include "scenario/fingerprint_v1.h"
#include "sim/record.h"

// It rises whenever something that is stored changes its name or its meaning. Each earlier version
// needs a migration and samples.
enum { FORMAT_VERSION = 2 };

static const char FILE_NAME[] = "checkpoint.h5", PREVIOUS_NAME[] = "checkpoint.previous.h5";

static void save_schedule(Hdf5File *file, const char *name, const Series *series) {
    hdf5_add_group(file, name);
    hdf5_set_integer(file, name, "count", series->count);
    hdf5_set_integer(file, name, "steps", series->steps);
    hdf5_set_integer(file, name, "taken", series->taken);
    hdf5_set_integer(file, name, "settings_hash", series->settings_hash);
}

// Of the start of the last frame that is a PNG file already. It is 0 if there should be none.
static int64_t last_png_checksum(const Checkpoint *checkpoint) {
    const RunState *run = checkpoint->run;
    if (!run->pngs || run->frames->taken == 0) {
        return 0;
    }
    FILE *file = fopen(folder_frame(run->pngs, run->frames->taken - 1).text, "rbe");
    if (!file) {
        return -1;
    }
    const size_t bytes = fread(checkpoint->buffer, 1, SLAB_BYTES, file);
    fclose(file);
    return (int64_t)adler32_z(1, checkpoint->buffer, bytes);
}

static int64_t refits_of(const RunState *run) {
    return (int64_t)refits_hash(&simulation_model(run->simulation)->refits);
}

static Status save(Checkpoint *to) {
    if (!to->buffer) {
        return report_out_of_memory(to->report);
    }
    const RunState *run = to->run;
    const bool finished = simulation_status(run->simulation).stopped_by != STOP_NOT_YET &&
                          !series_needs_length(run->frames) && !series_needs_length(run->snapshots);
    hdf5_set_integer(&to->file, "/", "scene", (int64_t)scenario_fingerprint(run->scenario));
    hdf5_set_integer(&to->file, "/", "release", run->scenario->run.release);
    if (refits_of(run) != 0) {
        hdf5_set_integer(&to->file, "/", "refits", refits_of(run));
    }
    hdf5_set_integer(&to->file, "/", "real_bytes", sizeof(Real));
    hdf5_set_integer(&to->file, "/", "finished", finished);
    save_schedule(&to->file, "frames", run->frames);
    save_schedule(&to->file, "snapshots", run->snapshots);
    hdf5_set_integer(&to->file, "frames", "last_png", last_png_checksum(to));
    TRY(checkpoint_save_lines(to));
    TRY(checkpoint_move_state(to));
    TRY(checkpoint_move_frames(to));
    return checkpoint_move_snapshots(to);
}

Status checkpoint_save(const Folder *folder, const RunState *run, Report *report) {
    TRY(folder_check_held(folder, report));
    const Path path = folder_file(folder, FILE_NAME);
    Checkpoint to = {hdf5_create(path.text, "fdtd checkpoint", FORMAT_VERSION, true), run,
                     .report = report, .buffer = malloc(SLAB_BYTES)};
    const Status status = hdf5_publish(&to.file, save(&to), report);
    free(to.buffer);
    return status;
}

static Status refuse(const Checkpoint *from, const char *cause, const char *remedy) {
    return report_error(from->report, (Origin){.file = from->file.path.text},
                        "%s; %s, or start again without --resume", cause, remedy);
}

// The items go on at the intervals at which they began, so a longer run has more of them.
static Status restore_schedule(Checkpoint *from, const char *name, const char *hash_name,
                               Series *series) {
    Hdf5File *file = &from->file;
    const Series stored = {.count = hdf5_integer(file, name, "count"),
                           .steps = hdf5_integer(file, name, "steps"),
                           .taken = hdf5_integer(file, name, "taken"),
                           .settings_hash = hdf5_integer(file, name, hash_name),
                           .scratch = series->scratch};
    TRY(checkpoint_check(from, stored.count >= 0 && stored.steps >= 0 && stored.taken >= 0));
    const bool none_due = series_next_step(series) > simulation_status(from->run->simulation).step;
    if (series->count == 0 || (stored.taken == 0 && none_due)) {
        return STATUS_OK;
    }
    if (stored.taken == 0 || stored.settings_hash != series->settings_hash) {
        return refuse(from, path_format("the checkpoint's run did not take these %s", name).text,
                      "resume with the [view], [output] and --frames that it had");
    }
    if (series->steps > 0 && (double)series->steps * (double)stored.count !=
                                 (double)stored.steps * (double)series->count) {
        report_note(from->report, "the %s go on at the intervals at which they began", name);
    }
    *series = stored;
    return STATUS_OK;
}

// Another run may have used the folder since.
static void check_pngs(Checkpoint *from) {
    const RunState *run = from->run;
    const int64_t stored = hdf5_integer(&from->file, "frames", "last_png");
    const int64_t found = last_png_checksum(from);
    if (stored != 0 && found != 0 && found != stored) {
        folder_remove_frames(run->pngs, 0);
        report_warning(from->report, (Origin){0},
                       "the run's first %" PRId64 " frames are no longer in its folder, so only "
                       "the later ones will be; for all of them, start again without --resume",
                       run->frames->taken);
    }
}

static Status check_header(Checkpoint *from, int64_t version) {
    if (version > FORMAT_VERSION) {
        const Path cause = path_format("the checkpoint has format version %" PRId64
                                       ", and this fdtd reads up to %d",
                                       version, FORMAT_VERSION);
        return refuse(from, cause.text, "use the fdtd that wrote it");
    }
    const uint64_t scene = (uint64_t)hdf5_integer(&from->file, "/", "scene");
    const int64_t real_bytes = hdf5_integer(&from->file, "/", "real_bytes");
    TRY(checkpoint_check(from, version > 0));
    if (real_bytes != sizeof(Real)) {
        return refuse(
            from, "this fdtd works in " PRECISION_NAME " precision, and the checkpoint does not",
            "use the fdtd that wrote it");
    }
    const bool is_folded = grid_mirror_copies(simulation_grid(from->run->simulation)) > 1;
    if ((version == 1 && is_folded) ||
        scene !=
            (version == 1 ? fingerprint_v1_of_fields : scenario_fingerprint)(from->run->scenario)) {
        return refuse(from, "the scene has changed since the checkpoint was written",
                      "give the same scenario and --set options");
    }
    const int64_t refits = refits_of(from->run);
    if (refits != 0 && refits != hdf5_integer(&from->file, "/", "refits")) {
        return refuse(from, "the checkpoint's materials were refitted with other poles",
                      "use the fdtd and the machine that wrote it");
    }
    return STATUS_OK;
}

// The scene does not fix them, since another release may grade its grid otherwise.
static Status check_lines(Checkpoint *from) {
    bool same = false;
    TRY(checkpoint_compare_lines(from, &same));
    return same ? STATUS_OK
                : refuse(from, "the checkpoint's grid has other lines than this run's",
                         "use the fdtd and the machine that wrote it");
}

static Status restore(Checkpoint *from) {
    if (!from->buffer) {
        return report_out_of_memory(from->report);
    }
    const int64_t version = hdf5_integer(&from->file, "/", "format_version");
    TRY(check_header(from, version));
    TRY(check_lines(from));
    TRY(version == 1 ? checkpoint_v1_restore_state(from) : checkpoint_move_state(from));
    const char *hash_name = version == 1 ? "recipe" : "settings_hash";
    TRY(restore_schedule(from, "frames", hash_name, from->run->frames));
    TRY(restore_schedule(from, "snapshots", hash_name, from->run->snapshots));
    if (version == 1) {
        return checkpoint_v1_restore_series(from);
    }
    TRY(checkpoint_move_frames(from));
    TRY(checkpoint_move_snapshots(from));
    check_pngs(from);
    return STATUS_OK;
}

Status checkpoint_restore(const Folder *folder, const RunState *run, Report *report) {
    Checkpoint from = {hdf5_open(folder_file(folder, FILE_NAME).text), run, .restores = true,
                       .report = report, .buffer = malloc(SLAB_BYTES)};
    const Status status = restore(&from);
    hdf5_close(&from.file);
    free(from.buffer);
    return status;
}

bool checkpoint_exists(const char *folder) {
    return file_exists(path_format("%s/%s", folder, FILE_NAME).text);
}

int64_t checkpoint_release(const char *folder) {
    Hdf5File file = hdf5_open(path_format("%s/%s", folder, FILE_NAME).text);
    const int64_t version = hdf5_integer(&file, "/", "format_version");
    const int64_t release = version == 1 ? 1 : hdf5_integer(&file, "/", "release");
    hdf5_close(&file);
    return release;
}

Status checkpoint_retire(const Folder *folder, Report *report) {
    const Path path = folder_file(folder, FILE_NAME), previous = folder_file(folder, PREVIOUS_NAME);
    if (checkpoint_exists(folder->path.text)) {
        Hdf5File file = hdf5_open(path.text);
        const bool finished = hdf5_integer(&file, "/", "finished") != 0;
        hdf5_close(&file);
        if (!finished && rename(path.text, previous.text) != 0) {
            return report_unwritable(report, previous.text, errno);
        }
        if (!finished) {
            report_note(report, "an unfinished run's checkpoint is kept as %s", previous.text);
        }
    }
    checkpoint_remove(folder);
    return STATUS_OK;
}

void checkpoint_remove(const Folder *folder) {
    const Path path = folder_file(folder, FILE_NAME);
    if (folder_is_held(folder)) {
        unlink(path.text);
        unlink(file_draft(path.text).text);
    }
}
