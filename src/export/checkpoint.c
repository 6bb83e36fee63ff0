#include "export/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <zlib.h>

#include "export/hdf5_file.h"
#include "scenario/fingerprint_v1.h"
#include "sim/state.h"

// Rises whenever a block of the state, a frame or a snapshot changes its layout or meaning.
enum { FORMAT_VERSION = 1 };
enum { PIECE_BYTES = 8 << 20 };

static const char FILE_NAME[] = "checkpoint.h5", PREVIOUS_NAME[] = "checkpoint.previous.h5";

// A checkpoint on its way to or from the disk, one piece at a time.
typedef struct {
    Hdf5File file;
    Simulation *simulation;
    uint8_t *piece;
    Report *report;
} Transfer;

// An array of the file, with a CRC-32 beside it. It holds a spool, or else a block of the state.
typedef struct {
    Path name;
    size_t bytes;
    ScratchFile *scratch;
    size_t block;
} Part;

static Part state_part(const Simulation *simulation, size_t block) {
    const StateBlock state = simulation_block(simulation, block);
    return (Part){
        .name = path_format("/state/%s", state.name), .bytes = state.bytes, .block = block};
}

static Hdf5Rows piece_at(const Part *part, size_t offset) {
    return (Hdf5Rows){offset,
                      part->bytes - offset < PIECE_BYTES ? part->bytes - offset : PIECE_BYTES};
}

static Status save_part(Transfer *to, Part part) {
    hdf5_add_array(&to->file, part.name.text, (Hdf5Layout){ELEMENT_BYTE, 1, {part.bytes}}, NULL);
    uLong checksum = 0;
    for (size_t offset = 0; offset < part.bytes && !to->file.error; offset += PIECE_BYTES) {
        const Hdf5Rows piece = piece_at(&part, offset);
        const StateSpan span = {part.block, offset, piece.count};
        TRY(part.scratch ? scratch_read(part.scratch, offset, to->piece, piece.count, to->report)
                         : simulation_save(to->simulation, span, to->piece, to->report));
        checksum = crc32_z(checksum, to->piece, piece.count);
        hdf5_write_rows(&to->file, part.name.text, piece, to->piece);
    }
    hdf5_set_integer(&to->file, part.name.text, "crc32", (int64_t)checksum);
    return STATUS_OK;
}

static Status save_series(Transfer *to, const char *name, Series *series) {
    TRY(save_part(to, (Part){.name = path_format("%s", name),
                             .bytes = series->scratch.bytes,
                             .scratch = &series->scratch}));
    hdf5_set_integer(&to->file, name, "count", series->count);
    hdf5_set_integer(&to->file, name, "steps", series->steps);
    hdf5_set_integer(&to->file, name, "taken", series->taken);
    hdf5_set_integer(&to->file, name, "recipe", series->settings_hash);
    return STATUS_OK;
}

// Of the last frame that is a PNG file already. It is 0 if there should be none.
static int64_t last_png_checksum(const RunState *run, uint8_t *piece) {
    if (!run->pngs || run->frames->taken == 0) {
        return 0;
    }
    FILE *file = fopen(folder_frame(run->pngs, run->frames->taken - 1).text, "rbe");
    if (!file) {
        return -1;
    }
    const size_t bytes = fread(piece, 1, PIECE_BYTES, file);
    fclose(file);
    return (int64_t)adler32_z(1, piece, bytes);
}

static Status save(Transfer *to, const RunState *run) {
    if (!to->piece) {
        return report_out_of_memory(to->report);
    }
    const SimulationStatus status = simulation_status(run->simulation);
    const bool finished = status.stopped_by != STOP_NOT_YET && !series_needs_length(run->frames) &&
                          !series_needs_length(run->snapshots);
    hdf5_set_integer(&to->file, "/", "scene", (int64_t)fingerprint_v1_of_fields(run->scenario));
    hdf5_set_integer(&to->file, "/", "release", run->scenario->run.release);
    hdf5_set_integer(&to->file, "/", "real_bytes", sizeof(Real));
    hdf5_set_integer(&to->file, "/", "step", status.step);
    hdf5_set_integer(&to->file, "/", "finished", finished);
    hdf5_add_group(&to->file, "/state");
    for (size_t block = 0; block < simulation_block_count(); block++) {
        TRY(save_part(to, state_part(run->simulation, block)));
    }
    TRY(save_series(to, "frames", run->frames));
    hdf5_set_integer(&to->file, "frames", "last_png", last_png_checksum(run, to->piece));
    return save_series(to, "snapshots", run->snapshots);
}

Status checkpoint_save(const Folder *folder, const RunState *run, Report *report) {
    TRY(folder_check_held(folder, report));
    Transfer to = {
        hdf5_create(folder_file(folder, FILE_NAME).text, "fdtd checkpoint", FORMAT_VERSION),
        run->simulation, malloc(PIECE_BYTES), report};
    const Status status = hdf5_publish(&to.file, save(&to, run), report);
    free(to.piece);
    return status;
}

static Status refuse(const Transfer *from, const char *cause, const char *remedy) {
    return report_error(from->report, (Origin){.file = from->file.path.text},
                        "%s; %s, or start again without --resume", cause, remedy);
}

