#pragma once

#include "cli/console.h"
#include "job/job.h"

// A job that shows its messages and progress on the console, and that signals interrupt.
Job console_job(Console *console, Scenario *scenario, const JobOptions *options);
