// The one stream runs its work as late as CUDA allows: only when the host waits for it. So a result
// that is used without that wait is stale.
#include <utility>
#include <vector>

#include "cuda_runtime.h"

static std::vector<simt::Work> pending;

cudaError_t simt::enqueue(cudaStream_t stream, Work work) {
    if (stream != cudaStreamPerThread) {
        return cudaErrorInvalidValue;
    }
    pending.push_back(std::move(work));
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return stream == cudaStreamPerThread ? cudaDeviceSynchronize() : cudaErrorInvalidValue;
}

cudaError_t cudaDeviceSynchronize() {
    for (const simt::Work &work : std::exchange(pending, {})) {
        work();
    }
    return cudaSuccess;
}
