// Options as text, for the library's callers and the program's flags alike.
#pragma once

#include "job/job.h"

// A whole number from 0 to `most`, or -1.
int setting_count(const char *text, int most);

// Sets one of the options of fdtd_set_option. A path is not copied. A value that is refused changes
// nothing.
Status setting_apply(JobOptions *options, const char *name, const char *value, Report *report);

// Puts the options in place of the scenario's [output] keys, and names its folder.
Status settings_apply_output(const JobOptions *options, Scenario *scenario, Report *report);
