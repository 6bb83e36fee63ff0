// Deals a sweep's runs to the processes as they come free. The leader runs its share too, and alone
// writes files. The others only ever ask, and it only ever answers, so that nobody waits in a ring.
#pragma once

#include "cli/crew.h"
#include "sweep/journal.h"

// Makes the runs that the journal lacks, until a signal comes, and marks those that fail. With a
// briefing of no runs it only sends the others home. The leader calls it exactly once.
Status deal_lead(const Venue *venue, Briefing briefing, Journal *journal, bool *failed);
// All that the other processes do.
Status deal_follow(const Venue *venue);
