#include "sweep/segy.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "core/version.h"
#include "scenario/limits.h"

enum { CARD = 80, CARDS = 40, FILE_HEADER = 3600, TRACE_HEADER = 240 };
enum { LINE_BYTES = CARD + LIMIT_NAME_BYTES };
enum { IEEE_FLOATS = 5, REVISION_1 = 0x100, PLACES_PER_METRE = 10000 };

// A big-endian integer in a header. The standard counts bytes from 1.
typedef struct {
    int byte, size;
    int64_t value;
} HeaderWord;

typedef struct {
    const SweepOverview *overview;
    size_t result, column;
    double unit;               // s
    int64_t interval, samples; // the interval is in that unit
    Report *report;
    FILE *stream;
    int64_t traces;
} Segy;

static void put_words(uint8_t *header, const HeaderWord *words, size_t count) {
    for (const HeaderWord *word = words; word < words + count; word++) {
        for (int k = 0; k < word->size; k++) {
            header[word->byte - 1 + k] =
                (uint8_t)((uint64_t)word->value >> 8 * (word->size - 1 - k));
        }
    }
}

static int64_t float_bits(double value) {
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

// Both the interval and the number of samples must fit in 15 bits.
static void choose_sampling(Segy *segy) {
    const double duration = fmax(segy->overview->extents[segy->result].first_column.high, 0);
    const double least = duration / (INT16_MAX - 1), step = fmax(segy->overview->least_dt, least);
    segy->unit = 1e-12;
    while (step / segy->unit < 0.3) {
        segy->unit /= 1000;
    }
    while (step / segy->unit > INT16_MAX) {
        segy->unit *= 1000;
    }
    segy->interval = (int64_t)fmax(fmax(floor(step / segy->unit), ceil(least / segy->unit)), 1);
    segy->samples = (int64_t)(duration / segy->unit / (double)segy->interval) + 1;
}

// Forty cards in EBCDIC, in only the characters that all readers agree on. Returns 0, or an errno
// value.
static int put_text(const Segy *segy, uint8_t *header) {
    const Sweep *sweep = segy->overview->sweep;
    const Result *probe = &segy->overview->first.results.items[segy->result];
    const Column *field = &probe->columns[segy->column];
    char lines[CARDS][LINE_BYTES] = {[CARDS - 2] = "SEG Y REV1", "END TEXTUAL HEADER"};
    snprintf(lines[0], LINE_BYTES, "Simulated by fdtd %s", FDTD_VERSION);
    snprintf(lines[1], LINE_BYTES, "%s in %s, with no gain, at probe %s", field->label, field->unit,
             probe->stem);
    snprintf(lines[2], LINE_BYTES, "Times count in units of %g s, not in microseconds", segy->unit);
    snprintf(lines[3], LINE_BYTES, "One trace for each value of %s", sweep->parameter);
    strcpy(lines[4], "Bytes 233-236 of a trace header: that value in SI, as an IEEE float");
    iconv_t converter = iconv_open("EBCDIC-US//TRANSLIT", "UTF-8");
    if ((intptr_t)converter == -1) {
        return errno;
    }
    for (size_t k = 0; k < CARDS; k++) {
        // Each line is padded beyond its card, and the conversion stops when the card is full.
        Path padded = path_format("C%2zu %s%*s", k + 1, lines[k], CARD, "");
        char *in = padded.text, *out = (char *)header + k * CARD;
        iconv(converter, &in, &(size_t){strlen(in)}, &out, &(size_t){CARD});
    }
    return iconv_close(converter);
}

static int64_t coordinate(double metres) {
    return llround(fmin(fmax(metres * PLACES_PER_METRE, INT32_MIN), INT32_MAX));
}

static void put_trace_header(const Segy *segy, size_t run, const double *source,
                             const double *probe, uint8_t *header) {
    const int64_t number = (int64_t)run + 1;
    const HeaderWord words[] = {
        {1, 4, segy->traces}, // within the line
        {5, 4, segy->traces}, // within the file
        {9, 4, number},       // field record
        {13, 4, 1},           // channel
        {21, 4, number},      // ensemble
        {29, 2, 1},           // live data
        {71, 2, -PLACES_PER_METRE},
        {73, 4, coordinate(source[AXIS_X])},
        {77, 4, coordinate(source[AXIS_Y])},
        {81, 4, coordinate(probe[AXIS_X])},
        {85, 4, coordinate(probe[AXIS_Y])},
        {89, 2, 1}, // coordinates are lengths
        {115, 2, segy->samples},
        {117, 2, segy->interval},
        {181, 4, coordinate((source[AXIS_X] + probe[AXIS_X]) / 2)},
        {185, 4, coordinate((source[AXIS_Y] + probe[AXIS_Y]) / 2)},
        {189, 4, 1},      // in-line
        {193, 4, number}, // cross-line
        {233, 4, float_bits(segy->overview->sweep->values.values[run])},
    };
    put_words(header, words, COUNT_OF(words));
}

static Status append_trace(void *context, size_t run, RunRecord *record, Report *report) {
    Segy *segy = context;
    const Scenario *swept = segy->overview->scenario;
    Scenario *scenario = NULL;
    TRY(scenario_of_run(swept, run, &scenario, report));
    const size_t monitor = (size_t)(record->results.items[segy->result].monitor - swept->monitors);
    const double *probe = scenario->monitors[monitor].position;
    const Source *source = &scenario->sources[0];
    uint8_t header[TRACE_HEADER] = {0};
    segy->traces++;
    put_trace_header(segy, run, source->kind == SOURCE_POINT ? source->position : probe, probe,
                     header);
    scenario_free(scenario);
    fwrite(header, sizeof header, 1, segy->stream);
    for (int64_t k = 0; k < segy->samples; k++) {
        const double time = (double)(k * segy->interval) * segy->unit;
        uint8_t sample[4];
        put_words(
            sample,
            &(HeaderWord){1, 4, float_bits(trace_at(record, segy->result, segy->column, time))}, 1);
        fwrite_unlocked(sample, sizeof sample, 1, segy->stream);
    }
    return STATUS_OK;
}

static int write_segy(FILE *stream, const void *content) {
    Segy segy = *(const Segy *)content;
    segy.stream = stream;
    uint8_t header[FILE_HEADER] = {0};
    const int error = put_text(&segy, header);
    if (error) {
        return error;
    }
    const HeaderWord words[] = {
        {3213, 2, 1}, // traces in an ensemble
        {3217, 2, segy.interval},
        {3221, 2, segy.samples},
        {3225, 2, IEEE_FLOATS},
        {3255, 2, 1}, // metres
        {3501, 2, REVISION_1},
        {3503, 2, 1}, // all traces have one length
    };
    put_words(header, words, COUNT_OF(words));
    fwrite(header, sizeof header, 1, stream);
    return journal_visit_all(segy.overview->journal, (RecordPart){.result = segy.result},
                             append_trace, &segy, segy.report) == STATUS_OK
               ? 0
               : EIO;
}

Status segy_save(const char *path, const SweepOverview *overview, size_t result, Report *report) {
    Segy segy = {.overview = overview,
                 .result = result,
                 .column = overview_trace_column(overview, &overview->first.results.items[result]),
                 .report = report};
    choose_sampling(&segy);
    return file_write(path, write_segy, &segy, report);
}
