#include "conformance/subject.h"

const Subject subject = {
    .calls = &cpu_backend, .plane_depth_limit = 32, .volume_depth_limit = 32, .rounds = 1};
