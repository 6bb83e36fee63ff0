// The CUDA sources, compiled for the CPU against tests/simt.
#include "conformance/subject.h"

const Subject subject = {.calls = &cuda_backend, .depth_limit = 12, .rounds = 1};
