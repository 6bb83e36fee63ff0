// A stream runs its work as late as CUDA allows: only when the host waits for it. So a result that
// is used without that wait is stale. There is no default stream.
#include <set>
#include <utility>
#include <vector>

#include "cuda_runtime.h"

struct CUstream_st {
    std::vector<simt::Work> pending;
};

static std::set<cudaStream_t> streams;

cudaError_t simt::enqueue(cudaStream_t stream, Work work) {
    if (streams.count(stream) == 0) {
        return cudaErrorInvalidValue;
    }
    stream->pending.push_back(std::move(work));
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned /*flags*/) {
    *stream = new CUstream_st;
    streams.insert(*stream);
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    if (streams.count(stream) == 0) {
        return cudaErrorInvalidValue;
    }
    for (const simt::Work &work : std::exchange(stream->pending, {})) {
        work();
    }
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    const cudaError_t error = cudaStreamSynchronize(stream);
    if (streams.erase(stream) > 0) {
        delete stream;
    }
    return error;
}

cudaError_t cudaDeviceSynchronize() {
    for (cudaStream_t stream : streams) {
        cudaStreamSynchronize(stream);
    }
    return cudaSuccess;
}
