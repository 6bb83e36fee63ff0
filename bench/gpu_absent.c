// Stands in for the GPU's benchmarks in a build without nvcc, where they are never reached.
#include "benchmarks.h"
#include "textbook.h"

double textbook_on_gpu(Textbook host, int steps) {
    (void)host;
    (void)steps;
    return NAN;
}

double gpu_copy_bandwidth(void) {
    return NAN;
}

double gpu_staging_seconds(size_t bytes) {
    (void)bytes;
    return NAN;
}

Status bench_index_maps(const Trial *trial, Report *report) {
    (void)trial;
    return report_failure(report, "this build has no CUDA");
}

Status bench_picture(const Trial *trial, Report *report) {
    return bench_index_maps(trial, report);
}
