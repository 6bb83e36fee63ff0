#include "cuda/device.cuh"

#include <algorithm>
#include <iterator>

CudaDevice::CudaDevice(int device_number) : number(device_number) {
    select();
}

CudaDevice::~CudaDevice() {
    select();
    for (void *memory : allocations) {
        cudaFree(memory);
    }
}

void CudaDevice::select() {
    check(cudaSetDevice(number));
}

GpuLimits CudaDevice::limits() {
    int multiprocessors = 1, capability = 0, shared_bytes = 0;
    check(cudaDeviceGetAttribute(&capability, cudaDevAttrComputeCapabilityMajor, number));
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, number));
    check(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, number));
    return {multiprocessors, capability, (size_t)shared_bytes};
}

void CudaDevice::check(cudaError_t result) {
    error = failed() ? error : result;
}

Status CudaDevice::finish(Report *report) {
    check(cudaStreamSynchronize(cudaStreamPerThread));
    if (error == cudaErrorMemoryAllocation) {
        return report_failure(report, "the GPU ran out of memory; close other programs that use "
                                      "it, use a larger cell, or run with --device cpu");
    }
    return failed() ? report_failure(report, "a GPU call failed (%s); run with --device cpu",
                                     cudaGetErrorString(error))
                    : STATUS_OK;
}

void *CudaDevice::allocate_zeroed(size_t bytes) {
    if (failed() || bytes == 0) {
        return nullptr;
    }
    void **slot = std::find(std::begin(allocations), std::end(allocations), nullptr);
    check(slot == std::end(allocations) ? cudaErrorMemoryAllocation : cudaMalloc(slot, bytes));
    if (failed()) {
        return nullptr;
    }
    clear(*slot, bytes);
    allocated += bytes;
    return *slot;
}

void CudaDevice::clear(void *memory, size_t bytes) {
    if (!failed() && bytes > 0) {
        check(cudaMemsetAsync(memory, 0, bytes, cudaStreamPerThread));
    }
}

void CudaDevice::release(void *memory) {
    if (memory) {
        check(cudaStreamSynchronize(cudaStreamPerThread));
        check(cudaFree(memory));
        *std::find(std::begin(allocations), std::end(allocations), memory) = nullptr;
    }
}

// Host memory is pageable, so it has been read when the call returns.
void CudaDevice::copy_in(void *to, const void *host, size_t bytes) {
    if (!failed() && bytes > 0) {
        check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread));
    }
}

void CudaDevice::copy_out(void *host, const void *from, size_t bytes) {
    if (!failed() && bytes > 0) {
        check(cudaMemcpyAsync(host, from, bytes, cudaMemcpyDeviceToHost, cudaStreamPerThread));
    }
}
