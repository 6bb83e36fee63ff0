// cub::BlockReduce, with CUB's contract: only thread 0 gets the result, and the storage needs a
// barrier before it is used again.
#pragma once

#include <cuda_runtime.h>

namespace cub {

template <class Value, int THREADS>
class BlockReduce {
  public:
    struct TempStorage {
        Value values[THREADS];
    };

    explicit BlockReduce(TempStorage &shared) : storage(shared) {
    }

    template <class Combine>
    Value Reduce(Value value, Combine combine) {
        if (blockDim.x != THREADS || blockDim.y * blockDim.z != 1) {
            simt::fail("the block's shape is not the one that BlockReduce was given");
        }
        storage.values[threadIdx.x] = value;
        __syncthreads();
        if (threadIdx.x != 0) {
            std::memset(&value, 0xff, sizeof value);
            return value;
        }
        for (int thread = 1; thread < THREADS; thread++) {
            value = combine(value, storage.values[thread]);
        }
        return value;
    }

  private:
    TempStorage &storage;
};

} // namespace cub
