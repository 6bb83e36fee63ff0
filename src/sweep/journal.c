#include "sweep/journal.h"

#include <errno.h>
#include <math.h>
#include <omp.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "sim/host_memory.h"

static const char FILE_NAME[] = "checkpoint.sweep", PREVIOUS_NAME[] = "checkpoint.previous.sweep";

// Of all the findings that are open at once, unless one alone is larger.
static const size_t MOST_OPEN_BYTES = 256 << 20;
// A reader holds a finding, and turns it into text or draws it: so many times its bytes, a slide,
// and so much for each pixel of a frame.
static const double READER_COPIES = 10, SLIDE_BYTES = 24 << 20, PIXEL_BYTES = 20;

// Stands before each parcel.
typedef struct {
    uint64_t format, key, size, checksum;
} Label;

static uint64_t checksum_of(Parcel parcel) {
    return crc32_z(0, (const Bytef *)parcel.bytes, parcel.size);
}

bool journal_exists(const char *folder) {
    return file_exists(path_format("%s/%s", folder, FILE_NAME).text);
}

int64_t journal_release(const char *folder) {
    FILE *file = fopen(path_format("%s/%s", folder, FILE_NAME).text, "rbe");
    Label label = {0};
    const bool is_read = file && fread(&label, sizeof label, 1, file) == 1;
    if (file) {
        fclose(file);
    }
    return is_read ? parcel_release(label.format) : 0;
}

static Status report_unreadable(const Journal *journal, Report *report) {
    return report_failure(report, "cannot read a run back from %s; try again with --resume",
                          journal->path.text);
}

// Gives no bytes if there is no whole parcel at `place`. Only the disk or the memory makes it fail.
static Status read_parcel(const Journal *journal, off_t place, Label *label, Parcel *parcel,
                          Report *report) {
    FILE *file = journal->file;
    struct stat facts;
    *parcel = (Parcel){0};
    if (fstat(fileno(file), &facts) != 0 ||
        fseeko(file, place - (off_t)sizeof *label, SEEK_SET) != 0) {
        return report_unreadable(journal, report);
    }
    if (fread(label, sizeof *label, 1, file) == 1 &&
        label->size <= (uint64_t)(facts.st_size - place)) {
        const Parcel stored = {malloc(label->size), label->size};
        if (!stored.bytes) {
            return report_out_of_memory(report);
        }
        if (fread(stored.bytes, stored.size, 1, file) == 1 &&
            checksum_of(stored) == label->checksum) {
            *parcel = stored;
            return STATUS_OK;
        }
        free(stored.bytes);
    }
    return ferror(file) ? report_unreadable(journal, report) : STATUS_OK;
}

static void enter(Journal *journal, size_t run, off_t place, size_t size) {
    journal->finished += !journal_has(journal, run);
    journal->places[run] = place;
    journal->largest_bytes = size > journal->largest_bytes ? size : journal->largest_bytes;
}

// Cuts off what follows the last whole parcel, as a kill or a full disk may leave it.
static Status recover(Journal *journal, Report *report) {
    for (off_t end = 0;;) {
        const off_t place = end + (off_t)sizeof(Label);
        Label label;
        Parcel parcel;
        TRY(read_parcel(journal, place, &label, &parcel, report));
        if (!parcel.bytes) {
            return ftruncate(fileno(journal->file), end) == 0
                       ? STATUS_OK
                       : report_unwritable(report, journal->path.text, errno);
        }
        free(parcel.bytes);
        for (size_t run = 0; run < journal->scenario->sweep.values.count; run++) {
            if (label.format == parcel_format(journal->scenario->run.release) &&
                label.key == journal->keys[run]) {
                enter(journal, run, place, parcel.size);
            }
        }
        end = place + (off_t)parcel.size;
    }
}

