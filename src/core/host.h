// What this process may use of its machine.
#pragma once

// The number after `label` on the first line of a file that starts with it, or `otherwise`.
double host_number(const char *path, const char *label, double otherwise);

typedef struct {
    double bytes, cores; // infinite where there is no limit
} Quota;

// The least limits of the control groups that a file lists, and of the groups above them.
Quota host_quota_in(const char *list_path, const char *mount);
// Those of this process.
Quota host_quota(void);

// OMP_NUM_THREADS, or else the cores of the affinity mask, as far as the quota covers them.
int host_threads(void);
// Keeps this thread's OpenMP loops within host_threads(), and within `most` unless that is 0.
// Returns their number of threads before.
int host_limit_threads(int most);
