// The S-matrix of the excited ports.
#pragma once

#include "analysis/result.h"
#include "sim/record.h"

// Fills one result for each port, and then that of the matrix.
Status network_measure(const Record *record, Pool *pool, Result *results, Report *report);

typedef enum { NETWORK_ABS, NETWORK_DB, NETWORK_PHASE, NETWORK_PARTS } NetworkPart;

// Of the matrix's result: the wave that leaves a port in the run of one of the scenario's sources.
const Column *network_column(const Result *result, const Scenario *scenario, size_t run,
                             size_t port, NetworkPart part);
// False while that run has sent no waves, as before its turn.
bool network_has_run(const Result *result, const Scenario *scenario, size_t run);
