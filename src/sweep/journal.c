// Each record is a line break, a line of text that labels it, and an HDF5 file. The label has a
// CRC-32 of that file, since HDF5's own checksums leave out texts, and take zeros for good data.
#include "sweep/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/host_memory.h"
#include "sweep/journal_v1.h"

enum { FORMAT_VERSION = 2 };

static const char FILE_NAME[] = "checkpoint.sweep", PREVIOUS_NAME[] = "checkpoint.previous.sweep";

// Of all the records that are open at once, unless one alone is larger.
static const size_t MOST_OPEN_BYTES = 256 << 20;
// A reader's memory: this many times its record for the text made from it, a figure, and this much
// for each pixel of a frame.
static const double READER_COPIES = 10, FIGURE_BYTES = 24 << 20, PIXEL_BYTES = 20;

// Every later format must start its labels with the same words and its own version.
#define LABEL                                                                                      \
    "fdtd sweep record: format_version=%d release=%d real_bytes=%zu scene=%" PRIx64                \
    " bytes=%zu crc32=%lx"

typedef struct {
    int version, release;
    size_t real_bytes;
    uint64_t key;
    size_t size;
    uLong checksum;
} RecordLabel;

// Reads on to the next label, past whatever is none. False at the file's end.
static bool find_label(FILE *file, RecordLabel *label) {
    for (char line[256]; fgets(line, sizeof line, file);) {
        *label = (RecordLabel){0};
        if (sscanf(line, LABEL, &label->version, &label->release, &label->real_bytes, &label->key,
                   &label->size, &label->checksum) > 0) {
            return true;
        }
    }
    return false;
}

bool journal_exists(const char *folder) {
    return file_exists(path_format("%s/%s", folder, FILE_NAME).text);
}

int64_t journal_release(const char *folder) {
    FILE *file = fopen(path_format("%s/%s", folder, FILE_NAME).text, "rbe");
    if (!file) {
        return 0;
    }
    RecordLabel label;
    const int64_t release = journal_v1_begins(file)    ? 1
                            : find_label(file, &label) ? label.release
                                                       : 0;
    fclose(file);
    return release;
}

static Status report_unreadable(const Journal *journal, Report *report) {
    return report_failure(report, "cannot read a run back from %s; try again with --resume",
                          journal->path.text);
}

static void enter(Journal *journal, size_t run, JournalEntry entry) {
    journal->finished += !journal_has(journal, run);
    journal->entries[run] = entry;
    if (entry.size > journal->largest_bytes) {
        journal->largest_bytes = entry.size;
    }
}

// Enters the runs of each whole record, and counts the others.
static Status recover(Journal *journal, size_t *damaged, Report *report) {
    for (RecordLabel label; find_label(journal->file, &label);) {
        const JournalEntry entry = {ftello(journal->file), label.size};
        if (label.version > FORMAT_VERSION) {
            return report_error(report, (Origin){.file = journal->path.text},
                                "the checkpoint has format version %d, and this fdtd reads up to "
                                "%d; use the fdtd that wrote it, or start again without --resume",
                                label.version, FORMAT_VERSION);
        }
        if (label.size == 0 || !file_has_crc32(journal->file, label.size, label.checksum)) {
            ++*damaged;
            fseeko(journal->file, entry.offset, SEEK_SET);
            continue;
        }
        for (size_t run = 0; run < journal->scenario->sweep.values.count; run++) {
            if (label.real_bytes == sizeof(Real) && label.key == journal->keys[run]) {
                enter(journal, run, entry);
            }
        }
    }
    return ferror(journal->file) ? report_unreadable(journal, report) : STATUS_OK;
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
                    const uint64_t *keys, bool resumes, bool converges, Report *report) {
    const size_t runs = scenario->sweep.values.count;
    *journal = (Journal){.path = folder_file(folder, FILE_NAME),
                         .scenario = scenario,
                         .keys = keys,
                         .entries = calloc(runs, sizeof(JournalEntry))};
    if (!journal->entries) {
        return report_out_of_memory(report);
    }
    TRY(resumes ? STATUS_OK : set_aside(journal, folder, report));
    journal->file = fopen(journal->path.text, "a+be");
    if (!journal->file) {
        return report_unwritable(report, journal->path.text, errno);
    }
    size_t damaged = 0;
    TRY(recover(journal, &damaged, report));
    TRY(journal_v1_migrate(journal, converges, &damaged, report));
    if (damaged > 0 && journal->finished < runs) {
        report_note(report, "%s has %zu damaged or incomplete record%s, which cannot be used",
                    journal->path.text, damaged, damaged == 1 ? "" : "s");
    }
    return STATUS_OK;
}

