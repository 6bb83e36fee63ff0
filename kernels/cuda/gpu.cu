#include "cuda/gpu.cuh"

#include <utility>

namespace {

constexpr int64_t MOST_INJECTIONS = 1 << 22; // that are tabulated at once

// A site of an interlude costs as much as two steps a pass save on several cells, and takes memory.
int march_steps(const Problem &problem, int wish) {
    constexpr int64_t CELLS_A_SITE = 4, FEW_SITES = 1 << 16;
    const auto sites = (int64_t)interlude_site_count(&problem);
    const bool pays = sites <= FEW_SITES + lattice_length(&problem.lattice) / CELLS_A_SITE;
    return wish != 1 && pays && sites <= INT32_MAX ? MOST_MARCH_STEPS : 1;
}

} // namespace

Gpu::Gpu(const Problem &host, const BackendOptions &options)
    : Backend{&cuda_backend, 1, footprint_bytes(&host, options.kernels == KERNELS_TUNED)},
      device(options.device) {
    const bool volume = lattice_is_volume(&host.lattice);
    path = options.kernels == KERNELS_PLAIN ? PATH_PLAIN : volume ? PATH_MARCH : PATH_TILES;
    upload_problem(host);
    subject.state = zero_state(STATE_SUMS);
    sums = device.zeros<Phasor>(host.sum_count);
    plan_folds(host);
    if (path == PATH_TILES) {
        steps_per_pass =
            (int)index_min(options.depth > 0 ? options.depth : INT32_MAX, MOST_GPU_DEPTH);
        plan_tiles(host);
    } else if (path == PATH_MARCH) {
        steps_per_pass = march_steps(host, options.depth);
        plan_bricks(host);
    } else if (!volume) {
        ez = device.zeros<Real>(lattice_length(&host.lattice));
    }
    upload_subjects();
}

void Gpu::upload_subjects() {
    const Subject both[] = {subject, {subject.problem, spare, nullptr}};
    subjects[0] = device.upload(both, 2);
    subjects[1] = subjects[0] ? subjects[0] + 1 : nullptr;
}

// Replaces the arrays that an interlude has of its own by their copies.
void Gpu::upload_sites(Problem &problem) {
    for (int slot = 0; slot < VOLUME_SLOTS; slot++) {
        problem.gain[slot] = device.upload(problem.gain[slot], lattice_length(&problem.lattice));
        problem.keep[slot] = device.upload(problem.keep[slot], lattice_length(&problem.lattice));
    }
    problem.currents = device.upload(problem.currents, problem.current_count);
    problem.runs = device.upload(problem.runs, problem.run_count);
    problem.taps = device.upload(problem.taps, problem.tap_count);
}

void Gpu::upload_problem(const Problem &host) {
    Problem &problem = subject.problem = host;
    upload_sites(problem);
    for (int axis = 0; axis < VOLUME_AXES; axis++) {
        Stretch &stretch = problem.stretch[axis];
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            stretch.decay[phase] = device.upload(stretch.decay[phase], host.lattice.count[axis]);
            stretch.drive[phase] = device.upload(stretch.drive[phase], host.lattice.count[axis]);
        }
    }
    problem.terms = device.upload(host.terms, host.term_count);
    problem.media = device.upload(host.media, host.medium_count);
    problem.branches = device.upload(host.branches, host.branch_count);
    problem.poles = device.upload(host.poles, host.pole_count);
    problem.transforms = nullptr; // FoldJobs carry them
}

