// The CUDA sources, compiled for the CPU against tests/simt.
#include "common/bricks.h"
#include "conformance/subject.h"

const Subject subject = {.calls = &cuda_backend,
                         .plane_depth_limit = MOST_GPU_DEPTH,
                         .volume_depth_limit = MOST_MARCH_STEPS,
                         .rounds = 1};
