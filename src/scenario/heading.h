// The name and the unit in a column's heading, such as `time_s`, `Time (ns)`, `t / 1e-9 s` or
// `x in mm`. `names` is a list of words that spaces separate.
#pragma once

#include "scenario/units.h"

typedef enum {
    HEADING_NO_UNIT,
    HEADING_UNIT,
    HEADING_UNKNOWN_UNIT,   // it has brackets, but no unit
    HEADING_UNCLEAR_FACTOR, // a number may multiply or divide the unit
    HEADING_WRONG_DIMENSION
} HeadingVerdict;

typedef struct {
    HeadingVerdict verdict;
    double size; // in SI units; 0 unless there is a unit
} HeadingUnit;

bool heading_is_named(const char *heading, const char *names);
HeadingUnit heading_unit(const char *heading, const char *names, Dimension wanted);
// The size of a multiple of the volt or the ampere that the heading names, or 0.
double heading_signal_unit(const char *heading);

// The size of the unit that follows one of the names in a line that cannot be split into headings,
// such as `t (ns) I (A)` or `time unit: ps`, or 0.
double remark_unit(const char *line, const char *names, Dimension wanted);
