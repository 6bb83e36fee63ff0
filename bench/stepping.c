#include <omp.h>
#include <stdio.h>

#include "benchmarks.h"
#include "textbook.h"

enum { BYTES_A_VOLUME_UPDATE = 12 * sizeof(Real) }; // six values read, and six written

typedef struct {
    double rate, cells, bytes_a_cell, setup_seconds;
    int steps_per_pass;
    uint32_t checksum;
} Outcome;

static Status measure(const Trial *trial, Outcome *outcome, Report *report) {
    Running running;
    Status status = trial_start(trial, &running, report);
    status = status ? status : trial_checksum(&running, COMPARED_STEPS, &outcome->checksum, report);
    status = status ? status : trial_rate(&running, &outcome->rate, report);
    if (status == STATUS_OK) {
        const SimulationStatus state = simulation_status(running.simulation);
        outcome->cells = running.cells;
        outcome->bytes_a_cell = (double)state.bytes / running.cells;
        outcome->steps_per_pass = state.steps_per_pass;
        outcome->setup_seconds = running.setup_seconds;
    }
    trial_stop(&running);
    return status;
}

static Status measure_pair(const Trial *trial, const Trial *other, Outcome outcomes[2],
                           Report *report) {
    TRY(measure(trial, &outcomes[0], report));
    TRY(measure(other, &outcomes[1], report));
    return outcomes[0].checksum == outcomes[1].checksum
               ? STATUS_OK
               : report_failure(report, "two runs of %s that must agree do not", trial->scene);
}

static Status measure_tuned_and_plain(const Trial *trial, Outcome *tuned, Report *report) {
    Trial plain = *trial;
    plain.options.backend.kernels = KERNELS_PLAIN;
    Outcome outcomes[2];
    TRY(measure_pair(trial, &plain, outcomes, report));
    *tuned = outcomes[0];
    printf(
        "%8.3f Gcell/s (plain %.3f), %.1f B/cell (plain %.1f), %d steps a pass, set-up %.0f steps",
        tuned->rate / 1e9, outcomes[1].rate / 1e9, tuned->bytes_a_cell, outcomes[1].bytes_a_cell,
        tuned->steps_per_pass, tuned->setup_seconds * tuned->rate / tuned->cells);
    return STATUS_OK;
}

Status bench_rate(const Trial *trial, Report *report) {
    Outcome tuned;
    return measure_tuned_and_plain(trial, &tuned, report);
}

Status bench_plane(const Trial *trial, Report *report) {
    Outcome tuned;
    double textbook;
    TRY(measure_tuned_and_plain(trial, &tuned, report));
    TRY(textbook_rate(trial->cells, trial->options.device == DEVICE_GPU, &textbook, report));
    printf(": %.1f x textbook (%.2f)", tuned.rate / textbook, textbook / 1e9);
    return STATUS_OK;
}

Status bench_volume(const Trial *trial, Report *report) {
    Outcome tuned;
    TRY(measure_tuned_and_plain(trial, &tuned, report));
    const double bandwidth = gpu_copy_bandwidth();
    printf(": %.0f%% of a copy (%.0f GB/s)", 100 * tuned.rate * BYTES_A_VOLUME_UPDATE / bandwidth,
           bandwidth / 1e9);
    return STATUS_OK;
}

Status bench_threads(const Trial *trial, Report *report) {
    Trial alone = *trial;
    alone.options.backend.threads = 1;
    Outcome outcomes[2];
    TRY(measure_pair(trial, &alone, outcomes, report));
    const double gain = outcomes[0].rate / outcomes[1].rate;
    printf("%8.3f Gcell/s, %.2f µs a step: %.2f x one thread, or %.0f%% of %d",
           outcomes[0].rate / 1e9, 1e6 * outcomes[0].cells / outcomes[0].rate, gain,
           100 * gain / omp_get_max_threads(), omp_get_max_threads());
    return STATUS_OK;
}

Status bench_stop_rule(const Trial *trial, Report *report) {
    Trial watched = *trial;
    watched.setting = "run.time=auto";
    Outcome outcomes[2];
    TRY(measure_pair(&watched, trial, outcomes, report));
    printf("%8.3f Gcell/s with time = auto: %.1f%% of a fixed length", outcomes[0].rate / 1e9,
           100 * outcomes[0].rate / outcomes[1].rate);
    return STATUS_OK;
}
