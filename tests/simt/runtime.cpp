// The one emulated device: its description, its error texts and its limits.
#include <utility>
#include <vector>

#include "cuda_runtime.h"

const char *cudaGetErrorString(cudaError_t error) {
    static const char *const TEXTS[] = {
        "no error",
        "invalid argument",
        "out of memory",
        "invalid configuration argument",
        "invalid device ordinal",
    };
    return TEXTS[error];
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = 13000;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
    return cudaErrorInvalidDevice;
}

cudaError_t cudaGetLastError() {
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    *properties = {"emulated GPU", 9, 0, {}};
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    *value = attribute == cudaDevAttrComputeCapabilityMajor ? 9
             : attribute == cudaDevAttrMultiProcessorCount  ? 3
                                                            : (int)simt::MOST_SHARED_BYTES;
    return cudaSetDevice(device);
}

static bool fits(dim3 shape, dim3 limit) {
    return shape.x >= 1 && shape.y >= 1 && shape.z >= 1 && shape.x <= limit.x &&
           shape.y <= limit.y && shape.z <= limit.z;
}

cudaError_t simt::launch(const cudaLaunchConfig_t &config, Work kernel) {
    const dim3 grid = config.gridDim, block = config.blockDim;
    if (!fits(grid, {INT32_MAX, UINT16_MAX, UINT16_MAX}) ||
        !fits(block, {MOST_THREADS, MOST_THREADS, 64}) ||
        block.x * block.y * block.z > MOST_THREADS || config.dynamicSmemBytes > MOST_SHARED_BYTES) {
        return cudaErrorInvalidConfiguration;
    }
    return enqueue(config.stream,
                   [grid, block, bytes = config.dynamicSmemBytes, body = std::move(kernel)] {
                       std::vector<char> shared(bytes, -1); // NaNs, where ASan watches them
                       dynamic_shared = shared.data();
                       run_grid(grid, block, body);
                   });
}
