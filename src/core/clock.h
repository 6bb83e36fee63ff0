#pragma once

// Seconds of wall time since some fixed moment.
double clock_seconds(void);
