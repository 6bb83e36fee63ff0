// Assertions on the state and the traces of a run. A failure names the first element that differs.
#pragma once

#include "conformance/run.h"

void assert_same_bits(const Run *run, const Snapshot *expected);
// Equal but for rounding.
void assert_close(const Run *run, const Snapshot *expected);