static Status check_sound(const Transfer *from, bool sound) {
    return sound && !from->file.error
               ? STATUS_OK
               : refuse(from, "the checkpoint is damaged", "put a good copy in its place");
}

// A part's last piece is used only once the checksum is right, so the first block, which sets the
// sizes of the others, is never used if it is damaged.
static Status restore_part(Transfer *from, Part part) {
    TRY(check_sound(from, hdf5_byte_count(&from->file, part.name.text) == part.bytes));
    const uLong stored = (uLong)hdf5_integer(&from->file, part.name.text, "crc32");
    uLong checksum = 0;
    for (size_t offset = 0; offset < part.bytes; offset += PIECE_BYTES) {
        const Hdf5Rows piece = piece_at(&part, offset);
        const StateSpan span = {part.block, offset, piece.count};
        hdf5_read_bytes(&from->file, part.name.text, piece, from->piece);
        checksum = crc32_z(checksum, from->piece, piece.count);
        TRY(check_sound(from, offset + piece.count < part.bytes || checksum == stored));
        TRY(part.scratch ? scratch_append(part.scratch, from->piece, piece.count, from->report)
                         : simulation_restore(from->simulation, span, from->piece, from->report));
    }
    return STATUS_OK;
}

// The items go on at the intervals at which they began, so a longer run has more of them.
static Status restore_series(Transfer *from, const char *name, Series *series) {
    Hdf5File *file = &from->file;
    const Series stored = {.count = hdf5_integer(file, name, "count"),
                           .steps = hdf5_integer(file, name, "steps"),
                           .taken = hdf5_integer(file, name, "taken"),
                           .settings_hash = hdf5_integer(file, name, "recipe"),
                           .scratch = series->scratch};
    TRY(check_sound(from, stored.count >= 0 && stored.steps >= 0 && stored.taken >= 0));
    const bool none_due = series_next_step(series) > simulation_status(from->simulation).step;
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
    return restore_part(from, (Part){.name = path_format("%s", name),
                                     .bytes = hdf5_byte_count(file, name),
                                     .scratch = &series->scratch});
}

// Another run may have used the folder since. A checkpoint need not have the attribute.
static void check_pngs(const Transfer *from, const RunState *run) {
    Hdf5File file = from->file;
    const int64_t stored = hdf5_integer(&file, "frames", "last_png");
    const int64_t found = last_png_checksum(run, from->piece);
    if (stored != 0 && found != 0 && found != stored) {
        folder_remove_frames(run->pngs, 0);
        report_warning(from->report, (Origin){0},
                       "the run's first %" PRId64 " frames are no longer in its folder, so only "
                       "the later ones will be; for all of them, start again without --resume",
                       run->frames->taken);
    }
}

static Status restore(Transfer *from, const RunState *run) {
    if (!from->piece) {
        return report_out_of_memory(from->report);
    }
    const int64_t version = hdf5_integer(&from->file, "/", "format_version");
    if (!from->file.error && version != FORMAT_VERSION) {
        return refuse(from,
                      path_format("the checkpoint has format version %" PRId64
                                  ", and this fdtd reads %d",
                                  version, FORMAT_VERSION)
                          .text,
                      "use the fdtd that wrote it");
    }
    const uint64_t scene = (uint64_t)hdf5_integer(&from->file, "/", "scene");
    const int64_t real_bytes = hdf5_integer(&from->file, "/", "real_bytes");
    TRY(check_sound(from, true));
    if (real_bytes != sizeof(Real)) {
        return refuse(
            from, "this fdtd works in " PRECISION_NAME " precision, and the checkpoint does not",
            "use the fdtd that wrote it");
    }
    if (scene != fingerprint_v1_of_fields(run->scenario)) {
        return refuse(from, "the scene has changed since the checkpoint was written",
                      "give the same scenario and --set options");
    }
    for (size_t block = 0; block < simulation_block_count(); block++) {
        const Part part = state_part(run->simulation, block);
        const bool fits = hdf5_has(&from->file, part.name.text) &&
                          hdf5_byte_count(&from->file, part.name.text) == part.bytes;
        if (fits || !simulation_block(run->simulation, block).optional) {
            TRY(restore_part(from, part));
        }
    }
    TRY(restore_series(from, "frames", run->frames));
    TRY(restore_series(from, "snapshots", run->snapshots));
    check_pngs(from, run);
    return STATUS_OK;
}

Status checkpoint_restore(const Folder *folder, const RunState *run, Report *report) {
    Transfer from = {hdf5_open(folder_file(folder, FILE_NAME).text), run->simulation,
                     malloc(PIECE_BYTES), report};
    const Status status = restore(&from, run);
    hdf5_close(&from.file);
    free(from.piece);
    return status;
}

bool checkpoint_exists(const char *folder) {
    return file_exists(path_format("%s/%s", folder, FILE_NAME).text);
}

int64_t checkpoint_release(const char *folder) {
    Hdf5File file = hdf5_open(path_format("%s/%s", folder, FILE_NAME).text);
    const bool is_known = hdf5_integer(&file, "/", "format_version") == FORMAT_VERSION;
    const int64_t release = hdf5_integer(&file, "/", "release");
    hdf5_close(&file);
    return is_known ? index_max(release, 1) : 0;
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
