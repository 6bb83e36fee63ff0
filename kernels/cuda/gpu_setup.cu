// How a Gpu comes by its problem, its state and the plans of its kernels.
#include <utility>

#include "cuda/gpu.cuh"

Gpu::Gpu(const Problem &host, const BackendOptions &options)
    : Backend{&cuda_backend, 1, 0}, device(options.device), given(host), halo(options.halo) {
    const bool is_3d = lattice_is_3d(&host.lattice);
    path = options.kernels == KERNELS_PLAIN ? PATH_PLAIN
           : !is_3d                         ? PATH_TILES
           : march_suits(&host)             ? PATH_MARCH
                                            : PATH_PLAIN;
    if (path == PATH_MARCH) {
        plan_march(host, options.depth);
    } else if (path == PATH_TILES) {
        steps_per_pass =
            (int)index_min(options.depth > 0 ? options.depth : INT32_MAX, MOST_GPU_DEPTH);
        plan_tiles(host);
    } else {
        upload_problem(host);
        view.state = zero_state();
        view.dz = device.zeros<Real>(is_3d ? 0 : lattice_length(&host.lattice));
    }
    sums = device.zeros<Phasor>(host.sum_count);
    plan_dft_samples(host, options.dft_rows);
    upload_views();
    plan_sides();
    bytes = device.used_bytes();
}

void Gpu::plan_sides() {
    const auto locate = [](void *context, const StateBox *cells, Real **addresses) {
        Gpu &gpu = *static_cast<Gpu *>(context);
        const size_t count = box_cell_count(&gpu.given.lattice, &cells->box);
        Buffer<Real *> found;
        launch_transfer(gpu.device, {gpu.view, *cells, nullptr, false, gpu.given.cpml[cells->axis],
                                     gpu.device.reserve(found, count)});
        gpu.device.copy_out(static_cast<void *>(addresses), static_cast<void *>(found.elements),
                            count * sizeof(Real *));
        gpu.device.drop(found);
    };
    const StateLocator locator = {&given, &view.state, locate, this};
    if (halo.halo) {
        halo.plan(device, locator);
    }
    Pool pool = {};
    ghosts = ghost_spans_create(&locator, &pool);
    device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    ghosts.items = device.upload(ghosts.items, (size_t)ghosts.count);
    pool_free(&pool);
}

void Gpu::upload_views() {
    FieldView both[] = {view, view};
    both[1].state = spare;
    views[0] = device.upload(both, 2);
    views[1] = views[0] ? views[0] + 1 : nullptr;
}

void Gpu::upload_problem(const Problem &host) {
    Problem &problem = view.problem = host;
    for (int slot = 0; slot < SLOTS_3D; slot++) {
        problem.inverse_material[slot] =
            device.upload(problem.inverse_material[slot], lattice_length(&problem.lattice));
        problem.conductance[slot] =
            device.upload(problem.conductance[slot], lattice_length(&problem.lattice));
    }
    problem.currents = device.upload(problem.currents, problem.current_count);
    problem.runs = device.upload(problem.runs, problem.run_count);
    problem.probe_sites = device.upload(problem.probe_sites, problem.probe_site_count);
    problem.dft_regions = nullptr; // DftJobs carry them
    for (int axis = 0; axis < AXES_3D; axis++) {
        CpmlAxis &cpml = problem.cpml[axis];
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            cpml.decay[phase] = device.upload(cpml.decay[phase], host.lattice.count[axis]);
            cpml.drive[phase] = device.upload(cpml.drive[phase], host.lattice.count[axis]);
            cpml.scale[phase] = device.upload(cpml.scale[phase], host.lattice.count[axis]);
            cpml.width[phase] = device.upload(cpml.width[phase], host.lattice.count[axis]);
        }
    }
    problem.terms = device.upload(host.terms, host.term_count);
    problem.media = device.upload(host.media, host.medium_count);
    problem.branches = device.upload(host.branches, host.branch_count);
    problem.poles = device.upload(host.poles, host.pole_count);
    if (path != PATH_TILES) {
        LaneSites lanes = {};
        device.check(lane_sites_of_problem(&lanes, &host) ? cudaSuccess
                                                          : cudaErrorMemoryAllocation);
        upload_lanes(lanes);
        lane_sites_free(&lanes);
    }
}

void Gpu::upload_lanes(const LaneSites &lanes) {
    Coupling &coupling = view.problem.coupling;
    coupling.sites = nullptr;
    coupling.fluxes = device.upload(lanes.fluxes.items, lanes.fluxes.count);
    coupling.terms = device.upload(lanes.terms.items, lanes.terms.count);
    view.lane_sites = device.upload(lanes.sites.items, lanes.sites.count);
}

State Gpu::zero_state() {
    State state = {};
    for (int array = 0; array < STATE_SUMS; array++) {
        state.array[array] = device.zeros<Real>(state_length(&view.problem, (StateArray)array));
    }
    return state;
}

void Gpu::plan_tiles(const Problem &host) {
    Pool pool = {};
    GpuTiling tiling = {};
    const PoleLayout layout = pole_layout_create(&host, &pool);
    const bool tiled =
        !pool.failed && gpu_tiling_create(&tiling, &layout, steps_per_pass, device.limits());
    device.check(tiled ? cudaSuccess : cudaErrorMemoryAllocation);
    const auto upload = [&](const auto &list) { return device.upload(list.items, list.count); };
    upload_problem(layout.problem);
    upload_lanes(tiling.lanes);
    view.run_strides = device.upload(layout.strides, host.run_count);
    view.state = zero_state();
    spare = zero_state();
    rim_tiles = (unsigned)halo.put_rim_first(
        tiling.plan.tiles.items, tiling.plan.tiles.count,
        [&](const Tile &tile) { return box_solid(&host.lattice, tile.owned); });
    tiles = upload(tiling.plan.tiles);
    tile_count = (unsigned)tiling.plan.tiles.count;
    tile_shared_bytes = (unsigned)tiling.shared_bytes;
    TilePass there = {view.problem,
                      view.state,
                      spare,
                      upload(tiling.plan.ops),
                      upload(tiling.held.windows),
                      upload(tiling.held.batches),
                      upload(tiling.held.items),
                      upload(tiling.held.terms),
                      device.zeros<char>(tiling.scratch_bytes),
                      upload(tiling.strips.media),
                      upload(tiling.strips.rows),
                      view.lane_sites,
                      upload(tiling.lanes.sources),
                      device.zeros<Real>(tiling.plan.state_count)};
    for (const TilePass *&uploaded : tile_passes) {
        uploaded = device.upload(&there, 1);
        std::swap(there.in, there.out);
    }
    gpu_tiling_free(&tiling);
    pool_free(&pool);
}

void Gpu::plan_march(const Problem &host, int depth) {
    Pool pool = {};
    const MarchPlan plan = march_plan_create(&host, depth, device.limits(), &pool);
    device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    upload_problem(plan.problem);
    march.upload(device, plan, halo, view);
    march.allocate(device, view.state, spare);
    steps_per_pass = plan.depth;
    pool_free(&pool);
}

void Gpu::plan_dft_samples(const Problem &host, int least_rows) {
    Pool pool = {};
    dft = dft_plan_create(&host, dft_job_cells(host, device.limits()), least_rows, &pool);
    device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    view.problem.dft_indices = device.upload(host.dft_indices, host.dft_index_count);
    dft.jobs = device.upload(dft.jobs, dft.job_count);
    samples = device.zeros<Real>(dft.row_length * dft.row_count);
    pool_free(&pool);
}
