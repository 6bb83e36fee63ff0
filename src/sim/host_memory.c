#include "sim/host_memory.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>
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

double host_stack_bytes(void) {
    pthread_attr_t defaults;
    size_t bytes = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
    return (double)bytes;
}

void host_memory_economize(void) {
    if (isfinite(resource_limit(RLIMIT_AS))) {
        mallopt(M_ARENA_MAX, 1);
    }
}

// Stacks are hardly touched, so only the resource limits count them.
double host_memory_free(int threads) {
    const double missing = fmax(threads - host_number("/proc/self/status", "Threads:", 1), 0);
    const double stacks = missing * host_stack_bytes();
    double bytes = KIB * host_number("/proc/meminfo", "MemAvailable:", INFINITY);
    bytes = fmin(bytes, host_quota().bytes - own_bytes("RssAnon:"));
    bytes = fmin(bytes, resource_limit(RLIMIT_AS) - own_bytes("VmSize:") - stacks);
    bytes = fmin(bytes, resource_limit(RLIMIT_DATA) - own_bytes("VmData:") - stacks);
    return fmax(bytes, 0);
}
