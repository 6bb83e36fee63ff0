#include "sim/host_memory.h"

#include <math.h>
#include <stdbool.h>
#include <sys/resource.h>

#include "core/host.h"

enum { KIB = 1024 };

static double own_bytes(const char *label) {
    return KIB * host_number("/proc/self/status", label, 0);
}

static double resource_limit(int resource) {
    struct rlimit limit;
    const bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? (double)limit.rlim_cur : INFINITY;
}

double host_memory_free(void) {
    double bytes = KIB * host_number("/proc/meminfo", "MemAvailable:", INFINITY);
    bytes = fmin(bytes, host_quota().bytes - own_bytes("RssAnon:"));
    bytes = fmin(bytes, resource_limit(RLIMIT_AS) - own_bytes("VmSize:"));
    bytes = fmin(bytes, resource_limit(RLIMIT_DATA) - own_bytes("VmData:"));
    return fmax(bytes, 0);
}
