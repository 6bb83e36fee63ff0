// Hands a sweep's runs to the ranks as they come free. The leader makes its share too, and alone
// writes files. The others only ever ask, and it only ever answers, so there can be no deadlock.
#pragma once

#include "sweep/journal.h"
#include "sweep/worker_pool.h"

// Makes the runs that the journal lacks, until an interrupt, and marks those that fail. If the work
// has no runs, it only tells the other ranks to end. The leader calls it exactly once.
Status dispatch_lead(const SweepSetup *setup, SweepWork work, Journal *journal, bool *failed);
// All that the other ranks do.
Status dispatch_follow(const SweepSetup *setup);