void journal_close(Journal *journal) {
    if (journal->file) {
        fclose(journal->file);
    }
    free(journal->entries);
}

void journal_remove(const Journal *journal) {
    if (file_is_open_as(journal->path.text, fileno(journal->file))) {
        unlink(journal->path.text);
    }
}

Status journal_add(Journal *journal, size_t run, Bytes image, Report *report) {
    FILE *file = journal->file;
    const uLong checksum = crc32_z(0, (const Bytef *)image.bytes, image.size);
    if (fseeko(file, 0, SEEK_END) != 0 ||
        fprintf(file, "\n" LABEL "\n", FORMAT_VERSION, (int)journal->scenario->run.release,
                sizeof(Real), journal->keys[run], image.size, checksum) < 0 ||
        fwrite(image.bytes, image.size, 1, file) != 1 || fflush(file) != 0) {
        return report_unwritable(report, journal->path.text, errno);
    }
    enter(journal, run, (JournalEntry){ftello(file) - (off_t)image.size, image.size});
    return STATUS_OK;
}

int journal_readers(const Journal *journal) {
    const int64_t fitting = (int64_t)(MOST_OPEN_BYTES / (journal->largest_bytes + 1));
    const int64_t *size = journal->scenario->view.size;
    const double reader = READER_COPIES * (double)journal->largest_bytes + FIGURE_BYTES +
                          PIXEL_BYTES * (double)(size[AXIS_X] * size[AXIS_Y]);
    const int threads = (int)index_min(fitting, omp_get_max_threads());
    return (int)fmax(fmin(host_memory_free(threads) / reader, threads), 1);
}

// This process has written the record, or checked it in `recover`. It is mapped, so that only the
// parts that are asked for come from the disk.
Status journal_read(const Journal *journal, size_t run, RecordPart part, RunRecord *record,
                    Report *report) {
    const JournalEntry entry = journal->entries[run];
    const size_t lead = (size_t)(entry.offset % sysconf(_SC_PAGESIZE));
    const int file = fileno(journal->file);
    struct stat facts;
    char *pages = fstat(file, &facts) == 0 && facts.st_size >= entry.offset + (off_t)entry.size
                      ? mmap(NULL, lead + entry.size, PROT_READ, MAP_PRIVATE, file,
                             entry.offset - (off_t)lead)
                      : MAP_FAILED;
    if (pages == MAP_FAILED) {
        return report_unreadable(journal, report);
    }
    const Status status = run_record_decode((Bytes){pages + lead, entry.size}, journal->scenario,
                                            part, record, report);
    munmap(pages, lead + entry.size);
    return status;
}

Status journal_visit(const Journal *journal, size_t run, RecordPart part, Visitor *visit,
                     void *context, Report *report) {
    if (!journal_has(journal, run)) {
        return STATUS_OK;
    }
    RunRecord record = {0};
    Status status = journal_read(journal, run, part, &record, report);
    if (status == STATUS_OK) {
        status = visit(context, run, &record, report);
    }
    run_record_free(&record);
    return status;
}

Status journal_visit_all(const Journal *journal, RecordPart part, Visitor *visit, void *context,
                         Report *report) {
    for (size_t run = 0; run < journal->scenario->sweep.values.count; run++) {
        TRY(journal_visit(journal, run, part, visit, context, report));
    }
    return STATUS_OK;
}
