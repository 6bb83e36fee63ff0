#include "sim/device.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/format.h"
#include "core/host.h"
#include "model/footprint.h"
#include "model/grid_advice.h"
#include "model/layout.h"
#include "sim/host_memory.h"

enum { BISECTIONS = 16, GPU_DFT_ROWS = 10, CPU_DFT_ROWS = 4 };
static const double DFT_ROW_SHARE = 0.25;

// Left for fonts, a batch's signals and the kernels' tables: a share, after some bytes.
static const double USABLE_SHARE = 0.95, RESERVED_BYTES = 32 << 20;
// A sweep holds a table once in its record, and as text in a buffer that grows by doubling.
static const double ENCODED_TABLE_COPIES = 10;

// What may be used, and what the caller needs of it.
typedef struct {
    double host, device;
    Reserve reserve;
} MemoryBudget;

static double usable(double free_bytes) {
    return fmax(USABLE_SHARE * (free_bytes - RESERVED_BYTES), 1);
}

static MemoryBudget budget_on(const DeviceChoice *device) {
    const double own = (double)device->info.free_bytes;
    const int threads = device->options.threads > 0 ? device->options.threads : host_threads();
    return (MemoryBudget){usable(host_memory_free(threads + device->reserve.threads)),
                          own > 0 ? usable(own) : 0, device->reserve};
}

static double encoding_bytes(Reserve reserve, double tables, double maps) {
    return reserve.encodes_results ? ENCODED_TABLE_COPIES * tables + maps : 0;
}

static MemoryNeeds needs_of(Footprint footprint, Kernels kernels, MemoryBudget budget) {
    const Reserve reserve = budget.reserve;
    const double beside =
        reserve.host + reserve.pictures + encoding_bytes(reserve, footprint.tables, footprint.maps);
    if (budget.device == 0) {
        return (MemoryNeeds){.host = beside + footprint_on_cpu(footprint, kernels)};
    }
    return (MemoryNeeds){beside + footprint.coefficients + footprint_of_results(footprint),
                         reserve.device + footprint_on_gpu(footprint, kernels)};
}

static bool fits(const Model *model, Grid grid, Kernels kernels, MemoryBudget budget) {
    const Footprint footprint = footprint_of(model, &grid);
    const MemoryNeeds needs = needs_of(footprint, kernels, budget);
    return footprint.indexable && needs.host <= budget.host && needs.device <= budget.device;
}

// The smallest cell that fits, rounded up to three digits, or 0 if none does.
static double finest_cell(const Model *model, MemoryBudget budget) {
    const double *size = model->scenario->domain.size;
    double fine = grid_smallest_cell(&model->grid),
           coarse = fmax(fmax(size[AXIS_X], size[AXIS_Y]), size[AXIS_Z]);
    if (!fits(model, layout_with_cell(model, coarse), KERNELS_PLAIN, budget)) {
        return 0;
    }
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = sqrt(fine) * sqrt(coarse);
        *(fits(model, layout_with_cell(model, middle), KERNELS_PLAIN, budget) ? &coarse : &fine) =
            middle;
    }
    const double digit = pow(10, floor(log10(coarse)) - 2);
    return ceil(coarse / digit) * digit;
}

static double cells_along(const Grid *grid, Axis axis) {
    const double inner = round(grid_line(grid, axis, grid->to[axis]));
    const double whole = inner + (double)grid_layer_cells(grid, axis);
    return grid->mirror[axis] == SYMMETRY_NONE ? whole : ceil(whole / 2);
}

// Those that are stepped: "640 x 480"
static ListText cells_text(const Grid *grid) {
    ListText cells;
    snprintf(cells.text, sizeof cells.text,
             grid_is_3d(grid) ? "%.12g x %.12g x %.12g" : "%.12g x %.12g",
             cells_along(grid, AXIS_X), cells_along(grid, AXIS_Y), cells_along(grid, AXIS_Z));
    return cells;
}

