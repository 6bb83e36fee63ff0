#include "sim/device.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/host.h"
#include "core/host_memory.h"
#include "sim/memory_budget.h"
#include "sim/split_devices.h"

static MemoryBudget budget_on(const DeviceChoice *device) {
    const double own = (double)device->info.free_bytes;
    const int threads = device->options.threads > 0 ? device->options.threads : host_threads();
    return (MemoryBudget){memory_usable(host_memory_free(threads + device->reserve.threads)),
                          own > 0 ? memory_usable(own) : 0, device->reserve};
}

// Takes the kernels asked for, or else the plain ones. False if neither fit.
static bool choose_kernels(const Model *model, DeviceChoice *device) {
    const MemoryBudget budget = budget_on(device);
    device->in_place_for_memory = !memory_fits(model, model->grid, device->options.kernels, budget);
    if (device->in_place_for_memory) {
        device->options.kernels = KERNELS_PLAIN;
    }
    const Footprint footprint = footprint_of(model, &model->grid);
    device->needs = memory_needs(footprint, device->options.kernels, budget);
    memory_hold_dft_samples(footprint, budget, device);
    memory_share_out_rest(model, footprint, budget, device);
    return !device->in_place_for_memory || memory_fits(model, model->grid, KERNELS_PLAIN, budget);
}

static Status choose_cpu(const Model *model, const SimulationOptions *options, const char *why,
                         DeviceChoice *device, Report *report) {
    *device = (DeviceChoice){
        .calls = &cpu_backend, .options = options->backend, .reserve = options->reserve};
    device->options.device = 0;
    snprintf(device->why_not_gpu, sizeof device->why_not_gpu, "%s", why);
    cpu_backend.probe(0, &device->info);
    return choose_kernels(model, device) ? STATUS_OK
                                         : memory_refuse(model, budget_on(device), report);
}

Status device_choose(Model *model, const SimulationOptions *options, DeviceChoice *device,
                     Report *report) {
    if (simulation_part_count(options) > 1) {
        return split_devices_choose(model, options, device, report);
    }
    if (options->device == DEVICE_CPU || !scenario_needs_run(model->scenario)) {
        return choose_cpu(model, options, "", device, report);
    }
    *device = (DeviceChoice){
        .calls = &cuda_backend, .options = options->backend, .reserve = options->reserve};
    const char *absent = cuda_backend.probe(device->options.device, &device->info);
    if (!absent && choose_kernels(model, device)) {
        return STATUS_OK;
    }
    if (options->device == DEVICE_GPU) {
        return absent ? report_error(report, (Origin){0},
                                     "GPU %d cannot be used: %s; '--device cpu' runs without one",
                                     device->options.device, absent)
                      : memory_refuse(model, budget_on(device), report);
    }
    if (!absent && budget_on(device).device > budget_on(device).host) {
        return memory_refuse(model, budget_on(device), report);
    }
    if (absent) {
        return choose_cpu(model, options, absent, device, report);
    }
    const Explanation advice = memory_split_advice(model, budget_on(device));
    char why[sizeof device->why_not_gpu];
    snprintf(why, sizeof why, "the grid does not fit in the GPU's memory%s%.200s",
             advice.text[0] ? "; " : "", advice.text);
    return choose_cpu(model, options, why, device, report);
}

// What the tuned kernels take for faces and poles is only estimated, so they may not fit after all.
static Status open_gpu(const Model *model, DeviceChoice *device, Backend **backend,
                       Report *report) {
    if (device->options.kernels == KERNELS_TUNED &&
        memory_fits(model, model->grid, KERNELS_PLAIN, budget_on(device))) {
        Report attempt = {0};
        const Status status =
            cuda_backend.create(&model->problem, &device->options, backend, &attempt);
        report_free(&attempt);
        if (status == STATUS_OK) {
            return status;
        }
        device->options.kernels = KERNELS_PLAIN;
        device->in_place_for_memory = true;
    }
    return cuda_backend.create(&model->problem, &device->options, backend, report);
}

Status device_open(Model *model, const SimulationOptions *options, DeviceChoice *device,
                   Backend **backend, Report *report) {
    if (device->options.depth == 0) {
        device->options.depth = model->problem.bloch.interval;
    }
    if (model->parts) {
        return split_devices_open(model, device, backend, report);
    }
    if (device->calls == &cuda_backend && options->device == DEVICE_AUTO) {
        Report attempt = {0};
        Status status = open_gpu(model, device, backend, &attempt);
        if (status != STATUS_OK) {
            static const char label[] = "error: ";
            const char *text = attempt.messages.count > 0 ? attempt.messages.items[0].text : "";
            const char *cause = strstr(text, label);
            *backend = NULL;
            status = choose_cpu(model, options, cause ? cause + strlen(label) : "the GPU failed",
                                device, report);
        }
        report_free(&attempt);
        if (status != STATUS_OK || *backend) {
            return status;
        }
    }
    return device->calls == &cuda_backend
               ? open_gpu(model, device, backend, report)
               : cpu_backend.create(&model->problem, &device->options, backend, report);
}

double device_copies_that_fit(const DeviceChoice *device) {
    if (device->seats) {
        return 1; // the parts keep all their devices busy
    }
    const MemoryBudget budget = budget_on(device);
    const MemoryNeeds needs = device->needs;
    return fmin(budget.host / (needs.host + host_stack_bytes()),
                budget.device > 0 ? budget.device / needs.device : INFINITY);
}

void device_note(const Model *model, const DeviceChoice *device, Report *report) {
    if (model->split.count > 0) {
        split_devices_note(&model->split, device, report);
    } else if (device->calls == &cuda_backend) {
        report_note(report, "using GPU %d (%s)", device->options.device, device->info.name);
    } else {
        report_note(report, "using the CPU (%s)%s%s", device->info.name,
                    device->why_not_gpu[0] ? ", and no GPU: " : "", device->why_not_gpu);
    }
    if (device->in_place_for_memory) {
        report_note(report, "two copies of the fields do not fit in memory, so the plain kernels "
                            "run in place: the same numbers, several times more slowly");
    }
}