// The current state, with new arrays for those before `end`.
State Gpu::zero_state(StateArray end) {
    State state = subject.state;
    for (int array = 0; array < end; array++) {
        state.array[array] = device.zeros<Real>(state_length(&subject.problem, (StateArray)array));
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
    TilePass there = {subject.problem,
                      subject.state,
                      spare,
                      device.upload(plan.marks.items, plan.marks.count),
                      device.zeros<Real>(plan.scratch_count),
                      device.upload(held_runs, held),
                      device.upload(tiling.run_numbers.items, numbers)};
    for (const TilePass *&uploaded : tile_passes) {
        uploaded = device.upload(&there, 1);
        std::swap(there.in, there.out);
    }
    bytes += plan.scratch_count * sizeof(Real) + plan.marks.count * sizeof(Mark) +
             held * sizeof(HeldRun) + numbers * sizeof(uint32_t);
    gpu_tiling_free(&tiling);
    pool_free(&pool);
}

void Gpu::plan_bricks(const Problem &host) {
    Pool pool = {};
    const Interlude between = steps_per_pass > 1 ? interlude_create(&host, &pool) : Interlude{};
    bricks =
        brick_plan_create(&host, steps_per_pass, between.groups, device.multiprocessors(), &pool);
    device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    bricks.bricks = device.upload(bricks.bricks, bricks.map.blocks.count);
    spare = zero_state(STATE_POLES);
    if (between.groups) {
        upload_interlude(between);
    }
    pool_free(&pool);
}

void Gpu::upload_interlude(const Interlude &host) {
    const int64_t cells = lattice_length(&host.row.lattice);
    Problem &row = interlude.row = host.row;
    upload_sites(row);
    row.terms = subject.problem.terms;
    row.media = subject.problem.media;
    row.branches = subject.problem.branches;
    row.poles = subject.problem.poles;
    interlude.elements = device.upload(host.elements, cells);
    interlude.groups = device.upload(host.groups, host.group_count);
    for (int slot = 0; slot < VOLUME_SLOTS; slot++) {
        interlude_row.array[slot] = device.zeros<Real>(cells);
        bytes += cells * sizeof(Real) * (1 + !!row.gain[slot] + !!row.keep[slot]);
    }
    interlude_row.array[STATE_POLES] = subject.state.array[STATE_POLES];
    bytes += cells * sizeof(int64_t) + host.group_count * sizeof(CellGroup);
}

void Gpu::plan_folds(const Problem &host) {
    Pool pool = {};
    folds = fold_plan_create(&host, &pool);
    device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    folds.jobs = device.upload(folds.jobs, folds.job_count);
    samples = device.zeros<Real>(folds.row_length * folds.row_count);
    pool_free(&pool);
}

void Gpu::start_batch(const Batch &next) {
    batch = next;
    done = injected_to = folded = 0;
}

const Real *Gpu::pass_injections(SharedLaunches &shared) {
    const Problem &problem = subject.problem;
    const auto currents = (int64_t)problem.current_count;
    if (done + pass.steps > injected_to) {
        const int64_t room = MOST_INJECTIONS / (currents + 1);
        const int64_t steps = index_min(index_max(room, pass.steps), batch.steps - done);
        shared.injections.add({tile_passes[0], batch.signals + done * problem.signal_count,
                               device.reserve(injections, steps * currents), steps * currents});
        injected_from = done;
        injected_to = done + steps;
    }
    return injections.elements + (done - injected_from) * currents;
}

// A volume's sparse parts come before and after its dense updates, so the plain kernels do them.
void Gpu::march(const Real *step_signals, Real *step_traces) {
    const Problem &problem = subject.problem;
    launch_marks(device, {problem, subject.state, nullptr}, PHASE_FIRST, step_signals);
    if (pass.steps > 1) {
        const PlainGrid row = {interlude.row, interlude_row, nullptr};
        launch_preview(device, subject, interlude, interlude_row);
        launch_marks(device, row, PHASE_SECOND, step_signals);
        launch_taps(device, row, step_traces);
        step_signals += problem.signal_count;
        step_traces += problem.tap_count;
        launch_marks(device, row, PHASE_FIRST, step_signals);
    }
    launch_march(device, {problem, subject.state, spare, bricks, interlude.groups, interlude_row},
                 pass.steps);
    launch_marks(device, {problem, spare, nullptr}, PHASE_SECOND, step_signals);
    launch_taps(device, {problem, spare, nullptr}, step_traces);
}

void Gpu::start_pass(SharedLaunches &shared) {
    const Problem &problem = subject.problem;
    pass =
        done < batch.steps && !device.failed() ? next_pass(&batch, done, steps_per_pass) : Pass{};
    if (pass.steps == 0) {
        return;
    }
    const Real *first_signals = batch.signals + done * problem.signal_count;
    Real *first_traces = batch.traces + done * problem.tap_count;
    if (path == PATH_PLAIN) {
        launch_plain_step(device, {problem, subject.state, ez}, first_signals, first_traces);
        return;
    }
    if (path == PATH_MARCH) {
        march(first_signals, first_traces);
    } else {
        shared.tiles.add(
            {tile_passes[0], tiles, pass_injections(shared), first_traces, tile_count, pass.steps});
    }
    std::swap(subject.state, spare);
    std::swap(tile_passes[0], tile_passes[1]);
    std::swap(subjects[0], subjects[1]);
}

bool Gpu::finish_pass() {
    const Problem &problem = subject.problem;
    done += pass.steps;
    if (pass.folds) {
        launch_sampling(device, subject, folds, samples + sample_rows++ * folds.row_length);
    }
    if (sample_rows == folds.row_count || done == batch.steps) {
        launch_folding(device, problem, folds, samples, sample_rows,
                       batch.twiddles + folded * problem.frequency_count, sums);
        folded += std::exchange(sample_rows, 0);
    }
    return done < batch.steps && !device.failed();
}

EnergyJob Gpu::energy_job(Box box, double *rows) const {
    return {subjects[0], box, rows};
}

Real *Gpu::average_array() {
    subject.average = device.reserve(average, lattice_length(&subject.problem.lattice));
    return average.elements;
}

void *Gpu::find_range(StateRange range) {
    return range_start(&subject.state, sums,
                       range.array == STATE_AVERAGE ? average_array() : nullptr, range);
}
