// The part of CUDA's driver interface that kernels/cuda uses: tensor maps, and copies through them.
#pragma once

#include <array>

#include "cuda_runtime.h"

using cuuint32_t = uint32_t;
using cuuint64_t = uint64_t;

enum CUresult { CUDA_SUCCESS };
enum CUtensorMapDataType {
    CU_TENSOR_MAP_DATA_TYPE_FLOAT32 = 4,
    CU_TENSOR_MAP_DATA_TYPE_FLOAT64 = 8
};
enum CUtensorMapOption {
    CU_TENSOR_MAP_INTERLEAVE_NONE,
    CU_TENSOR_MAP_SWIZZLE_NONE,
    CU_TENSOR_MAP_L2_PROMOTION_NONE,
    CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
};

struct CUtensorMap {
    static constexpr int RANK = 4;
    const char *first;
    uint64_t counts[RANK], strides[RANK]; // strides in bytes, from that of an element on
    uint32_t box[RANK];
};

CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
                                void *first, const cuuint64_t *counts, const cuuint64_t *strides,
                                const cuuint32_t *box, const cuuint32_t *steps, CUtensorMapOption,
                                CUtensorMapOption, CUtensorMapOption, CUtensorMapOption);

enum { cudaEnableDefault };

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             int flags);

// A barrier holds the number of its rounds, and below that the bytes that it still expects.
namespace simt {

void expect_bytes(uint64_t &barrier, uint32_t bytes);
void copy_box(uint64_t &barrier, void *to, const CUtensorMap &map,
              std::array<int32_t, CUtensorMap::RANK> corner);
void await_bytes(const uint64_t &barrier, uint32_t round);

} // namespace simt
