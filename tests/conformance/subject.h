// The back end under test. Each program links one of subjects/.
#pragma once

#include "core/backend.h"

typedef struct {
    const BackendCalls *calls;
    int plane_depth_limit, volume_depth_limit; // of its tuned kernels
    int rounds; // each repeats the tests on new problems, and the first few on larger grids
} Subject;

extern const Subject subject;
