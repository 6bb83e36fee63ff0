#include "conformance/subject.h"
#include "plan/bricks.h"

const Subject subject = {.calls = &cuda_backend,
                         .plane_depth_limit = MOST_GPU_DEPTH,
                         .volume_depth_limit = MOST_MARCH_STEPS,
                         .rounds = 8};
