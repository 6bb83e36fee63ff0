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
    if (side) {
        cudaStreamDestroy(side);
        cudaEventDestroy(event);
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
    wait();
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
        check(cudaMemsetAsync(memory, 0, bytes, stream));
    }
}

void CudaDevice::release(void *memory) {
    if (memory) {
        wait();
        check(cudaFree(memory));
        *std::find(std::begin(allocations), std::end(allocations), memory) = nullptr;
    }
}

// Pageable memory has been read when the call returns.
void CudaDevice::copy_in(void *to, const void *host, size_t bytes) {
    if (!failed() && bytes > 0) {
        check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, stream));
    }
}

void CudaDevice::copy_out(void *host, const void *from, size_t bytes) {
    if (!failed() && bytes > 0) {
        check(cudaMemcpyAsync(host, from, bytes, cudaMemcpyDeviceToHost, stream));
    }
}

void CudaDevice::copy_across(void *to, const void *from, size_t bytes) {
    if (!failed() && bytes > 0) {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    }
}

void CudaDevice::order(cudaStream_t earlier, cudaStream_t later) {
    if (!failed()) {
        check(cudaEventRecord(event, earlier));
        check(cudaStreamWaitEvent(later, event, 0));
    }
}

void CudaDevice::fork() {
    if (!side) {
        int least = 0, most = 0;
        check(cudaDeviceGetStreamPriorityRange(&least, &most));
        check(cudaStreamCreateWithPriority(&side, cudaStreamNonBlocking, most));
        check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    }
    order(cudaStreamPerThread, side);
}

void CudaDevice::join() {
    order(side, cudaStreamPerThread);
}

void CudaDevice::wait() {
    check(cudaStreamSynchronize(stream));
}
