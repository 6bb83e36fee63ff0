// Each benchmark checks a result, times it beside a yardstick, and prints one line.
#pragma once

#include "trial.h"

enum { LARGE_CELLS = 8192, COMPARED_STEPS = 25 };

typedef Status Benchmark(const Trial *trial, Report *report);

// stepping.c
Benchmark bench_plane;     // against the textbook kernels
Benchmark bench_volume;    // against the GPU's copy bandwidth
Benchmark bench_rate;      // alone, for against_meep.py
Benchmark bench_threads;   // all threads against one
Benchmark bench_stop_rule; // `time = auto` against a fixed length
// graded.c
Benchmark bench_graded_plane, bench_graded_volume;
// parts.c
Benchmark bench_parts, bench_parts_and_model;
// bloch.c
Benchmark bench_bloch;
// apart.c
Benchmark bench_apart;
// batch.c
Benchmark bench_batch;
// frames.c
Benchmark bench_frame;
// perspective.c
Benchmark bench_perspective;
// gpu_kernels.cu
Benchmark bench_index_maps, bench_picture;
// The seconds for a copy from the GPU to pinned memory and one back, or NAN.
double gpu_staging_seconds(size_t bytes);
