// A job whose scenario has a [sweep].
#pragma once

#include "job/job.h"
#include "sweep/sweep_job.h"

SweepJob sweep_of_job(const Job *job, Cluster cluster);
// Checks every value, and the memory of the study. It takes the place of sweep_job_check.
Status sweep_check(SweepJob *sweep);
// sweep_job_run, with a window if there is a display. That closes at the end, unless the user has
// asked it to stay. Closing it earlier raises SIGTERM, which the caller must take as an interrupt.
Status sweep_run_in_window(SweepJob *sweep);
