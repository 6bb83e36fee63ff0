#include "conformance/subject.h"

const Subject subject = {.calls = &cpu_backend, .depth_limit = 32, .rounds = 1};
