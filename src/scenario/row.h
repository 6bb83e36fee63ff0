// One line of a table, as cells and numbers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ROW_SEPARATORS "\t;|, "

enum { ROW_BYTES = 1024, ROW_CELLS = 32 };

typedef struct {
    char text[ROW_BYTES];
    const char *cells[ROW_CELLS]; // trimmed and without quotes; "" past the last
    size_t count;                 // up to the last cell that is not empty
} TableRow;

// A space as the separator stands for any run of blanks. The line is shorter than ROW_BYTES.
void row_split(TableRow *row, const char *line, char separator);

// How a cell marks its decimals. In 1,234 the comma may also group thousands.
typedef enum { MARK_NONE, MARK_POINT, MARK_COMMA, MARK_UNCLEAR, MARK_COUNT } DecimalMark;

// False unless the whole cell is one finite number.
bool cell_number(const char *cell, double *number, DecimalMark *mark);

// The cells that hold numbers, and those that hold anything else.
typedef struct {
    size_t numbers, others;
} CellCounts;

CellCounts row_count_cells(const TableRow *row);
// A spreadsheet's errors, such as #N/A and #DIV/0!, are no comments.
bool row_is_comment(const char *line);
