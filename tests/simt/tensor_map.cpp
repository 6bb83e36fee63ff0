// Copies through tensor maps. They happen at once, and are checked against the hardware's rules.
#include "cuda.h"

// NOLINTNEXTLINE(readability-function-size): the parameters are CUDA's
CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
                                void *first, const cuuint64_t *counts, const cuuint64_t *strides,
                                const cuuint32_t *box, const cuuint32_t *, CUtensorMapOption,
                                CUtensorMapOption, CUtensorMapOption, CUtensorMapOption) {
    map->first = static_cast<const char *>(first);
    bool valid = rank == CUtensorMap::RANK && (uintptr_t)first % 16 == 0 && box[0] * type % 16 == 0;
    for (int d = 0; valid && d < CUtensorMap::RANK; d++) {
        map->counts[d] = counts[d];
        map->strides[d] = d == 0 ? (uint64_t)type : strides[d - 1];
        map->box[d] = box[d];
        valid =
            counts[d] > 0 && box[d] > 0 && box[d] <= 256 && (d == 0 || strides[d - 1] % 16 == 0);
    }
    if (!valid) {
        simt::fail("a tensor map that the hardware cannot follow");
    }
    return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *, void **function, unsigned, int) {
    *function = reinterpret_cast<void *>(cuTensorMapEncodeTiled);
    return cudaSuccess;
}

void simt::expect_bytes(uint64_t &barrier, uint32_t bytes) {
    barrier += (uint64_t{1} << 32) + bytes;
}

void simt::copy_box(uint64_t &barrier, void *to, const CUtensorMap &map,
                    std::array<int32_t, CUtensorMap::RANK> corner) {
    char *next = static_cast<char *>(to);
    if ((next - dynamic_shared) % 128 != 0 || corner[0] * map.strides[0] % 16 != 0) {
        fail("a box that is not aligned");
    }
    const size_t element = map.strides[0], row_bytes = map.box[0] * element;
    const int64_t from = std::max(corner[0], 0),
                  until =
                      std::min<int64_t>(corner[0] + (int64_t)map.box[0], (int64_t)map.counts[0]);
    for (uint32_t row = 0; row < map.box[1] * map.box[2] * map.box[3]; row++, next += row_bytes) {
        uint64_t offset = from * element;
        bool exists = from < until;
        for (uint32_t d = 1, rest = row; d < CUtensorMap::RANK; rest /= map.box[d++]) {
            const auto index = (uint64_t)(corner[d] + (int64_t)(rest % map.box[d]));
            exists = exists && index < map.counts[d];
            offset += index * map.strides[d];
        }
        std::memset(next, 0, row_bytes);
        if (exists) {
            std::memcpy(next + (from - corner[0]) * element, map.first + offset,
                        (until - from) * element);
        }
        barrier -= row_bytes;
    }
}

void simt::await_bytes(const uint64_t &barrier, uint32_t round) {
    if (barrier != (round + uint64_t{1}) << 32) {
        fail("a wait for bytes that never arrive");
    }
}
