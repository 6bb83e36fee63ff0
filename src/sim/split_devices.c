#include "sim/split_devices.h"

#include <math.h>
#include <stdio.h>

#include "core/format.h"
#include "core/host.h"
#include "core/host_memory.h"
#include "parts/window_painting.h"
#include "sim/memory_budget.h"

// One way to run the parts.
typedef struct {
    Model *model;
    const SimulationOptions *options;
    SplitEstimate estimate;
    bool on_gpu;
    Footprint *footprints; // these two by part
    MemoryNeeds *needs;
    DeviceChoice *device;
} Placement;

// The memory of a GPU, a machine or a process, and what the parts in it need together.
typedef struct {
    double needed, free;
    int rank; // one of them
    bool on_gpu;
} Demand;

static bool shares_process(const Placement *placement) {
    return !placement->options->cluster.team;
}

static MemoryBudget budget_of(const Placement *placement, int rank) {
    const Seat *seat = &placement->device->seats[rank];
    return (MemoryBudget){memory_usable(fmin(seat->machine_bytes, seat->process_bytes)),
                          placement->on_gpu ? memory_usable((double)seat->gpu.free_bytes) : 0,
                          rank == LEADER ? placement->options->reserve : (Reserve){0}};
}

static bool share_memory(const Seat *a, const Seat *b, bool on_gpu) {
    return a->machine == b->machine &&
           (!on_gpu || memcmp(a->gpu.uuid, b->gpu.uuid, sizeof a->gpu.uuid) == 0);
}

static Demand tighter(Demand a, Demand b) {
    return b.needed / b.free > a.needed / a.free ? b : a;
}

// The tighter of a part's process and its machine, or else its GPU.
static Demand demand_around(const Placement *placement, int rank, bool on_gpu) {
    const Seat *seats = placement->device->seats, *own = &seats[rank];
    double shared = 0;
    for (int other = 0; other < placement->model->split.count; other++) {
        if (share_memory(&seats[other], own, on_gpu)) {
            shared += on_gpu ? placement->needs[other].device : placement->needs[other].host;
        }
    }
    if (on_gpu) {
        return (Demand){shared, budget_of(placement, rank).device, rank, true};
    }
    const double in_process = shares_process(placement) ? shared : placement->needs[rank].host;
    return tighter((Demand){shared, memory_usable(own->machine_bytes), rank, false},
                   (Demand){in_process, memory_usable(own->process_bytes), rank, false});
}

static Demand tightest_demand(const Placement *placement, bool on_gpu) {
    Demand tightest = demand_around(placement, LEADER, on_gpu);
    for (int rank = LEADER + 1; rank < placement->model->split.count; rank++) {
        tightest = tighter(tightest, demand_around(placement, rank, on_gpu));
    }
    return tightest;
}

static Demand try_kernels(const Placement *placement, Kernels kernels) {
    for (int rank = 0; rank < placement->model->split.count; rank++) {
        placement->needs[rank] =
            memory_needs(placement->footprints[rank], kernels, budget_of(placement, rank));
    }
    placement->device->options.kernels = kernels;
    const Demand host = tightest_demand(placement, false);
    return placement->on_gpu ? tighter(host, tightest_demand(placement, true)) : host;
}

// The rest is shared out as if the part with the most sums had the least room.
static void settle(const Placement *placement) {
    DeviceChoice *device = placement->device;
    const Demand tightest = tightest_demand(placement, placement->on_gpu);
    Footprint most = {0};
    for (int rank = 0; rank < placement->model->split.count; rank++) {
        most.dft_row = fmax(most.dft_row, placement->footprints[rank].dft_row);
    }
    const double room = fmax(tightest.free - tightest.needed, 1) / placement->model->split.count;
    device->needs = (MemoryNeeds){0};
    memory_hold_dft_samples(most, (MemoryBudget){room, .device = placement->on_gpu ? room : 0},
                            device);
    device->needs = placement->needs[LEADER];
    const Demand leaders = demand_around(placement, LEADER, false);
    const MemoryBudget budget = {leaders.free - leaders.needed + device->needs.host,
                                 .reserve = device->reserve};
    memory_share_out_rest(placement->model, placement->footprints[LEADER], budget, device);
}

// Takes the kernels asked for, or else the plain ones.
static Status place(Placement *placement, bool on_gpu, Demand *tightest, Report *report) {
    Model *model = placement->model;
    DeviceChoice *device = placement->device;
    const int count = parts_count(model->parts);
    model->split = split_choose(&placement->estimate.time, count, on_gpu, &model->pool);
    if (model->split.count == 0) {
        return model->pool.failed
                   ? report_out_of_memory(report)
                   : report_error(report, section_origin(&model->scenario->domain.section, "size"),
                                  "%s are too few to cut into %d parts%s; use fewer %s",
                                  memory_grid_text(&model->grid).text, count,
                                  model->bloch.count > 0
                                      ? ", since no cut crosses an axis with Bloch sides"
                                      : "",
                                  shares_process(placement) ? "parts" : "ranks");
    }
    placement->on_gpu = on_gpu;

    for (int rank = 0; rank < count; rank++) {
        placement->footprints[rank] = footprint_of_part(&placement->estimate, &model->split, rank);
    }
    device->calls = on_gpu ? &cuda_backend : &cpu_backend;
    device->info = device->seats[LEADER].gpu;
    if (!on_gpu) {
        cpu_backend.probe(0, &device->info);
    }
    *tightest = try_kernels(placement, placement->options->backend.kernels);
    device->in_place_for_memory = tightest->needed > tightest->free;
    *tightest = device->in_place_for_memory ? try_kernels(placement, KERNELS_PLAIN) : *tightest;
    settle(placement);
    return STATUS_OK;
}

