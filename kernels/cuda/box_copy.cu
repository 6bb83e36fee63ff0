#include "cuda/box_copy.cuh"

#if CUDART_VERSION >= 12050

// The program links no driver library, so that it starts on a machine without one.
static auto encoder() {
    static void *const function = [] {
        void *found = nullptr;
        cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000,
                                         cudaEnableDefault);
        return found;
    }();
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

bool can_copy_boxes(CudaDevice &device) {
    return device.limits().capability >= 9 && encoder();
}

BoxMap map_boxes(CudaDevice &device, Real *first, const Lattice &lattice, int arrays, int width,
                 int rows) {
    const auto bytes = [](int64_t elements) { return (cuuint64_t)elements * sizeof(Real); };
    const cuuint64_t counts[] = {(cuuint64_t)lattice.count[AXIS_X], (cuuint64_t)arrays,
                                 (cuuint64_t)lattice.count[AXIS_Y],
                                 (cuuint64_t)lattice.count[AXIS_Z]};
    const cuuint64_t strides[] = {bytes(lattice_length(&lattice)), bytes(lattice.pitch),
                                  bytes(lattice_stride(&lattice, AXIS_Z))};
    const cuuint32_t box[] = {(cuuint32_t)width, (cuuint32_t)arrays, (cuuint32_t)rows, 1},
                     steps[] = {1, 1, 1, 1};
    const auto type =
        REAL_WORDS == 1 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32 : CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
    BoxMap map = {};
    if (first &&
        encoder()(&map, type, 4, first, counts, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                  CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
        device.check(cudaErrorInvalidValue);
    }
    return map;
}

#else

bool can_copy_boxes(CudaDevice &) {
    return false;
}

BoxMap map_boxes(CudaDevice &, Real *, const Lattice &, int, int, int) {
    return {};
}

#endif
