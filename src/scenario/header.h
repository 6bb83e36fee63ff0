// What the lines above a table's numbers say: which columns to take, and their units.
#pragma once

#include "scenario/row.h"
#include "scenario/table.h"

enum { HEADER_LINES = 32 };

typedef struct {
    const char *text;
    int number;
} TableLine;

// The last lines with text before the numbers, from the nearest upwards. Starts zeroed.
typedef struct {
    TableLine lines[HEADER_LINES];
    size_t count;
} Header;

typedef struct {
    size_t places[TABLE_COLUMNS]; // among a row's cells
    double units[TABLE_COLUMNS];  // as in Table
    size_t width;                 // the most cells that a row may have
} TableColumns;

void header_add(Header *header, TableLine line);
// `first` is the first row of numbers, and `separator` splits it.
bool header_read(const Header *header, TableLine first, char separator, const TableLayout *layout,
                 TableColumns *columns, Complaint *complaint);
