#include "common/gpu_tiling.h"
#include "conformance/subject.h"

const Subject subject = {.calls = &cuda_backend,
                         .plane_depth_limit = MOST_GPU_DEPTH,
                         .volume_depth_limit = 1,
                         .rounds = 8};
