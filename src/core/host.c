#include "core/host.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FOLDER_BYTES = PATH_MAX - 32 };

double host_number(const char *path, const char *label, double otherwise) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return otherwise;
    }
    double number = otherwise;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            char *start = line + strlen(label), *end = start;
            const double value = strtod(start, &end);
            number = end > start ? value : otherwise;
            break;
        }
    }
    fclose(file);
    return number;
}

// One of the first two numbers in a group's file. "max", -1 and no file all mean no limit.
static double read_limit(const char *folder, const char *name, int index) {
    char path[PATH_MAX], line[64] = "";
    snprintf(path, sizeof path, "%.*s/%s", MOST_FOLDER_BYTES, folder, name);
    FILE *file = fopen(path, "re");
    char *rest = file ? fgets(line, sizeof line, file) : NULL;
    double limit = 0;
    for (int k = 0; rest && k <= index; k++) {
        limit = strtod(rest, &rest);
    }
    if (file) {
        fclose(file);
    }
    return limit > 0 ? limit : INFINITY;
}

// Versions 2 and 1 name their files differently. fmin passes over the NaN of ∞ / ∞.
static void tighten(Quota *quota, const char *folder) {
    quota->bytes = fmin(quota->bytes, read_limit(folder, "memory.max", 0));
    quota->bytes = fmin(quota->bytes, read_limit(folder, "memory.limit_in_bytes", 0));
    quota->cores =
        fmin(quota->cores, read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1));
    quota->cores = fmin(quota->cores, read_limit(folder, "cpu.cfs_quota_us", 0) /
                                          read_limit(folder, "cpu.cfs_period_us", 0));
}

// A line is "number:controllers:group". Version 1 mounts each set of controllers under its name.
static void tighten_by_line(Quota *quota, char *line, const char *mount) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line || (*controllers && !strstr(controllers, "memory") && !strstr(controllers, "cpu"))) {
        return;
    }
    for (char *end = line + strcspn(line, "\n"); end; end = strrchr(line, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, line);
        tighten(quota, folder);
    }
}

Quota host_quota_in(const char *list_path, const char *mount) {
    Quota quota = {INFINITY, INFINITY};
    FILE *list = fopen(list_path, "re");
    if (!list) {
        return quota;
    }
    char line[PATH_MAX];
    while (fgets(line, sizeof line, list)) {
        tighten_by_line(&quota, line, mount);
    }
    fclose(list);
    return quota;
}

Quota host_quota(void) {
    return host_quota_in("/proc/self/cgroup", "/sys/fs/cgroup");
}

// OpenMP knows the affinity mask, but not the quota.
int host_threads(void) {
    const int threads = omp_get_max_threads();
    return getenv("OMP_NUM_THREADS") ? threads : (int)fmin(threads, ceil(host_quota().cores));
}

int host_limit_threads(int most) {
    const int before = omp_get_max_threads(), threads = host_threads();
    omp_set_num_threads(most > 0 && most < threads ? most : threads);
    return before;
}
