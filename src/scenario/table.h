// Reads two columns of numbers, as spreadsheets, instruments and scripts write them.
#pragma once

#include "core/pool.h"
#include "scenario/mistakes.h"
#include "scenario/units.h"

enum { TABLE_COLUMNS = 2 };

typedef struct {
    const char *names[TABLE_COLUMNS];    // what a header may call each column, separated by spaces
    Dimension dimensions[TABLE_COLUMNS]; // of a unit in the header; none: a signal in V or A
    size_t least_rows;
    bool rising; // the first column must, apart from rows that are repeated whole
} TableLayout;

typedef struct {
    double *columns[TABLE_COLUMNS];
    double units[TABLE_COLUMNS]; // the size of the unit that the header names, or 0
    size_t row_count;
} Table;

// The pool owns the columns. table_parse cuts up its text.
bool table_load(const char *path, const TableLayout *layout, Pool *pool, Table *table,
                Complaint *complaint);
bool table_parse(char *text, const TableLayout *layout, Pool *pool, Table *table,
                 Complaint *complaint);
