// Checks each path's result, then times it beside the textbook's. Arguments are words that the
// names of the wanted rows contain: `bench gpu`, `bench "cpu tm"`.
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "textbook.h"
#include "trial.h"

enum { LARGE = 8192, CHECKED_STEPS = 25 };

typedef struct {
    const char *name;
    const char *scene;
    int64_t cells;
    const char *setting;
} Row;

static const Row ROWS[] = {
    {"tm", "optics", LARGE, NULL},
    {"te", "optics", LARGE, "domain.polarization=te"},
    {"crystal tm", "crystal", LARGE, NULL},
    {"crystal te", "crystal", LARGE, "domain.polarization=te"},
    {"soil", "soil", LARGE, NULL},
    {"ports", "ports", LARGE, NULL},
    {"metal", "metal", LARGE, NULL},
    {"medium", "optics", 2048, NULL},
    {"small", "optics", 1024, NULL},
};

typedef struct {
    const char *name;
    DeviceKind kind;
    int textbook_steps; // on the large grid
} Platform;

typedef struct {
    double rate, bytes_a_cell, setup_seconds;
    int steps_per_pass;
    uint32_t checksum;
} Outcome;

static Status measure(const Trial *trial, Outcome *outcome, Report *report) {
    Running running;
    Status status = trial_start(trial, &running, report);
    status = status ? status : trial_checksum(&running, CHECKED_STEPS, &outcome->checksum, report);
    status = status ? status : trial_rate(&running, &outcome->rate, report);
    if (status == STATUS_OK) {
        const SimulationStatus state = simulation_status(running.simulation);
        outcome->bytes_a_cell = (double)state.bytes / running.cells;
        outcome->steps_per_pass = state.steps_per_pass;
        outcome->setup_seconds = running.setup_seconds;
    }
    trial_stop(&running);
    return status;
}

static Status run_row(const Platform *platform, const Row *row, const char *name, Report *report) {
    Trial trial = {row->scene, row->cells, row->setting, {.device = platform->kind}};
    Outcome tuned, plain;
    TRY(measure(&trial, &tuned, report));
    trial.options.backend.kernels = KERNELS_PLAIN;
    TRY(measure(&trial, &plain, report));
    if (tuned.checksum != plain.checksum) {
        return report_failure(report, "%s: the tuned and the plain kernels disagree", name);
    }
    const int steps = platform->textbook_steps * (int)(LARGE / row->cells);
    const double textbook =
        textbook_rate(row->cells, steps, platform->kind == DEVICE_GPU, omp_get_max_threads());
    if (isnan(textbook)) {
        return report_failure(report, "%s: the textbook kernels gave a wrong result", name);
    }
    printf("%-16s %6lld %9.2f %8.2f %9.2f %7.1f %6d %7.1f %8.2f\n", name, (long long)row->cells,
           textbook / 1e9, plain.rate / 1e9, tuned.rate / 1e9, tuned.rate / textbook,
           tuned.steps_per_pass, tuned.bytes_a_cell, tuned.setup_seconds);
    fflush(stdout);
    return STATUS_OK;
}

static bool is_wanted(const char *name, int argc, char **argv) {
    bool wanted = argc == 1;
    for (int k = 1; k < argc; k++) {
        wanted |= strstr(name, argv[k]) != NULL;
    }
    return wanted;
}

static Status run_platform(const Platform *platform, int argc, char **argv, Report *report) {
    DeviceInfo info;
    const char *absence =
        (platform->kind == DEVICE_GPU ? cuda_backend : cpu_backend).probe(0, &info);
    printf("\n%s: %s\n", platform->name, absence ? absence : info.name);
    for (size_t k = 0; k < COUNT_OF(ROWS) && !absence; k++) {
        char name[64];
        snprintf(name, sizeof name, "%s %s", platform->name, ROWS[k].name);
        if (is_wanted(name, argc, argv)) {
            TRY(run_row(platform, &ROWS[k], name, report));
        }
    }
    return STATUS_OK;
}

int main(int argc, char **argv) {
    static const Platform PLATFORMS[] = {{"gpu", DEVICE_GPU, 200}, {"cpu", DEVICE_CPU, 8}};
    Report report = {0};
    Status status = STATUS_OK;
    printf("Rates are 10⁹ cell updates a second. The CPU has %d threads.\n", omp_get_max_threads());
    printf("%-16s %6s %9s %8s %9s %7s %6s %7s %8s\n", "", "cells", "textbook", "plain", "tuned",
           "ratio", "depth", "B/cell", "set-up s");
    for (size_t k = 0; k < COUNT_OF(PLATFORMS) && status == STATUS_OK; k++) {
        status = run_platform(&PLATFORMS[k], argc, argv, &report);
    }
    for (size_t k = 0; k < report.messages.count; k++) {
        if (report.messages.items[k].severity == SEVERITY_ERROR) {
            fprintf(stderr, "%s\n", report.messages.items[k].text);
        }
    }
    report_free(&report);
    return (int)status;
}
