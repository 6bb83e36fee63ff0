// How a Gpu comes by its problem, its state and the plans of its kernels.
#include <utility>

#include "cuda/gpu.cuh"

namespace {

// A site of a sparse stage costs as much as two steps a pass save on several cells. It also takes
// memory that was not counted when the device was chosen.
bool affords_sparse_stage(const Problem &problem, size_t free_bytes) {
    constexpr size_t CELLS_A_SITE = 4, FEW_SITES = 1 << 16;
    const size_t sites = sparse_site_count(&problem), cells = lattice_length(&problem.lattice);
    return sites <= FEW_SITES + cells / CELLS_A_SITE && sites <= INT32_MAX &&
           sparse_stage_bytes(&problem, sites) < free_bytes / 2;
}

} // namespace

Gpu::Gpu(const Problem &host, const BackendOptions &options)
    : Backend{&cuda_backend, 1, footprint_bytes(&host, options.kernels == KERNELS_TUNED)},
      device(options.device) {
    const bool volume = lattice_is_3d(&host.lattice);
    path = options.kernels == KERNELS_PLAIN ? PATH_PLAIN : volume ? PATH_MARCH : PATH_TILES;
    upload_problem(host);
    view.state = zero_state(STATE_SUMS);
    sums = device.zeros<Phasor>(host.sum_count);
    plan_dft_samples(host);
    if (path == PATH_TILES) {
        steps_per_pass =
            (int)index_min(options.depth > 0 ? options.depth : INT32_MAX, MOST_GPU_DEPTH);
        plan_tiles(host);
    } else if (path == PATH_MARCH) {
        spare = zero_state(STATE_POLES);
        if (options.depth != 1 && affords_sparse_stage(host, device.free_bytes())) {
            steps_per_pass = MOST_MARCH_STEPS;
        }
        plan_bricks(host);
    } else if (!volume) {
        ez = device.zeros<Real>(lattice_length(&host.lattice));
    }
    upload_views();
}

void Gpu::upload_views() {
    const FieldView both[] = {view, {view.problem, spare, nullptr}};
    views[0] = device.upload(both, 2);
    views[1] = views[0] ? views[0] + 1 : nullptr;
}

// Replaces the arrays that depend on where cells lie by their copies.
void Gpu::upload_cells(Problem &problem) {
    for (int slot = 0; slot < SLOTS_3D; slot++) {
        problem.inverse_material[slot] =
            device.upload(problem.inverse_material[slot], lattice_length(&problem.lattice));
        problem.loss_factor[slot] =
            device.upload(problem.loss_factor[slot], lattice_length(&problem.lattice));
    }
    problem.currents = device.upload(problem.currents, problem.current_count);
    problem.runs = device.upload(problem.runs, problem.run_count);
    problem.probe_sites = device.upload(problem.probe_sites, problem.probe_site_count);
    problem.dft_regions = nullptr; // DftJobs carry them
}

void Gpu::upload_problem(const Problem &host) {
    Problem &problem = view.problem = host;
    upload_cells(problem);
    for (int axis = 0; axis < AXES_3D; axis++) {
        CpmlAxis &cpml = problem.cpml[axis];
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            cpml.decay[phase] = device.upload(cpml.decay[phase], host.lattice.count[axis]);
            cpml.drive[phase] = device.upload(cpml.drive[phase], host.lattice.count[axis]);
            cpml.scale[phase] = device.upload(cpml.scale[phase], host.lattice.count[axis]);
        }
    }
    problem.terms = device.upload(host.terms, host.term_count);
    problem.media = device.upload(host.media, host.medium_count);
    problem.branches = device.upload(host.branches, host.branch_count);
    problem.poles = device.upload(host.poles, host.pole_count);
}

// The current state, with new arrays for those before `end`.
State Gpu::zero_state(StateArray end) {
    State state = view.state;
    for (int array = 0; array < end; array++) {
        state.array[array] = device.zeros<Real>(state_length(&view.problem, (StateArray)array));
    }
    return state;
}

void Gpu::plan_tiles(const Problem &host) {
    Pool pool = {};
    GpuTiling tiling = {};
    const TilePlan &plan = tiling.plan;
    const bool tiled = gpu_tiling_create(&tiling, &host, steps_per_pass);
    const size_t numbers = tiling.run_numbers.count, held = numbers > 0 ? host.run_count + 1 : 0;
    const HeldRun *held_runs = held > 0 ? held_runs_create(&host, &pool) : nullptr;
    device.check(!tiled || pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    tiles = device.upload(plan.tiles.items, plan.tiles.count);
    tile_count = (unsigned)plan.tiles.count;
    spare = zero_state(STATE_SUMS);
    TilePass there = {view.problem,
                      view.state,
                      spare,
                      device.upload(plan.ops.items, plan.ops.count),
                      device.zeros<Real>(plan.scratch_count),
                      device.upload(held_runs, held),
                      device.upload(tiling.run_numbers.items, numbers)};
    for (const TilePass *&uploaded : tile_passes) {
        uploaded = device.upload(&there, 1);
        std::swap(there.in, there.out);
    }
    bytes += plan.scratch_count * sizeof(Real) + plan.ops.count * sizeof(SparseOp) +
             held * sizeof(HeldRun) + numbers * sizeof(uint32_t);
    gpu_tiling_free(&tiling);
    pool_free(&pool);
}

void Gpu::plan_bricks(const Problem &host) {
    Pool pool = {};
    const SparseStage between =
        steps_per_pass > 1 ? sparse_stage_create(&host, &pool) : SparseStage{};
    bricks =
        brick_plan_create(&host, steps_per_pass, between.groups, device.multiprocessors(), &pool);
    device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    bricks.bricks = device.upload(bricks.bricks, bricks.map.blocks.count);
    if (between.groups) {
        upload_sparse_stage(between);
    }
    pool_free(&pool);
}

void Gpu::upload_sparse_stage(const SparseStage &host) {
    const int64_t cells = lattice_length(&host.row.lattice);
    Problem &row = stage.row = host.row;
    upload_cells(row);
    row.terms = view.problem.terms;
    row.media = view.problem.media;
    row.branches = view.problem.branches;
    row.poles = view.problem.poles;
    stage.elements = device.upload(host.elements, cells);
    stage.groups = device.upload(host.groups, host.group_count);
    for (int slot = 0; slot < SLOTS_3D; slot++) {
        stage_row.array[slot] = device.zeros<Real>(cells);
    }
    stage_row.array[STATE_POLES] = view.state.array[STATE_POLES];
    bytes += sparse_stage_bytes(&view.problem, cells);
}

void Gpu::plan_dft_samples(const Problem &host) {
    Pool pool = {};
    dft = dft_plan_create(&host, &pool);
    device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    dft.jobs = device.upload(dft.jobs, dft.job_count);
    samples = device.zeros<Real>(dft.row_length * dft.row_count);
    pool_free(&pool);
}
