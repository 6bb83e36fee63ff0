// The CPU back end: its memory, and the order of passes and DFT samples.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "core/host.h"
#include "core/perspective.h"
#include "cpu/dft.h"
#include "cpu/ghosts.h"
#include "cpu/halo.h"
#include "cpu/plain.h"
#include "cpu/readout.h"
#include "cpu/skew.h"
#include "cpu/tiling.h"
#include "cpu/wavefront.h"
#include "cpu/workers.h"
#include "plan/footprint.h"

enum { STAGGERED_LENGTH = 1 << 15, STAGGER_LINES = 171 };

typedef enum { PATH_PLAIN, PATH_WAVEFRONT, PATH_SKEW } KernelPath;

typedef struct {
    Backend base;
    const Problem *problem;
    KernelPath path;
    int threads;
    const CpuLoops *loops;
    FieldView view;
    State spare;       // wavefront: what the next pass writes
    PoleVectors poles; // the tuned paths' layout of STATE_POLES
    CpuTiling tiling;
    Skew skew;
    CpuDft dft;
    CpuHalo halo;
    GhostSpans ghosts;
    LIST(float) voxels;
    Pool pool;
} Cpu;

static const char *probe(int device, DeviceInfo *info) {
    if (device != 0) {
        return "there is only one CPU device";
    }
    *info = (DeviceInfo){.name = "CPU"};
    FILE *file = fopen("/proc/cpuinfo", "r");
    char line[256];
    while (file && fgets(line, sizeof line, file) &&
           sscanf(line, "model name : %127[^\n]", info->name) != 1) {
    }
    if (file) {
        fclose(file);
    }
    return NULL;
}

static void destroy(Backend *backend) {
    Cpu *cpu = (Cpu *)backend;
    tile_plan_free(&cpu->tiling.plan);
    LIST_FREE(&cpu->voxels);
    pool_free(&cpu->pool);
    free(cpu);
}

// Large arrays all start on a page, and the same cell of each would fall in the same sets of the
// caches. So each is moved along by a different number of lines.
static void allocate_state(Cpu *cpu, State *state) {
    for (StateArray array = 0; array < STATE_SUMS; array++) {
        const size_t length = array == STATE_POLES && cpu->path != PATH_PLAIN
                                  ? cpu->poles.state_length
                                  : state_length(cpu->problem, array);
        const size_t shift =
            length > STAGGERED_LENGTH ? array * STAGGER_LINES * CACHE_LINE_REALS : 0;
        Real *block = pool_allocate(&cpu->pool, shift + length, sizeof(Real));
        state->array[array] = block ? block + shift : NULL;
    }
}

static Real *allocate_cells(Cpu *cpu) {
    return pool_allocate(&cpu->pool, (size_t)lattice_length(&cpu->problem->lattice), sizeof(Real));
}

// NULL where the poles lie as in the problem.
static const PoleVectors *pole_layout(const Cpu *cpu) {
    return cpu->path == PATH_PLAIN ? NULL : &cpu->poles;
}

static void locate(void *context, const StateBox *cells, Real **addresses) {
    const Cpu *cpu = context;
    const PackJob job = {cpu->view, *cells, .cpml = cpu->problem->cpml[cells->axis],
                         .addresses = addresses};
    cpu_transfer(job, pole_layout(cpu), 1);
}

static void plan_sides(Cpu *cpu, const BackendOptions *options) {
    const StateLocator locator = {cpu->problem, &cpu->view.state, locate, cpu};
    if (options->halo) {
        cpu->halo = cpu_halo_create(&locator, options, &cpu->pool);
    }
    cpu->ghosts = ghost_spans_create(&locator, &cpu->pool);
}

static bool allocate(Cpu *cpu, const BackendOptions *options) {
    if (cpu->path != PATH_PLAIN) {
        cpu->poles = pole_vectors_create(cpu->problem, &cpu->pool);
    }
    allocate_state(cpu, &cpu->view.state);
    if (cpu->pool.failed) {
        return false;
    }
    if (cpu->path == PATH_PLAIN) {
        cpu->view.dz = lattice_is_3d(&cpu->problem->lattice) ? NULL : allocate_cells(cpu);
    } else if (cpu->path == PATH_SKEW) {
        skew_create(&cpu->skew, &cpu->view, &cpu->poles, options, &cpu->pool);
        cpu->base.steps_per_pass = cpu->skew.depth;
    } else {
        allocate_state(cpu, &cpu->spare);
        if (!cpu_tiling_create(&cpu->tiling, &cpu->poles, options, &cpu->pool)) {
            return false;
        }
        cpu->base.steps_per_pass = cpu->tiling.depth;
    }
    if (!cpu->pool.failed) {
        plan_sides(cpu, options);
    }
    return cpu_dft_create(&cpu->dft, cpu->problem, options, &cpu->pool) && !cpu->pool.failed;
}

