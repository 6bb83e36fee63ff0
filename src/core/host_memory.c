#include "core/host_memory.h"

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

double host_machine_free(void) {
    const double available = KIB * host_number("/proc/meminfo", "MemAvailable:", INFINITY);
    return fmax(fmin(available, host_quota().bytes - own_bytes("RssAnon:")), 0);
}

// Stacks are hardly touched, so only the resource limits count them.
double host_process_free(int threads) {
    const double missing = fmax(threads - host_number("/proc/self/status", "Threads:", 1), 0);
    const double bytes = fmin(resource_limit(RLIMIT_AS) - own_bytes("VmSize:"),
                              resource_limit(RLIMIT_DATA) - own_bytes("VmData:"));
    return fmax(bytes - missing * host_stack_bytes(), 0);
}

double host_memory_free(int threads) {
    return fmin(host_machine_free(), host_process_free(threads));
}
