#include "scenario/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>

#include "core/list.h"
#include "scenario/text.h"

#define DIGITS "0123456789"

// Cuts off the first cell, and gives the rest of the line or NULL.
static char *cut_cell(char **cell, char separator) {
    const char *ends = separator == ' ' ? " \t" : (const char[]){separator, '\0'};
    *cell += strspn(*cell, separator == '\t' ? " " : " \t");
    char *closing = **cell == '"' ? strchr(*cell + 1, '"') : NULL;
    char *rest = closing ? closing : *cell;
    strsep(&rest, ends);
    *cell = text_trim(*cell);
    if (closing && closing[1] == '\0') {
        *closing = '\0';
        *cell = text_trim(*cell + 1);
    }
    return rest;
}

void row_split(TableRow *row, const char *line, char separator) {
    char *rest = row->text;
    *stpncpy(rest, line, ROW_BYTES - 1) = '\0';
    row->count = 0;
    for (size_t k = 0; k < ROW_CELLS; k++) {
        char *cell = rest;
        rest = cell ? cut_cell(&cell, separator) : NULL;
        row->cells[k] = cell ? cell : "";
        row->count = *row->cells[k] ? k + 1 : row->count;
    }
}

static DecimalMark decimal_mark(const char *number) {
    number += strspn(number, "+-");
    const size_t whole = strspn(number, DIGITS);
    if (number[whole] != ',') {
        return number[whole] == '.' ? MARK_POINT : MARK_NONE;
    }
    const char *decimals = number + whole + 1;
    const bool may_group = whole >= 1 && whole <= 3 && *number != '0' &&
                           strspn(decimals, DIGITS) == 3 && decimals[3] == '\0';
    return may_group ? MARK_UNCLEAR : MARK_COMMA;
}

static char in_ascii(ucs4_t character) {
    if (character < 0x80) {
        return (char)character;
    }
    const int digit = uc_decimal_value(character);
    return (char)(digit >= 0 ? '0' + digit : uc_is_property_dash(character) ? '-' : '?');
}

bool cell_number(const char *cell, double *number, DecimalMark *mark) {
    char plain[ROW_BYTES];
    size_t length = 0;
    while (*cell) {
        plain[length++] = in_ascii(text_next_character(&cell));
    }
    plain[length] = '\0';
    *mark = decimal_mark(plain);
    char *end = strchr(plain, ',');
    if (end) {
        *end = '.';
    }
    *number = strtod(plain, &end) + 0.0;
    return length > 0 && !*end && strspn(plain, DIGITS "+-.eE") == length && isfinite(*number);
}

CellCounts row_count_cells(const TableRow *row) {
    CellCounts counts = {0};
    for (size_t k = 0; k < row->count; k++) {
        double number;
        DecimalMark mark;
        const bool numeric = cell_number(row->cells[k], &number, &mark);
        counts.numbers += numeric;
        counts.others += !numeric && *row->cells[k];
    }
    return counts;
}

bool row_is_comment(const char *line) {
    line += strspn(line, " \t;");
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (size_t k = 0; k < COUNT_OF(errors); k++) {
        if (strncmp(line, errors[k], strlen(errors[k])) == 0) {
            return false;
        }
    }
    return *line == '#' || *line == '%';
}