static Status refuse(const Model *model, MemoryBudget budget, Report *report) {
    const Grid *grid = &model->grid;
    const Footprint footprint = footprint_of(model, grid);
    const MemoryNeeds needs = needs_of(footprint, KERNELS_PLAIN, budget);
    const bool on_gpu = needs.device > budget.device;
    const double needed = on_gpu ? needs.device : needs.host;
    const double monitors =
        footprint.sums +
        (on_gpu ? 0
                : footprint_of_results(footprint) +
                      encoding_bytes(budget.reserve, footprint.tables, footprint.maps));
    const Domain *domain = &model->scenario->domain;
    const Origin origin = section_origin(&domain->section, "size");
    if (!on_gpu && needs.host <= budget.host) {
        return report_error(report, origin,
                            "the grid has %s cells, and an axis must have fewer than %.0f; use a "
                            "larger 'cell' or a smaller 'size'",
                            cells_text(grid).text, grid_most_cells(grid));
    }

    char largest[640] = "", advice[160] = "use a larger 'cell' or a smaller 'size'";
    const double cell = grid_is_cubic(grid) && !domain->graded ? finest_cell(model, budget) : 0;
    if (domain->graded) {
        snprintf(largest, sizeof largest, "most cells are for %s; ", advice_costliest(model));
        snprintf(advice, sizeof advice, "ask for larger cells there, or use a smaller 'size'");
    }
    if (cell > 0) {
        const Grid fitting = layout_with_cell(model, cell);
        snprintf(largest, sizeof largest, "the largest grid that fits is %s cells of %s; ",
                 cells_text(&fitting).text, format_quantity(cell, "m", 3).text);
    }
    if (monitors > needed / 2) {
        snprintf(advice, sizeof advice,
                 "the monitors take %s of it, so give them fewer frequencies, a smaller 'size' or "
                 "a shorter 'time'",
                 format_bytes(monitors).text);
    } else if (!on_gpu && budget.reserve.pictures > needed / 2) {
        snprintf(advice, sizeof advice,
                 "drawing the frames takes %s of it, so give [view] a smaller 'size'",
                 format_bytes(budget.reserve.pictures).text);
    }
    return report_error(report, origin, "%s %s need %s of %smemory, but %s is free; %s%s",
                        cells_text(grid).text, advice_cell_sizes(grid).text,
                        format_bytes(needed).text, on_gpu ? "GPU " : "",
                        format_bytes(on_gpu ? budget.device : budget.host).text, largest, advice);
}

// Half of what is left may go to the records of a run whose length is not known.
static void share_out_rest(const Model *model, Footprint footprint, MemoryBudget budget,
                           DeviceChoice *device) {
    const double per_step = footprint.record_per_step + footprint.table_per_step +
                            encoding_bytes(budget.reserve, footprint.table_per_step, 0);
    const bool grows = per_step > 0 && planned_steps(&model->scenario->run, model->grid.dt) == 0;
    device->spare_bytes = fmax(budget.host - device->needs.host, 0) / (grows ? 2 : 1);
    device->most_steps =
        grows ? least_steps(model, model->grid.dt) + device->spare_bytes / per_step : INFINITY;
}

// Large sums are visited once for several samples, if those fit in a part of the memory that is
// left.
static void hold_dft_samples(Footprint footprint, MemoryBudget budget, DeviceChoice *device) {
    const bool on_gpu = budget.device > 0;
    double *needed = on_gpu ? &device->needs.device : &device->needs.host;
    const double room = DFT_ROW_SHARE * fmax((on_gpu ? budget.device : budget.host) - *needed, 0);
    const double rows =
        fmin(on_gpu ? GPU_DFT_ROWS : CPU_DFT_ROWS, 1 + room / (footprint.dft_row + 1));
    device->options.dft_rows = (int)rows;
    *needed += (device->options.dft_rows - 1) * footprint.dft_row;
}

// Takes the kernels asked for, or else the plain ones. False if neither fit.
static bool choose_kernels(const Model *model, DeviceChoice *device) {
    const MemoryBudget budget = budget_on(device);
    device->in_place_for_memory = !fits(model, model->grid, device->options.kernels, budget);
    if (device->in_place_for_memory) {
        device->options.kernels = KERNELS_PLAIN;
    }
    const Footprint footprint = footprint_of(model, &model->grid);
    device->needs = needs_of(footprint, device->options.kernels, budget);
    hold_dft_samples(footprint, budget, device);
    share_out_rest(model, footprint, budget, device);
    return !device->in_place_for_memory || fits(model, model->grid, KERNELS_PLAIN, budget);
}

static Status choose_cpu(const Model *model, const SimulationOptions *options, const char *why,
                         DeviceChoice *device, Report *report) {
    *device = (DeviceChoice){
        .calls = &cpu_backend, .options = options->backend, .reserve = options->reserve};
    device->options.device = 0;
    snprintf(device->why_not_gpu, sizeof device->why_not_gpu, "%s", why);
    cpu_backend.probe(0, &device->info);
    return choose_kernels(model, device) ? STATUS_OK : refuse(model, budget_on(device), report);
}

Status device_choose(const Model *model, const SimulationOptions *options, DeviceChoice *device,
                     Report *report) {
    if (options->device == DEVICE_CPU) {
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
                      : refuse(model, budget_on(device), report);
    }
    if (!absent && budget_on(device).device > budget_on(device).host) {
        return refuse(model, budget_on(device), report);
    }
    return choose_cpu(model, options, absent ? absent : "the grid does not fit in the GPU's memory",
                      device, report);
}

// What the tuned kernels take for faces and poles is only estimated, so they may not fit after all.
static Status open_gpu(const Model *model, DeviceChoice *device, Backend **backend,
                       Report *report) {
    if (device->options.kernels == KERNELS_TUNED &&
        fits(model, model->grid, KERNELS_PLAIN, budget_on(device))) {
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

Status device_open(const Model *model, const SimulationOptions *options, DeviceChoice *device,
                   Backend **backend, Report *report) {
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
    const MemoryBudget budget = budget_on(device);
    const MemoryNeeds needs = device->needs;
    return fmin(budget.host / (needs.host + host_stack_bytes()),
                budget.device > 0 ? budget.device / needs.device : INFINITY);
}

void device_note(const DeviceChoice *device, Report *report) {
    if (device->calls == &cuda_backend) {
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
