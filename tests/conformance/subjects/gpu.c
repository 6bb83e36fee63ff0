#include "conformance/subject.h"

const Subject subject = {.calls = &cuda_backend, .depth_limit = 12, .rounds = 8};
