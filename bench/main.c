// Runs the benchmarks whose names contain one of the arguments, or all: `bench gpu "cpu tm"`.
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "benchmarks.h"

#define GPU .options = {.device = DEVICE_GPU}
#define GPU_IN_PARTS .options = {.device = DEVICE_GPU, .parts = 4}
#define CPU .options = {.device = DEVICE_CPU}
#define ONE_CORE .options = {.device = DEVICE_CPU, .backend.threads = 1}
#define TWO_CORES .options = {.device = DEVICE_CPU, .backend.threads = 2}
#define TE "domain.polarization=te"
#define BLOCH_ROW "domain.bloch=0,0.3"
#define BLOCH_ARRAY "domain.bloch=0.2,0.3,0"

static const struct {
    const char *name;
    Benchmark *run;
    Trial trial;
} ROWS[] = {
    {"gpu tm", bench_plane, {"optics", LARGE_CELLS, NULL, GPU}},
    {"gpu te", bench_plane, {"optics", LARGE_CELLS, TE, GPU}},
    {"gpu crystal", bench_plane, {"crystal", LARGE_CELLS, NULL, GPU}},
    {"gpu soil", bench_plane, {"soil", LARGE_CELLS, NULL, GPU}},
    {"gpu ports", bench_plane, {"ports", LARGE_CELLS, NULL, GPU}},
    {"gpu metal", bench_plane, {"metal", LARGE_CELLS, NULL, GPU}},
    {"gpu small", bench_plane, {"optics", 1024, NULL, GPU}},
    {"gpu stop rule", bench_stop_rule, {"optics", LARGE_CELLS, NULL, GPU}},
    {"gpu batch", bench_batch, {"cylinder", 400, NULL, GPU}},
    {"gpu volume", bench_volume, {"sphere", 512, NULL, GPU}},
    {"gpu diagonal", bench_volume, {"sphere", 512, "domain.smoothing=diagonal", GPU}},
    {"gpu scatter", bench_rate, {"scatter", 256, NULL, GPU}},
    {"gpu graded tm", bench_graded_plane, {"optics", 7680, NULL, GPU}},
    {"gpu graded te", bench_graded_plane, {"optics", 7680, TE, GPU}},
    {"gpu graded volume", bench_graded_volume, {"sphere", 368, NULL, GPU}},
    {"gpu graded scatter", bench_graded_volume, {"scatter", 224, NULL, GPU}},
    {"gpu parts volume", bench_parts_and_model, {"sphere", 512, NULL, GPU_IN_PARTS}},
    {"gpu parts diagonal", bench_parts, {"sphere", 512, "domain.smoothing=diagonal", GPU_IN_PARTS}},
    {"gpu parts tm", bench_parts, {"optics", LARGE_CELLS, NULL, GPU_IN_PARTS}},
    {"gpu bloch tm", bench_bloch, {"period", 2048, BLOCH_ROW, GPU}},
    {"gpu bloch volume", bench_bloch, {"unit_cell", 256, BLOCH_ARRAY, GPU}},
    {"gpu bloch small", bench_bloch, {"unit_cell", 32, BLOCH_ARRAY, GPU}},
    {"gpu maps", bench_index_maps, {NULL, 512, NULL, GPU}},
    {"gpu picture", bench_picture, {NULL, LARGE_CELLS, NULL, GPU}},
    {"gpu perspective", bench_perspective, {"glow", 512, "view.size=1920,1080", GPU}},
    {"cpu tm", bench_plane, {"optics", LARGE_CELLS, NULL, CPU}},
    {"cpu threads", bench_threads, {"optics", LARGE_CELLS, NULL, CPU}},
    {"cpu apart", bench_apart, {"cylinder", 2048, NULL, ONE_CORE}},
    {"cpu strip", bench_threads, {"strip", 800, NULL, CPU}},
    {"cpu volume", bench_threads, {"sphere", 160, NULL, CPU}},
    {"cpu graded tm", bench_graded_plane, {"optics", 7680, NULL, CPU}},
    {"cpu graded volume", bench_graded_volume, {"sphere", 144, NULL, CPU}},
    {"cpu bloch tm", bench_bloch, {"period", 1024, BLOCH_ROW, CPU}},
    {"cpu bloch volume", bench_bloch, {"unit_cell", 128, BLOCH_ARRAY, CPU}},
    {"cpu bloch small", bench_bloch, {"unit_cell", 32, BLOCH_ARRAY, CPU}},
    {"cpu frame", bench_frame, {"film", 1024, NULL, CPU}},
    {"cpu perspective", bench_perspective, {"glow", 128, NULL, TWO_CORES}},
    {"core plane", bench_rate, {"cylinder", 2048, NULL, ONE_CORE}},
    {"core volume", bench_rate, {"sphere", 160, NULL, ONE_CORE}},
};

static bool is_wanted(const char *name, int argc, char **argv) {
    bool wanted = argc == 1;
    for (int k = 1; k < argc; k++) {
        wanted |= strstr(name, argv[k]) != NULL;
    }
    return wanted;
}

int main(int argc, char **argv) {
    DeviceInfo cpu, gpu;
    const char *no_gpu = cuda_backend.probe(0, &gpu);
    cpu_backend.probe(0, &cpu);
    printf("CPU: %s, %d threads\nGPU: %s\n", cpu.name, omp_get_max_threads(),
           no_gpu ? no_gpu : gpu.name);
    Report report = {0};
    for (size_t k = 0; k < COUNT_OF(ROWS); k++) {
        if (is_wanted(ROWS[k].name, argc, argv) &&
            !(no_gpu && ROWS[k].trial.options.device == DEVICE_GPU)) {
            printf("%-19s", ROWS[k].name);
            puts(ROWS[k].run(&ROWS[k].trial, &report) == STATUS_OK ? "" : " FAILED");
            fflush(stdout);
        }
    }
    for (size_t k = 0; k < report.messages.count; k++) {
        if (report.messages.items[k].severity == SEVERITY_ERROR) {
            fprintf(stderr, "%s\n", report.messages.items[k].text);
        }
    }
    const bool failed = report.error_count > 0;
    report_free(&report);
    return failed;
}