static Status set_aside(const Journal *journal, const Folder *folder, Report *report) {
    const Path previous = folder_file(folder, PREVIOUS_NAME);
    struct stat facts;
    if (stat(journal->path.text, &facts) != 0 || facts.st_size == 0) {
        return STATUS_OK;
    }
    if (rename(journal->path.text, previous.text) != 0) {
        return report_unwritable(report, previous.text, errno);
    }
    report_note(report, "an earlier sweep's checkpoint is kept as %s", previous.text);
    return STATUS_OK;
}

Status journal_open(Journal *journal, const Folder *folder, const Scenario *scenario,
                    const uint64_t *keys, bool resumes, Report *report) {
    *journal = (Journal){.path = folder_file(folder, FILE_NAME),
                         .scenario = scenario,
                         .keys = keys,
                         .places = calloc(scenario->sweep.values.count, sizeof(off_t))};
    if (!journal->places) {
        return report_out_of_memory(report);
    }
    TRY(resumes ? STATUS_OK : set_aside(journal, folder, report));
    journal->file = fopen(journal->path.text, "a+be");
    return journal->file ? recover(journal, report)
                         : report_unwritable(report, journal->path.text, errno);
}

void journal_close(Journal *journal) {
    if (journal->file) {
        fclose(journal->file);
    }
    free(journal->places);
}

void journal_remove(const Journal *journal) {
    if (file_is_open_as(journal->path.text, fileno(journal->file))) {
        unlink(journal->path.text);
    }
}

Status journal_add(Journal *journal, size_t run, Parcel parcel, Report *report) {
    FILE *file = journal->file;
    const Label label = {parcel_format(journal->scenario->run.release), journal->keys[run],
                         parcel.size, checksum_of(parcel)};
    if (fseeko(file, 0, SEEK_END) != 0 || fwrite(&label, sizeof label, 1, file) != 1 ||
        fwrite(parcel.bytes, parcel.size, 1, file) != 1 || fflush(file) != 0) {
        return report_unwritable(report, journal->path.text, errno);
    }
    enter(journal, run, ftello(file) - (off_t)parcel.size, parcel.size);
    return STATUS_OK;
}

int journal_readers(const Journal *journal) {
    const int64_t fitting = (int64_t)(MOST_OPEN_BYTES / (journal->largest_bytes + 1));
    const int64_t *size = journal->scenario->view.size;
    const double reader = READER_COPIES * (double)journal->largest_bytes + SLIDE_BYTES +
                          PIXEL_BYTES * (double)(size[AXIS_X] * size[AXIS_Y]);
    const int threads = (int)index_min(fitting, omp_get_max_threads());
    return (int)fmax(fmin(host_memory_free(threads) / reader, threads), 1);
}

// This process has written the parcel, or checked it in `recover`. Each reader needs a stream of
// its own, and opens the same file by its descriptor, whatever has become of its name.
Status journal_read(const Journal *journal, size_t run, Detail detail, Finding *finding,
                    Report *report) {
    FILE *stream = fopen(path_format("/proc/self/fd/%d", fileno(journal->file)).text, "rbe");
    const bool is_read = stream && fseeko(stream, journal->places[run], SEEK_SET) == 0 &&
                         finding_read(stream, journal->scenario, detail, finding);
    if (stream) {
        fclose(stream);
    }
    if (finding->results.pool.failed) {
        return report_out_of_memory(report);
    }
    return is_read ? STATUS_OK : report_unreadable(journal, report);
}

Status journal_visit(const Journal *journal, size_t run, Detail detail, Visitor *visit,
                     void *context, Report *report) {
    if (!journal_has(journal, run)) {
        return STATUS_OK;
    }
    Finding finding = {0};
    Status status = journal_read(journal, run, detail, &finding, report);
    if (status == STATUS_OK) {
        status = visit(context, run, &finding, report);
    }
    finding_free(&finding);
    return status;
}

Status journal_visit_all(const Journal *journal, Detail detail, Visitor *visit, void *context,
                         Report *report) {
    for (size_t run = 0; run < journal->scenario->sweep.values.count; run++) {
        TRY(journal_visit(journal, run, detail, visit, context, report));
    }
    return STATUS_OK;
}
