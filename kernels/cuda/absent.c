// Stands in for the CUDA back end in a build without nvcc.
#include "core/backend.h"

static const char *probe(int device, DeviceInfo *info) {
    (void)device;
    (void)info;
    return "this build has no CUDA; install the CUDA Toolkit, 11.8 or later, and run make again";
}

const BackendCalls cuda_backend = {.probe = probe};

int cuda_device_count(void) {
    return 0;
}
