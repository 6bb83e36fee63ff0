#include "scenario/header.h"

#include <math.h>
#include <string.h>

#include "scenario/heading.h"

typedef struct {
    const Header *header;
    const TableLayout *layout;
    char separator;
    size_t cells; // in the first row of numbers
    size_t top;   // the lines before this index may hold headings; the others are remarks
    Complaint *complaint;
} HeaderReader;

void header_add(Header *header, TableLine line) {
    memmove(header->lines + 1, header->lines, (HEADER_LINES - 1) * sizeof *header->lines);
    header->lines[0] = line;
    header->count += header->count < HEADER_LINES;
}

// Whether the line has a heading for each column.
static bool split_line(const HeaderReader *reader, size_t index, TableRow *row) {
    const char *text = reader->header->lines[index].text;
    row_split(row, text + strspn(text, "#% "), reader->separator);
    return reader->separator == ' ' ? row->count == reader->cells : row->count >= reader->cells;
}

// The one cell that has one of these names, or ROW_CELLS.
static size_t find_heading(const TableRow *row, const char *names) {
    size_t place = ROW_CELLS, matches = 0;
    for (size_t k = 0; k < row->count; k++) {
        if (heading_is_named(row->cells[k], names)) {
            place = k;
            matches++;
        }
    }
    return matches == 1 ? place : ROW_CELLS;
}

// The nearest line that names a column is the top of the headings.
static void find_names(HeaderReader *reader, size_t named[TABLE_COLUMNS], TableColumns *columns) {
    named[0] = named[1] = ROW_CELLS;
    columns->width = 0;
    while (reader->top < reader->header->count && named[0] == ROW_CELLS && named[1] == ROW_CELLS) {
        TableRow row;
        if (split_line(reader, reader->top++, &row)) {
            named[0] = find_heading(&row, reader->layout->names[0]);
            named[1] = find_heading(&row, reader->layout->names[1]);
            columns->width = columns->width ? columns->width : row.count;
        }
    }
    columns->width = columns->width ? columns->width : reader->cells;
}

// Names choose the columns. Without them there must be just two, which go in order.
static bool choose_columns(HeaderReader *reader, const TableRow *first, int line,
                           TableColumns *columns) {
    size_t named[TABLE_COLUMNS], start = 0;
    find_names(reader, named, columns);
    while (!*first->cells[start]) {
        start++;
    }
    if (named[0] < ROW_CELLS && named[1] < ROW_CELLS) {
        memcpy(columns->places, named, sizeof named);
        return true;
    }
    const bool swapped = named[0] == start + 1 || named[1] == start;
    columns->places[0] = start + swapped;
    columns->places[1] = start + !swapped;
    const char *const *names = reader->layout->names;
    return first->count - start == TABLE_COLUMNS ||
           complain(reader->complaint,
                    "line %d has %zu columns; keep two, or name them '%.*s' and '%.*s' in a header "
                    "(with decimal commas, separate columns with ';')",
                    line, first->count - start, (int)strcspn(names[0], " "), names[0],
                    (int)strcspn(names[1], " "), names[1]);
}

// A column's heading in one line, or "".
static const char *heading_at(const HeaderReader *reader, size_t index, size_t place,
                              TableRow *row) {
    const bool whole = split_line(reader, index, row);
    // A row of units may leave its last cells empty.
    const bool ends_blank = row->count < reader->cells && reader->separator != ' ' &&
                            strchr(reader->header->lines[index].text, reader->separator);
    return index < reader->top && (whole || ends_blank) ? row->cells[place] : "";
}

