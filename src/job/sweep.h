// A job whose scenario has a [sweep]. No window opens.
#pragma once

#include "job/job.h"
#include "sweep/sweep_job.h"

SweepJob sweep_of_job(const Job *job, Cluster cluster);
// Checks every value, and the memory of the study. It takes the place of sweep_job_check.
Status sweep_check(SweepJob *sweep);
