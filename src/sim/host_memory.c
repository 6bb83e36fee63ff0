#include "sim/host_memory.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { KIB = 1024 };

// The number after `label` on the first line that starts with it, or `otherwise`.
static double read_number(const char *path, const char *label, double otherwise) {
    FILE *file = fopen(path, "r");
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

static double own_bytes(const char *label) {
    return KIB * read_number("/proc/self/status", label, 0);
}

// The least limit of a group and of those above it. This shortens `group`.
static double least_limit(const char *root, char *group, const char *file) {
    double least = INFINITY;
    char *end = group + strlen(group);
    while (end) {
        *end = '\0';
        char path[PATH_MAX + 64];
        snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        least = fmin(least, read_number(path, "", INFINITY));
        end = strrchr(group, '/');
    }
    return least;
}

static double control_group_limit(void) {
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file) {
        return INFINITY;
    }
    double limit = INFINITY;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (strncmp(line, "0::", strlen("0::")) == 0) {
            limit = fmin(limit, least_limit("/sys/fs/cgroup", line + strlen("0::"), "memory.max"));
        } else if (version_1) {
            limit = fmin(limit, least_limit("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                            "memory.limit_in_bytes"));
        }
    }
    fclose(file);
    return limit;
}

static double resource_limit(int resource) {
    struct rlimit limit;
    const bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? (double)limit.rlim_cur : INFINITY;
}

double host_memory_free(void) {
    double bytes = KIB * read_number("/proc/meminfo", "MemAvailable:", INFINITY);
    bytes = fmin(bytes, control_group_limit() - own_bytes("RssAnon:"));
    bytes = fmin(bytes, resource_limit(RLIMIT_AS) - own_bytes("VmSize:"));
    bytes = fmin(bytes, resource_limit(RLIMIT_DATA) - own_bytes("VmData:"));
    return fmax(bytes, 0);
}
