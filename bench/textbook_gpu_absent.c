// Stands in for textbook_gpu.cu in a build without nvcc.
#include "textbook.h"

double textbook_on_gpu(Textbook grid, int steps) {
    (void)grid;
    (void)steps;
    return NAN;
}

double gpu_copy_bandwidth(void) {
    return NAN;
}
