// Each kernel has a file of its own, so that they compile side by side.
#include "cuda/march_kernel.cuh"

template MarchKernel march_kernel<2, false>();