static Status create(const Problem *problem, const BackendOptions *options, Backend **backend,
                     Report *report) {
    Cpu *cpu = malloc(sizeof *cpu);
    if (!cpu) {
        return report_out_of_memory(report);
    }
    const KernelPath tuned = lattice_is_3d(&problem->lattice) ? PATH_SKEW : PATH_WAVEFRONT;
    const KernelPath path = options->kernels == KERNELS_PLAIN ? PATH_PLAIN : tuned;
    *cpu = (Cpu){.base = {&cpu_backend, 1, footprint_bytes(problem, path == PATH_WAVEFRONT)},
                 .problem = problem,
                 .view.problem = *problem,
                 .path = path,
                 .loops = cpu_loops(options->vector_bytes),
                 .threads = options->threads > 0 ? options->threads : host_threads()};
    BackendOptions settled = *options;
    settled.threads = cpu->threads;
    if (!allocate(cpu, &settled)) {
        destroy(&cpu->base);
        return report_out_of_memory(report);
    }
    *backend = &cpu->base;
    return STATUS_OK;
}

static void take_pass(Cpu *cpu, const Batch *batch, PassClock clock, int steps) {
    const Problem *problem = cpu->problem;
    const int64_t done = clock.done;
    const Real *signals = batch->signals ? batch->signals + done * problem->signal_count : NULL;
    Real *traces = batch->traces ? batch->traces + done * problem->probe_site_count : NULL;
    if (cpu->path == PATH_PLAIN) {
        cpu_plain_step(&cpu->view, signals, traces, cpu->threads);
        return;
    }
    if (cpu->path == PATH_SKEW) {
        const Halo *halo = cpu->halo.halo;
        const Box needed =
            halo ? halo_needed(halo, problem, clock.exchange_at - done - steps) : (Box){0};
        skew_advance(&cpu->skew, steps, halo ? &needed : NULL, signals, traces);
        return;
    }
    const CpuTiling *tiling = &cpu->tiling;
    const WavefrontPass pass = {cpu->loops, &tiling->plan, tiling->rings, cpu->view.state,
                                cpu->spare, steps,         signals,       traces};
    run_jobs(wavefront_advance, &pass, (int64_t)tiling->plan.tiles.count, tiling->workers);
    cpu->view.state = pass.out;
    cpu->spare = pass.in;
}

static Status advance(Backend *backend, const Batch *batch, Report *report) {
    Cpu *cpu = (Cpu *)backend;
    CpuDft *dft = &cpu->dft;
    const Phasor *dft_phases = batch->dft_phases;
    Halo *halo = cpu->halo.halo;
    for (PassClock clock = {0}; clock.done < batch->steps;) {
        const int depth = pass_depth(&clock, batch, halo, backend->steps_per_pass);
        const StepPass pass =
            next_pass(batch, clock.done, steps_to_refresh(cpu->problem, batch, clock.done, depth));
        take_pass(cpu, batch, clock, pass.steps);
        if (pass_exchanges(&clock, pass.steps) &&
            !cpu_halo_exchange(&cpu->halo, &cpu->view.state)) {
            return halo->team->check(halo->team, report);
        }
        clock.done += pass.steps;
        if (pass.sampled) {
            cpu_dft_sample(dft, &cpu->view.state);
        }
        if (refresh_is_due(cpu->problem, batch, clock.done)) {
            cpu_refresh_ghosts(&cpu->ghosts, &cpu->view.state, cpu->threads);
        }
        if (dft->filled_rows == dft->plan.row_count) {
            cpu_dft_flush(dft, dft_phases);
            dft_phases += dft->plan.row_count * cpu->problem->frequency_count;
        }
    }
    cpu_dft_flush(dft, dft_phases);

    return !batch->energy || cpu_energy(&cpu->view, batch->energy_box, cpu->threads, batch->energy)
               ? STATUS_OK
               : report_out_of_memory(report);
}

static Status advance_together(Backend *const *backends, const Batch *batches, size_t count,
                               Report *report) {
    for (size_t k = 0; k < count; k++) {
        TRY(advance(backends[k], &batches[k], report));
    }
    return STATUS_OK;
}

