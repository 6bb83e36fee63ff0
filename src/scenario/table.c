#include "scenario/table.h"

#include <math.h>
#include <string.h>

#include "scenario/limits.h"
#include "scenario/row.h"
#include "scenario/text.h"

#define SEPARATORS "\t;|, "

static const double LARGEST_NUMBER = 1e15;

typedef struct {
    const TableLayout *layout;
    Table *table;
    Complaint *complaint;
    const char *header;
    const char *before; // the last line with text before the numbers
    int line, header_line;
    char separator; // 0 until the first row of numbers
    size_t places[TABLE_COLUMNS], width;
    int marked[MARK_COUNT]; // the first line with each kind of decimal mark
} TableReader;

// A spreadsheet's errors, such as #N/A and #DIV/0!, are no comments.
static bool is_comment(const char *line) {
    line += strspn(line, " \t;");
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (size_t k = 0; k < COUNT_OF(errors); k++) {
        if (strncmp(line, errors[k], strlen(errors[k])) == 0) {
            return false;
        }
    }
    return *line == '#' || *line == '%';
}

// The cells that hold numbers, and those that hold anything else.
typedef struct {
    size_t numbers, others;
} Census;

static Census count_cells(const Row *row) {
    Census census = {0};
    for (size_t k = 0; k < row->count; k++) {
        double number;
        DecimalMark mark;
        const bool numeric = cell_number(row->cells[k], &number, &mark);
        census.numbers += numeric;
        census.others += !numeric && *row->cells[k];
    }
    return census;
}

// The first separator that finds two numbers in the line, or 0 for a title or a header.
static char find_separator(const char *line) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Row row;
        row_split(&row, line, *separator);
        const Census census = count_cells(&row);
        if (census.numbers >= TABLE_COLUMNS && (*separator != ' ' || census.others == 0)) {
            return *separator;
        }
    }
    return 0;
}

// A heading such as `time_s`, `Time (ns)` or `x [um]`; or, in a row of units, `ns`.
typedef struct {
    char text[ROW_BYTES];
    const char *name, *unit;
} Heading;

static void read_heading(Heading *heading, const char *cell) {
    static const char *const gaps = " _()[]/#%";
    char *rest = NULL;
    *stpncpy(heading->text, cell, ROW_BYTES - 1) = '\0';
    const char *name = strtok_r(heading->text, gaps, &rest);
    heading->name = name ? name : "";
    heading->unit = "";
    for (const char *word = name; word && (word = strtok_r(NULL, gaps, &rest));) {
        heading->unit = word;
    }
}

static bool read_unit(TableReader *reader, size_t column, const char *cell) {
    Heading heading;
    read_heading(&heading, cell);
    Unit unit;
    const Dimension wanted = reader->layout->dimensions[column];
    const char *symbol = *heading.unit ? heading.unit : heading.name;
    if (wanted == DIMENSION_NONE) {
        return true;
    }
    if (unit_find(symbol, &unit) != UNIT_FOUND) {
        return wanted != DIMENSION_TIME || !strpbrk(cell, "([") ||
               complain(reader->complaint,
                        "line %d: the unit of '%s' is unknown; use one such as s or ns",
                        reader->header_line, phrase_excerpt(cell).text);
    }
    // In a header in capitals, S is a second.
    unit = wanted == DIMENSION_TIME && name_equals(symbol, "s") ? (Unit){1, wanted} : unit;
    reader->table->units[column] = unit.dimension == wanted ? (double)unit.size : 0;
    return unit.dimension == wanted || !*heading.unit ||
           complain(reader->complaint, "line %d: the column '%s' must be %s; correct its unit",
                    reader->header_line, phrase_excerpt(cell).text, dimension_facts(wanted)->noun);
}

// The one cell of the header that has one of these names, or ROW_CELLS.
static size_t find_heading(const Row *header, const char *names) {
    size_t place = ROW_CELLS, matches = 0;
    for (size_t k = 0; k < header->count; k++) {
        Heading heading;
        read_heading(&heading, header->cells[k]);
        if (*heading.name && name_is_listed(heading.name, names)) {
            place = k;
            matches++;
        }
    }
    return matches == 1 ? place : ROW_CELLS;
}

