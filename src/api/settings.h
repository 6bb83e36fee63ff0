// Options as text, for the library's callers and the program's flags alike.
#pragma once

#include "sim/simulation.h"

// A whole number from 0 to `most`, or -1.
int setting_count(const char *text, int most);
// "--NAME takes WANTED, not 'VALUE'"
Status setting_refuse(Report *report, const char *name, const char *wanted, const char *value);

// Sets "device", "threads" or "kernels". A value that is refused changes nothing.
Status setting_apply(SimulationOptions *options, const char *name, const char *value,
                     Report *report);