static bool allocate_average(Cpu *cpu) {
    cpu->view.average = cpu->view.average ? cpu->view.average : allocate_cells(cpu);
    return cpu->view.average;
}

static Status read_sums(Backend *backend, SumRange range, Phasor *sums, Report *report) {
    (void)report;
    memcpy(sums, ((Cpu *)backend)->dft.sums + range.first, range.count * sizeof *sums);
    return STATUS_OK;
}

static Status write_sums(Backend *backend, SumRange range, const Phasor *sums, Report *report) {
    (void)report;
    memcpy(((Cpu *)backend)->dft.sums + range.first, sums, range.count * sizeof *sums);
    return STATUS_OK;
}

static Status project_sums(Backend *backend, const SumSlice *slices, size_t count,
                           DftProjection *projections, Report *report) {
    (void)report;
    const Cpu *cpu = (Cpu *)backend;
#pragma omp parallel for num_threads(workers_for(cpu->threads, (int64_t)cpu->problem->sum_count))
    for (size_t k = 0; k < count; k++) {
        projections[k] = project_slice(cpu->dft.sums, slices[k]);
    }
    return STATUS_OK;
}

static Status transfer(Cpu *cpu, PackJob job, Report *report) {
    if (job.what.kind == VARIABLE_AVERAGE && !allocate_average(cpu)) {
        return report_out_of_memory(report);
    }
    job.view = cpu->view;
    job.cpml = cpu->problem->cpml[job.what.axis];
    cpu_transfer(job, pole_layout(cpu), cpu->threads);
    return STATUS_OK;
}

static Status pack(Backend *backend, const StateBox *wanted, Real *values, Report *report) {
    return transfer((Cpu *)backend, (PackJob){.what = *wanted, .values = values}, report);
}

static Status unpack(Backend *backend, const StateBox *given, const Real *values, Report *report) {
    const PackJob job = {.what = *given, .values = (Real *)values, .unpack = true};
    return transfer((Cpu *)backend, job, report);
}

static Status average(Backend *backend, Phase phase, Real weight, Report *report) {
    Cpu *cpu = (Cpu *)backend;
    if (!allocate_average(cpu)) {
        return report_out_of_memory(report);
    }

    cpu_average(&cpu->view, phase, weight, cpu->threads);
    return STATUS_OK;
}

static Status render(Backend *backend, const PictureRequest *request, float *pixels,
                     Report *report) {
    const Cpu *cpu = (Cpu *)backend;

    return cpu_render(&cpu->view, request, cpu->threads, pixels) ? STATUS_OK
                                                                 : report_out_of_memory(report);
}

static Status excerpt(Backend *backend, const Excerpt *wanted, Real *values, Report *report) {
    (void)report;
    const Cpu *cpu = (Cpu *)backend;

    cpu_excerpt(&cpu->view, *wanted, cpu->threads, values);
    return STATUS_OK;
}

static Status reduce_voxels(Backend *backend, const VoxelRequest *request, float *samples,
                            Report *report) {
    Cpu *cpu = (Cpu *)backend;
    if (!LIST_RESERVE(&cpu->voxels, (size_t)voxel_count(request))) {
        return report_out_of_memory(report);
    }
    cpu_reduce_voxels(&cpu->view, request, cpu->threads, cpu->voxels.items);
    voxels_sample(request, cpu->voxels.items, samples);
    return STATUS_OK;
}

static Status cast_rays(Backend *backend, const RayRequest *wanted, uint32_t *pixels,
                        Report *report) {
    const Cpu *cpu = (Cpu *)backend;
    RayRequest request = *wanted;
    request.field.values = request.field.values ? request.field.values : cpu->voxels.items;
    return cpu_cast_rays(&request, cpu->threads, pixels) ? STATUS_OK : report_out_of_memory(report);
}

const BackendCalls cpu_backend = {.probe = probe,
                                  .create = create,
                                  .advance = advance,
                                  .advance_together = advance_together,
                                  .read_sums = read_sums,
                                  .write_sums = write_sums,
                                  .project_sums = project_sums,
                                  .pack = pack,
                                  .unpack = unpack,
                                  .average = average,
                                  .render = render,
                                  .excerpt = excerpt,
                                  .reduce_voxels = reduce_voxels,
                                  .cast_rays = cast_rays,
                                  .destroy = destroy};
