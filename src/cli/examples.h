// The scenarios of configs/, and the files that they read, built into the program.
#pragma once

#include "export/examples.h"

extern const Examples BUILT_IN_EXAMPLES;

// Prints each name with the first sentence of its scenario.
void examples_list(void);

// Prints a scenario. The images and tables that it reads are written into the working folder,
// where the printed scenario is expected to go; no file there is replaced.
Status example_print(const char *name, Report *report);
