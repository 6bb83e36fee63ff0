#include "scenario/table.h"

#include <math.h>
#include <string.h>

#include "scenario/header.h"
#include "scenario/limits.h"
#include "scenario/row.h"
#include "scenario/text.h"

static const double LARGEST_NUMBER = 1e15;

typedef struct {
    const TableLayout *layout;
    Table *table;
    Complaint *complaint;
    Header header;
    int line;
    char separator; // 0 until the first row of numbers
    TableColumns columns;
    int marked[MARK_COUNT]; // the first line with each kind of decimal mark
} TableReader;

// The first separator that finds two numbers in the line, or 0 for a title or a header.
static char find_separator(const char *line) {
    for (const char *separator = ROW_SEPARATORS; *separator; separator++) {
        TableRow row;
        row_split(&row, line, *separator);
        const CellCounts counts = row_count_cells(&row);
        if (counts.numbers >= TABLE_COLUMNS && (*separator != ' ' || counts.others == 0)) {
            return *separator;
        }
    }
    return 0;
}

// A row that repeats the one before it whole is left out.
static bool keep_rising_row(TableReader *reader) {
    Table *table = reader->table;
    const double *time = &table->columns[0][table->row_count];
    const double *value = &table->columns[1][table->row_count];
    if (table->row_count == 0 || time[0] > time[-1]) {
        table->row_count++;
        return true;
    }
    if (time[0] < time[-1]) {
        return complain(reader->complaint, "line %d: the time does not rise; sort the rows",
                        reader->line);
    }
    return value[0] == value[-1] ||
           complain(reader->complaint,
                    "line %d: the time does not rise, but the value changes; save more digits, or "
                    "for a step give this row a slightly later time",
                    reader->line);
}

static bool read_numbers(TableReader *reader, const TableRow *row) {
    Table *table = reader->table;
    if (row->count > reader->columns.width) {
        return complain(reader->complaint,
                        "line %d has more columns than the first row; with decimal commas, "
                        "separate columns with ';'",
                        reader->line);
    }
    for (size_t column = 0; column < TABLE_COLUMNS; column++) {
        const char *cell = row->cells[reader->columns.places[column]];
        double *number = &table->columns[column][table->row_count];
        DecimalMark mark;
        if (!cell_number(cell, number, &mark) || fabs(*number) > LARGEST_NUMBER) {
            return complain(reader->complaint,
                            "line %d: '%s' in column %zu is not a usable number; correct or remove "
                            "the row",
                            reader->line, phrase_excerpt(cell).text,
                            reader->columns.places[column] + 1);
        }
        reader->marked[mark] = reader->marked[mark] ? reader->marked[mark] : reader->line;
    }
    if (reader->layout->rising) {
        return keep_rising_row(reader);
    }
    table->row_count++;
    return true;
}

// What looks like a header may be a first row with a fault in it.
static bool check_line_before(const TableReader *reader) {
    const char *before = reader->header.count > 0 ? reader->header.lines[0].text : "";
    TableRow row;
    row_split(&row, before, reader->separator);
    const bool is_row = row_count_cells(&row).numbers > 0 || name_equals(row.cells[0], "nan");
    return !is_row || row_is_comment(before) ||
           complain(reader->complaint,
                    "'%s', before line %d, is not two numbers; correct it, or start it with '#'",
                    phrase_excerpt(before).text, reader->line);
}

static bool read_header(TableReader *reader, const char *first_row) {
    if (!check_line_before(reader) ||
        !header_read(&reader->header, (TableLine){first_row, reader->line}, reader->separator,
                     reader->layout, &reader->columns, reader->complaint)) {
        return false;
    }
    memcpy(reader->table->units, reader->columns.units, sizeof reader->table->units);
    return true;
}

static bool read_line(TableReader *reader, const char *line) {
    if (!line[strspn(line, ROW_SEPARATORS "\"")] || (reader->separator && row_is_comment(line))) {
        return true;
    }
    if (strlen(line) >= ROW_BYTES) {
        return complain(reader->complaint, "line %d is over %d bytes long; give one pair a line",
                        reader->line, ROW_BYTES - 1);
    }
    const bool is_first = !reader->separator;
    if (is_first && !row_is_comment(line)) {
        reader->separator = find_separator(line);
    }
    if (!reader->separator) {
        header_add(&reader->header, (TableLine){line, reader->line});
        return true;
    }
    TableRow row;
    row_split(&row, line, reader->separator);
    return (!is_first || read_header(reader, line)) && read_numbers(reader, &row);
}

static bool check_whole(const TableReader *reader) {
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
    return reader->table->row_count >= reader->layout->least_rows ||
           complain(reader->complaint, "it has %zu rows of two numbers, and needs at least %zu",
                    reader->table->row_count, reader->layout->least_rows);
}

static bool allocate_columns(const char *text, Pool *pool, Table *table, Complaint *complaint) {
    enum { SPARE_LINES = 100 }; // for titles and headers
    size_t lines = 0;
    for (const char *line = text; *line; line = text_next_line(line)) {
        lines += !strchr("\r\n", *line);
        if (lines > LIMIT_TABLE_ROWS + SPARE_LINES) {
            return complain(complaint, "it has more rows than the limit of %d; thin them out",
                            LIMIT_TABLE_ROWS);
        }
    }
    *table = (Table){.columns = {pool_allocate(pool, lines, sizeof(double)),
                                 pool_allocate(pool, lines, sizeof(double))}};
    return !pool->failed || complain(complaint, "there is not enough memory for the table");
}

bool table_parse(char *text, const TableLayout *layout, Pool *pool, Table *table,
                 Complaint *complaint) {
    if (!allocate_columns(text, pool, table, complaint)) {
        return false;
    }
    text_blank_odd_spaces(text);
    TableReader reader = {.layout = layout, .table = table, .complaint = complaint};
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

bool table_load(const char *path, const TableLayout *layout, Pool *pool, Table *table,
                Complaint *complaint) {
    char *text = file_read_text(path, complaint);
    const bool loaded = text && table_parse(text, layout, pool, table, complaint);
    free(text);
    return loaded;
}
