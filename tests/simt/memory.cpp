// Device memory comes from the heap, where ASan watches it, and starts as NaNs.
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "cuda_runtime.h"

constexpr size_t CAPACITY = size_t{4} << 30, ALIGNMENT = 256;

// Sizes by address, from the highest down, so that lower_bound finds the block that holds one.
static std::map<uintptr_t, size_t, std::greater<>> blocks;
static size_t used_bytes;
static std::mutex blocks_lock;

static bool is_on_device(const void *memory, size_t bytes) {
    const std::lock_guard lock(blocks_lock);
    const auto address = reinterpret_cast<uintptr_t>(memory);
    const auto block = blocks.lower_bound(address);
    return block != blocks.end() && address + bytes <= block->first + block->second;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    const std::lock_guard lock(blocks_lock);
    *free_bytes = CAPACITY - used_bytes;
    *total_bytes = CAPACITY;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    *memory = nullptr;
    if (bytes == 0) {
        return cudaSuccess;
    }
    const std::lock_guard lock(blocks_lock);
    if (bytes > CAPACITY - used_bytes || posix_memalign(memory, ALIGNMENT, bytes) != 0) {
        return cudaErrorMemoryAllocation;
    }
    std::memset(*memory, 0xff, bytes);
    blocks[reinterpret_cast<uintptr_t>(*memory)] = bytes;
    used_bytes += bytes;
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    cudaStreamSynchronize(cudaStreamPerThread);
    const std::lock_guard lock(blocks_lock);
    const auto block = blocks.find(reinterpret_cast<uintptr_t>(memory));
    if (block == blocks.end()) {
        return memory == nullptr ? cudaSuccess : cudaErrorInvalidValue;
    }
    used_bytes -= block->second;
    blocks.erase(block);
    std::free(memory);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **memory, size_t bytes) {
    *memory = std::malloc(bytes);
    return *memory ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFreeHost(void *memory) {
    std::free(memory);
    return cudaSuccess;
}

// As in CUDA for memory that is not pinned, an upload is done with the host's bytes on return.
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    if (bytes == 0) {
        return cudaSuccess;
    }
    const bool is_upload = kind == cudaMemcpyHostToDevice;
    if (is_on_device(to, bytes) == (kind == cudaMemcpyDeviceToHost) ||
        is_on_device(from, bytes) == is_upload) {
        return cudaErrorInvalidValue;
    }
    if (!is_upload) {
        return simt::enqueue(stream, [=] { std::memcpy(to, from, bytes); });
    }
    const char *first = static_cast<const char *>(from);
    return simt::enqueue(stream, [to, staged = std::vector<char>(first, first + bytes)] {
        std::memcpy(to, staged.data(), staged.size());
    });
}

cudaError_t cudaMemsetAsync(void *memory, int byte, size_t bytes, cudaStream_t stream) {
    if (bytes == 0) {
        return cudaSuccess;
    }
    if (!is_on_device(memory, bytes)) {
        return cudaErrorInvalidValue;
    }
    return simt::enqueue(stream, [=] { std::memset(memory, byte, bytes); });
}
