// Device memory comes from the heap, where ASan watches it, and starts as NaNs.
#include <cstdlib>
#include <map>
#include <vector>

#include "cuda_runtime.h"

namespace {

constexpr size_t CAPACITY = size_t{4} << 30, ALIGNMENT = 256;

class Heap {
    // From the highest address down, so that lower_bound finds the block that holds an address.
    std::map<uintptr_t, size_t, std::greater<>> blocks;

  public:
    size_t free_bytes = CAPACITY;

    cudaError_t allocate(void **memory, size_t bytes) {
        *memory = nullptr;
        if (bytes == 0) {
            return cudaSuccess;
        }
        if (bytes > free_bytes || posix_memalign(memory, ALIGNMENT, bytes) != 0) {
            return simt::raise(cudaErrorMemoryAllocation);
        }
        std::memset(*memory, 0xff, bytes);
        blocks[reinterpret_cast<uintptr_t>(*memory)] = bytes;
        free_bytes -= bytes;
        return cudaSuccess;
    }

    cudaError_t release(void *memory) {
        const auto block = blocks.find(reinterpret_cast<uintptr_t>(memory));
        if (block == blocks.end()) {
            return memory == nullptr ? cudaSuccess : simt::raise(cudaErrorInvalidValue);
        }
        cudaDeviceSynchronize();
        free_bytes += block->second;
        blocks.erase(block);
        std::free(memory);
        return cudaSuccess;
    }

    bool holds(const void *memory, size_t bytes) const {
        const auto address = reinterpret_cast<uintptr_t>(memory);
        const auto block = blocks.lower_bound(address);
        return block != blocks.end() && address + bytes <= block->first + block->second;
    }
};

Heap device, pinned;

} // namespace

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = device.free_bytes;
    *total_bytes = CAPACITY;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    return device.allocate(memory, bytes);
}

cudaError_t cudaMallocHost(void **memory, size_t bytes) {
    return pinned.allocate(memory, bytes);
}

cudaError_t cudaFree(void *memory) {
    return device.release(memory);
}

cudaError_t cudaFreeHost(void *memory) {
    return pinned.release(memory);
}

// As in CUDA, the call is done with host memory that is not pinned by the time it returns.
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    if (bytes == 0) {
        return cudaSuccess;
    }
    const bool to_device = kind != cudaMemcpyDeviceToHost;
    const bool from_device = kind != cudaMemcpyHostToDevice;
    if (device.holds(to, bytes) != to_device || device.holds(from, bytes) != from_device) {
        return simt::raise(cudaErrorInvalidValue);
    }
    if (!from_device && !pinned.holds(from, bytes)) {
        const char *first = static_cast<const char *>(from);
        simt::enqueue(stream, [to, staged = std::vector<char>(first, first + bytes)] {
            std::memcpy(to, staged.data(), staged.size());
        });
        return cudaSuccess;
    }
    simt::enqueue(stream, [=] { std::memcpy(to, from, bytes); });
    return to_device || pinned.holds(to, bytes) ? cudaSuccess : cudaStreamSynchronize(stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    const cudaError_t error = cudaMemcpyAsync(to, from, bytes, kind);
    return error == cudaSuccess ? cudaStreamSynchronize(nullptr) : error;
}

cudaError_t cudaMemsetAsync(void *memory, int byte, size_t bytes, cudaStream_t stream) {
    if (bytes == 0) {
        return cudaSuccess;
    }
    if (!device.holds(memory, bytes)) {
        return simt::raise(cudaErrorInvalidValue);
    }
    simt::enqueue(stream, [=] { std::memset(memory, byte, bytes); });
    return cudaSuccess;
}

// Despite its name, this does not wait either.
cudaError_t cudaMemset(void *memory, int byte, size_t bytes) {
    return cudaMemsetAsync(memory, byte, bytes);
}