static Status refuse(const Placement *placement, Demand demand, Report *report) {
    const Model *model = placement->model;
    const MemoryBudget budget = {demand.free, demand.on_gpu ? demand.free : 0,
                                 placement->options->reserve};
    return report_error(report, section_origin(&model->scenario->domain.section, "size"),
                        "%s in %d parts need %s of memory on the %s of part %d, but %s is free; %s",
                        memory_grid_text(&model->grid).text, model->split.count,
                        format_bytes(demand.needed).text, demand.on_gpu ? "GPU" : "machine",
                        demand.rank, format_bytes(demand.free).text,
                        memory_remedy(model, placement->footprints[demand.rank], budget).text);
}

// The first part that has no GPU, or -1.
static int lacking_gpu(const Seat *seats, int count) {
    int rank = 0;
    while (rank < count && !seats[rank].why_no_gpu[0]) {
        rank++;
    }
    return rank < count ? rank : -1;
}

static Status place_anywhere(Placement *placement, Report *report) {
    DeviceChoice *device = placement->device;
    const DeviceKind wanted = placement->options->device;
    const int lacking = lacking_gpu(device->seats, parts_count(placement->model->parts));
    if (wanted == DEVICE_GPU && lacking >= 0) {
        return report_error(
            report, (Origin){0},
            "GPU %d cannot be used for part %d: %s; '--device cpu' runs without one",
            device->seats[lacking].device, lacking, device->seats[lacking].why_no_gpu);
    }
    Demand first = {0}, second = {0};
    TRY(place(placement, wanted != DEVICE_CPU && lacking < 0, &first, report));
    if (lacking >= 0) {
        snprintf(device->why_not_gpu, sizeof device->why_not_gpu, "%s%s",
                 lacking == LEADER ? "" : "on one of the machines, ",
                 device->seats[lacking].why_no_gpu);
    }
    if (first.needed <= first.free) {
        return STATUS_OK;
    }
    if (wanted == DEVICE_AUTO && placement->on_gpu) {
        snprintf(device->why_not_gpu, sizeof device->why_not_gpu,
                 "the parts do not fit in the GPUs' memory");
        TRY(place(placement, false, &second, report));
        if (second.needed <= second.free) {
            return STATUS_OK;
        }
    }
    return refuse(placement, first, report);
}

Status split_devices_choose(Model *model, const SimulationOptions *options, DeviceChoice *device,
                            Report *report) {
    const int count = simulation_part_count(options), threads = options->backend.threads;
    if (!footprint_of(model, &model->grid).indexable) {
        const MemoryBudget budget = {memory_usable(host_memory_free(1)),
                                     .reserve = options->reserve};
        return memory_refuse(model, budget, report);
    }
    *device = (DeviceChoice){.options = options->backend, .reserve = options->reserve};
    TRY(parts_create(options->cluster, count, paint_window, &model->parts, report));
    const SeatWish wish = {options->device != DEVICE_CPU, .device = options->backend.device,
                           options->gpus,
                           threads > 0 || options->cluster.team ? threads : host_threads()};
    TRY(parts_seat(model->parts, wish, &device->seats, report));
    Pool scratch = {0};
    Placement placement = {model,
                           options,
                           footprint_prepare_split(model, &scratch),
                           .footprints = pool_allocate(&scratch, (size_t)count, sizeof(Footprint)),
                           pool_allocate(&model->pool, (size_t)count, sizeof(MemoryNeeds)),
                           device};
    device->part_needs = placement.needs;
    const Status status = scratch.failed || model->pool.failed ? report_out_of_memory(report)
                                                               : place_anywhere(&placement, report);
    pool_free(&scratch);
    return status;
}

Status split_devices_open(Model *model, DeviceChoice *device, Backend **backend, Report *report) {
    const bool on_gpu = device->calls == &cuda_backend;
    PartsPlan plan = {model->split, on_gpu, on_gpu && device->options.kernels == KERNELS_TUNED,
                      device->options};
    TRY(parts_load(model->parts, &model->problem, &plan, backend, report));
    model->parts = NULL;
    model->split = plan.split;
    device->in_place_for_memory |= plan.options.kernels != device->options.kernels;
    device->options.kernels = plan.options.kernels;
    return STATUS_OK;
}

// The seats' different machines, or their different GPUs.
static int count_distinct(const Seat *seats, int count, bool gpus) {
    int distinct = 0;
    for (int rank = 0; rank < count; rank++) {
        bool is_new = true;
        for (int other = 0; other < rank && is_new; other++) {
            is_new = !share_memory(&seats[other], &seats[rank], gpus);
        }
        distinct += is_new;
    }
    return distinct;
}

void split_devices_note(const Split *split, const DeviceChoice *device, Report *report) {
    const bool on_gpu = device->calls == &cuda_backend;
    const int devices = count_distinct(device->seats, split->count, on_gpu);
    const int threads = device->seats[LEADER].threads;
    if (on_gpu) {
        report_note(report, "using %d GPU%s (%s), in %d parts", devices, devices == 1 ? "" : "s",
                    device->info.name, split->count);
    } else {
        report_note(report, "using the CPU (%s) of %d machine%s, in %d parts of %d thread%s%s%s",
                    device->info.name, devices, devices == 1 ? "" : "s", split->count, threads,
                    threads == 1 ? "" : "s", device->why_not_gpu[0] ? ", and no GPU: " : "",
                    device->why_not_gpu);
    }
}
