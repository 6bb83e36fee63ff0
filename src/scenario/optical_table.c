// Tables of optical constants, from ellipsometers, spreadsheets, other solvers and databases.
#include <math.h>
#include <string.h>

#include "scenario/limits.h"
#include "scenario/optical_columns.h"
#include "scenario/optical_file.h"
#include "scenario/text.h"

enum { MOST_TEXT_LINES = 10000 };

typedef struct {
    SpectralUnit unit; // the scenario's
    OpticalDraft *draft;
    Complaint *complaint;
    int line, text_lines;
    Header header;  // the text since the last row of numbers
    char separator; // 0 until the first row of numbers
    OpticalColumns columns;
    Band earlier[OPTICAL_PARTS], current[OPTICAL_PARTS]; // what the blocks cover
    int marked[MARK_COUNT];                              // the first line with each decimal mark
} OpticalReader;

static bool is_number(const char *cell) {
    double number;
    DecimalMark mark;
    return cell_number(cell, &number, &mark);
}

// The separator that makes the line a row of numbers, or 0. Below headings, it may hold text too.
static char find_separator(const OpticalReader *reader, const char *line) {
    const char *above = reader->header.count > 0 ? reader->header.lines[0].text : "";
    char found = 0;
    for (const char *separator = ROW_SEPARATORS; *separator; separator++) {
        TableRow row;
        row_split(&row, line, *separator);
        const CellCounts counts = row_count_cells(&row);
        if (counts.numbers >= 2 && counts.others == 0) {
            return *separator;
        }
        if (!found && counts.numbers > 0 &&
            ((counts.numbers >= 2 && is_number(row.cells[0]) && *separator != ' ') ||
             optical_columns_are_named(above, *separator))) {
            found = *separator;
        }
    }
    return found;
}

// A row with a fault in it must not pass for a title.
static bool continues_block(const OpticalReader *reader, const char *line) {
    TableRow row;
    row_split(&row, line, reader->separator);
    size_t numbers = 0;
    for (ColumnRole role = ROLE_N; role < ROLE_NONE; role++) {
        const size_t place = reader->columns.places[role];
        numbers +=
            place != NO_COLUMN && is_number(row.cells[place]) ? 1 + (role == ROLE_SPECTRAL) : 0;
    }
    return numbers >= 2;
}

static bool has_names(const Header *header, char separator) {
    bool named = false;
    for (size_t k = 0; k < header->count; k++) {
        named |= optical_columns_are_named(header->lines[k].text, separator);
    }
    return named;
}

static Band hull(Band a, Band b) {
    return a.high == 0 ? b : b.high == 0 ? a : (Band){fmin(a.low, b.low), fmax(a.high, b.high)};
}

// A later block without names, or without a unit, keeps those of the one before.
static bool start_block(OpticalReader *reader, const char *line, char separator) {
    for (OpticalPart part = OPTICAL_N; part < OPTICAL_PARTS; part++) {
        reader->earlier[part] = hull(reader->earlier[part], reader->current[part]);
    }
    if (!reader->separator || has_names(&reader->header, separator)) {
        const SpectralUnit unit = reader->separator ? reader->columns.unit : reader->unit;
        if (!optical_columns_read(&reader->header, (TableLine){line, reader->line}, separator, unit,
                                  &reader->columns, reader->complaint)) {
            return false;
        }
        reader->draft->assumed = reader->columns.assumed;
        reader->separator = separator;
    }
    reader->header.count = 0;
    return true;
}

// An index is never in the thousands, so its comma marks decimals.
static bool read_cell(OpticalReader *reader, const TableRow *row, ColumnRole role, double *number) {
    const size_t place = reader->columns.places[role];
    DecimalMark mark;
    if (!cell_number(row->cells[place], number, &mark)) {
        return complain(reader->complaint,
                        "line %d: '%s' in column %zu is not a usable number; correct or remove the "
                        "row",
                        reader->line, phrase_excerpt(row->cells[place]).text, place + 1);
    }
    mark = mark == MARK_UNCLEAR && role <= ROLE_K ? MARK_COMMA : mark;
    reader->marked[mark] = reader->marked[mark] ? reader->marked[mark] : reader->line;
    return true;
}

