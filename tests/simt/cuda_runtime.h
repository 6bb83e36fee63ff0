// The part of CUDA that kernels/cuda uses, emulated on the CPU, one kernel at a time. See
// docs/testing.md.
#pragma once

#include <cstddef>
#include <tuple>

#include "device.h"

#define CUDART_VERSION 13000

enum cudaError_t {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInvalidConfiguration,
    cudaErrorInvalidDevice,
};

const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();

struct cudaDeviceProp {
    char name[256];
    int major, minor;
    char uuid[16];
};

cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);

enum cudaDeviceAttr {
    cudaDevAttrComputeCapabilityMajor,
    cudaDevAttrMultiProcessorCount,
    cudaDevAttrMaxSharedMemoryPerBlockOptin
};
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel, cudaFuncAttribute, int bytes) {
    return (size_t)bytes <= simt::MOST_SHARED_BYTES ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);

using cudaStream_t = struct Stream *;
using cudaEvent_t = struct Event *;

extern Stream *const cudaStreamPerThread;
enum { cudaStreamNonBlocking = 1, cudaEventDisableTiming };

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *most);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);

cudaError_t cudaStreamSynchronize(cudaStream_t stream);

enum cudaMemcpyKind { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost, cudaMemcpyDefault };

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);
cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaFree(void *memory);
cudaError_t cudaMallocHost(void **memory, size_t bytes);
cudaError_t cudaFreeHost(void *memory);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void *memory, int byte, size_t bytes, cudaStream_t stream);

// There is no other process to share memory with.
struct cudaIpcMemHandle_t {};
enum { cudaIpcMemLazyEnablePeerAccess };

inline cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t * /*handle*/, void * /*memory*/) {
    return cudaErrorInvalidValue;
}

inline cudaError_t cudaIpcOpenMemHandle(void ** /*memory*/, cudaIpcMemHandle_t /*handle*/,
                                        unsigned /*flags*/) {
    return cudaErrorInvalidValue;
}

inline cudaError_t cudaIpcCloseMemHandle(void * /*memory*/) {
    return cudaErrorInvalidValue;
}

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    struct cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};

namespace simt {

cudaError_t enqueue(cudaStream_t stream, Work work);
cudaError_t launch(const cudaLaunchConfig_t &config, Work kernel);

} // namespace simt

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a parameter may well be a pointer
    static_assert((sizeof(Parameters) + ... + 0) <= 4096, "CUDA limits a kernel's parameters");
    const std::tuple<Parameters...> copies(std::forward<Arguments>(arguments)...);
    return simt::launch(*config, [kernel, copies] { std::apply(kernel, copies); });
}
