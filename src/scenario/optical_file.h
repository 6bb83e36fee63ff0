// Reads optical constants as people download or export them.
#pragma once

#include "scenario/optical_heading.h"

// A name that ends in .yml or .yaml is a file of refractiveindex.info, and any other a table.
// `unit` is the scenario's. The pool owns the result, which is NULL after a complaint.
const OpticalData *optical_load(const char *path, SpectralUnit unit, Pool *pool,
                                Complaint *complaint);

// One or more blocks of rows, each below its own header. It cuts up its text.
bool optical_table_parse(char *text, SpectralUnit unit, OpticalDraft *draft, Complaint *complaint);
bool optical_yaml_parse(const char *text, OpticalDraft *draft, Complaint *complaint);