// The header's names choose the columns. Without them there must be just two, which go in order.
static bool choose_columns(TableReader *reader, const Row *first) {
    Row header;
    row_split(&header, reader->header + strspn(reader->header, "#% "), reader->separator);
    const bool aligned = header.count >= first->count && reader->separator != ' ';
    const bool usable = aligned || header.count == first->count;
    const size_t named[] = {find_heading(&header, reader->layout->names[0]),
                            find_heading(&header, reader->layout->names[1])};
    size_t start = 0;
    while (!*first->cells[start]) {
        start++;
    }
    if (usable && named[0] < ROW_CELLS && named[1] < ROW_CELLS) {
        memcpy(reader->places, named, sizeof named);
    } else if (first->count - start == TABLE_COLUMNS) {
        const bool swapped = usable && (named[0] == start + 1 || named[1] == start);
        reader->places[0] = start + swapped;
        reader->places[1] = start + !swapped;
    } else {
        const char *const *names = reader->layout->names;
        return complain(reader->complaint,
                        "line %d has %zu columns; keep two, or name them '%.*s' and '%.*s' in a "
                        "header (with decimal commas, separate columns with ';')",
                        reader->line, first->count - start, (int)strcspn(names[0], " "), names[0],
                        (int)strcspn(names[1], " "), names[1]);
    }
    reader->width = aligned ? header.count : first->count;
    if (!usable && strpbrk(reader->header, "([") && reader->separator == ' ') {
        return complain(reader->complaint,
                        "line %d: cannot match the header to the columns; separate them with "
                        "commas or tabs",
                        reader->header_line);
    }
    return !usable || (read_unit(reader, 0, header.cells[reader->places[0]]) &&
                       read_unit(reader, 1, header.cells[reader->places[1]]));
}

static bool read_numbers(TableReader *reader, const Row *row) {
    Table *table = reader->table;
    if (row->count > reader->width) {
        return complain(reader->complaint,
                        "line %d has more columns than the first row; with decimal commas, "
                        "separate columns with ';'",
                        reader->line);
    }
    for (size_t column = 0; column < TABLE_COLUMNS; column++) {
        const char *cell = row->cells[reader->places[column]];
        double *number = &table->columns[column][table->row_count];
        DecimalMark mark;
        if (!cell_number(cell, number, &mark) || fabs(*number) > LARGEST_NUMBER) {
            return complain(reader->complaint,
                            "line %d: '%s' in column %zu is not a usable number; correct or remove "
                            "the row",
                            reader->line, phrase_excerpt(cell).text, reader->places[column] + 1);
        }
        reader->marked[mark] = reader->marked[mark] ? reader->marked[mark] : reader->line;
    }
    const double *latest = &table->columns[0][table->row_count++];
    return !reader->layout->rising || table->row_count == 1 || latest[0] > latest[-1] ||
           complain(reader->complaint,
                    "line %d: the time does not rise; sort the rows, remove repeated ones, or "
                    "save more digits",
                    reader->line);
}

// A rule or a remark between a header and its numbers does not replace it.
static void note_header(TableReader *reader, const char *line) {
    if (strpbrk(line, "\t;|,") || !strpbrk(reader->header, "\t;|,")) {
        reader->header = line;
        reader->header_line = reader->line;
    }
    reader->before = line;
}

// What looks like a header may be a first row with a fault in it.
static bool check_line_before(const TableReader *reader) {
    Row row;
    row_split(&row, reader->before, reader->separator);
    const bool is_row = count_cells(&row).numbers > 0 || name_equals(row.cells[0], "nan");
    return !is_row || is_comment(reader->before) ||
           complain(reader->complaint,
                    "'%s', before line %d, is not two numbers; correct it, or start it with '#'",
                    phrase_excerpt(reader->before).text, reader->line);
}

static bool read_line(TableReader *reader, const char *line) {
    if (!line[strspn(line, SEPARATORS "\"")] || (reader->separator && is_comment(line))) {
        return true;
    }
    if (strlen(line) >= ROW_BYTES) {
        return complain(reader->complaint, "line %d is over %d bytes long; give one pair a line",
                        reader->line, ROW_BYTES - 1);
    }
    const bool is_first = !reader->separator;
    if (is_first && !is_comment(line)) {
        reader->separator = find_separator(line);
    }
    if (!reader->separator) {
        note_header(reader, line);
        return true;
    }
    Row row;
    row_split(&row, line, reader->separator);
    return (!is_first || (check_line_before(reader) && choose_columns(reader, &row))) &&
           read_numbers(reader, &row);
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
    TableReader reader = {
        .layout = layout, .table = table, .complaint = complaint, .header = "", .before = ""};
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