// False if the heading's unit is faulty. A length may come from the scenario instead.
static bool check_heading(const HeaderReader *reader, int line, const char *heading,
                          HeadingVerdict verdict, Dimension wanted) {
    const Phrase excerpt = phrase_excerpt(heading);
    switch (verdict) {
    case HEADING_UNKNOWN_UNIT:
        return wanted != DIMENSION_TIME ||
               complain(reader->complaint,
                        "line %d: the unit of '%s' is unknown; use one such as s or ns", line,
                        excerpt.text);
    case HEADING_UNCLEAR_FACTOR:
        return complain(reader->complaint,
                        "line %d: the number in '%s' may multiply or divide; give one unit, such "
                        "as (%s)",
                        line, excerpt.text, wanted == DIMENSION_TIME ? "ns" : "um");
    case HEADING_WRONG_DIMENSION:
        return complain(reader->complaint, "line %d: the column '%s' must be %s; correct its unit",
                        line, excerpt.text, dimension_facts(wanted)->noun);
    default:
        return true;
    }
}

// Says why a column has no unit, if its name's heading or the nearest one seems to give one.
static bool check_lack(const HeaderReader *reader, size_t column, size_t place) {
    const char *names = reader->layout->names[column];
    const Dimension wanted = reader->layout->dimensions[column];
    const TableLine *lines = reader->header->lines;
    bool nearest = true;
    for (size_t index = 0; index < reader->top; index++) {
        TableRow row;
        const char *heading = heading_at(reader, index, place, &row);
        if ((nearest || heading_is_named(heading, names)) &&
            !check_heading(reader, lines[index].number, heading,
                           heading_unit(heading, names, wanted).verdict, wanted)) {
            return false;
        }
        nearest &= !*heading;
    }
    return !nearest || reader->separator != ' ' || reader->top == 0 ||
           !strpbrk(lines[0].text, "([") ||
           complain(reader->complaint,
                    "line %d: cannot match the header to the columns; separate them with commas or "
                    "tabs",
                    lines[0].number);
}

// Headings must agree. Remarks count only if no heading gives a unit.
static bool read_unit(const HeaderReader *reader, size_t column, TableColumns *columns) {
    const char *names = reader->layout->names[column];
    const Dimension wanted = reader->layout->dimensions[column];
    double found = 0, remarked = 0;
    for (size_t index = 0; index < reader->header->count; index++) {
        const TableLine *line = &reader->header->lines[index];
        TableRow row;
        const char *heading = heading_at(reader, index, columns->places[column], &row);
        const HeadingUnit unit = heading_unit(heading, names, wanted);
        if (found > 0 && unit.size > 0 && fabs(unit.size / found - 1) > 1e-9) {
            return complain(reader->complaint,
                            "line %d: '%s' has another unit than a line below it; keep one",
                            line->number, phrase_excerpt(heading).text);
        }
        found = found > 0 ? found : unit.size;
        if (remarked == 0 && unit.verdict == HEADING_NO_UNIT) {
            remarked = remark_unit(line->text, names, wanted);
        }
    }
    columns->units[column] = found > 0 ? found : remarked;
    return columns->units[column] > 0 || check_lack(reader, column, columns->places[column]);
}

static double signal_unit(const HeaderReader *reader, size_t place) {
    double size = 0;
    for (size_t index = 0; index < reader->top && size == 0; index++) {
        TableRow row;
        size = heading_signal_unit(heading_at(reader, index, place, &row));
    }
    return size;
}

bool header_read(const Header *header, TableLine first, char separator, const TableLayout *layout,
                 TableColumns *columns, Complaint *complaint) {
    TableRow row;
    row_split(&row, first.text, separator);
    HeaderReader reader = {.header = header,
                           .layout = layout,
                           .separator = separator,
                           .cells = row.count,
                           .complaint = complaint};
    if (!choose_columns(&reader, &row, first.number, columns)) {
        return false;
    }
    for (size_t column = 0; column < TABLE_COLUMNS; column++) {
        if (layout->dimensions[column] == DIMENSION_NONE) {
            columns->units[column] = signal_unit(&reader, columns->places[column]);
        } else if (!read_unit(&reader, column, columns)) {
            return false;
        }
    }
    return true;
}