static bool add_point(OpticalReader *reader, OpticalPart part, OpticalPoint point) {
    const Band earlier = reader->earlier[part];
    if (point.frequency > earlier.low && point.frequency < earlier.high) {
        return complain(reader->complaint,
                        "line %d is part of a second set of data for the same wavelengths; keep "
                        "one set a file",
                        reader->line);
    }
    reader->current[part] = hull(reader->current[part], (Band){point.frequency, point.frequency});
    return optical_draft_add(reader->draft, part, point, reader->complaint);
}

// An empty cell leaves its quantity to the rows around it.
static bool read_row(OpticalReader *reader, const char *line) {
    TableRow row;
    row_split(&row, line, reader->separator);
    const OpticalColumns *columns = &reader->columns;
    if (row.count > columns->width || (row.count < columns->width && reader->separator == ' ')) {
        return complain(reader->complaint,
                        "line %d has %zu columns, not %zu; correct it, and with decimal commas "
                        "separate columns with ';'",
                        reader->line, row.count, columns->width);
    }
    double position = 0;
    bool read = read_cell(reader, &row, ROLE_SPECTRAL, &position);
    OpticalPoint point = {spectral_frequency(columns->unit, position), .line = reader->line};
    for (ColumnRole role = ROLE_N; role < ROLE_SPECTRAL && read; role++) {
        if (columns->places[role] != NO_COLUMN && *row.cells[columns->places[role]]) {
            read = read_cell(reader, &row, role, &point.value) &&
                   add_point(reader, (OpticalPart)role, point);
        }
    }
    return read;
}

static bool read_line(OpticalReader *reader, const char *line) {
    if (!line[strspn(line, ROW_SEPARATORS "\"")]) {
        return true;
    }
    if (strlen(line) >= ROW_BYTES) {
        return complain(reader->complaint,
                        "line %d is over %d bytes long; give one wavelength a line", reader->line,
                        ROW_BYTES - 1);
    }
    const bool is_comment = row_is_comment(line);
    const bool continues = !is_comment && reader->separator && continues_block(reader, line);
    const char separator = (char)(continues    ? reader->separator
                                  : is_comment ? 0
                                               : find_separator(reader, line));
    if (!separator) {
        header_add(&reader->header, (TableLine){line, reader->line});
        return ++reader->text_lines <= MOST_TEXT_LINES ||
               complain(reader->complaint, "it has over %d lines that are no rows of numbers",
                        MOST_TEXT_LINES);
    }
    const bool starts = !reader->separator || reader->header.count > 0;
    return (!starts || start_block(reader, line, separator)) && read_row(reader, line);
}

static bool check_whole(const OpticalReader *reader) {
    const int *marked = reader->marked;
    if (marked[MARK_COMMA] && marked[MARK_POINT]) {
        return complain(reader->complaint,
                        "line %d has a decimal comma, and line %d a decimal point; use one kind",
                        marked[MARK_COMMA], marked[MARK_POINT]);
    }
    if (marked[MARK_UNCLEAR] && !marked[MARK_COMMA]) {
        return complain(reader->complaint,
                        "line %d: a comma may mark decimals or thousands here; write decimals "
                        "with a point and no grouping",
                        marked[MARK_UNCLEAR]);
    }
    return reader->separator ||
           complain(reader->complaint, "it has no rows of numbers, such as '500, 1.46, 0' (the "
                                       "name of a YAML file must end in .yml)");
}

bool optical_table_parse(char *text, SpectralUnit unit, OpticalDraft *draft, Complaint *complaint) {
    size_t lines = 0;
    for (const char *line = text; *line; line = text_next_line(line)) {
        lines += !strchr("\r\n", *line);
    }
    if (lines > LIMIT_TABLE_ROWS + MOST_TEXT_LINES) {
        return complain(complaint, "it has more rows than the limit of %d; thin them out",
                        LIMIT_TABLE_ROWS);
    }
    text_blank_odd_spaces(text);
    OpticalReader reader = {.unit = unit, .draft = draft, .complaint = complaint};
    for (char *line = text, *next = NULL; *line; line = next) {
        next = line + (text_next_line(line) - line);
        line[strcspn(line, "\r\n")] = '\0';
        reader.line++;
        if (!read_line(&reader, line)) {
            return false;
        }
    }
    return check_whole(&reader);
}
