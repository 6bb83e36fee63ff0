#include "cuda/gpu.cuh"

namespace {

constexpr int64_t MOST_INJECTIONS = 1 << 22; // that are tabulated at once

} // namespace

Gpu::Gpu(const Problem &host, const BackendOptions &options)
    : Backend{&cuda_backend, 1, footprint_bytes(&host, options.kernels)}, device(options.device),
      kernels(options.kernels) {
    upload_problem(host);
    subject.state = zero_state();
    sums = device.zeros<Phasor>(host.sum_count);
    plan_folds(host);
    if (kernels == KERNELS_PLAIN) {
        ez = device.zeros<Real>(lattice_length(&host.lattice));
        return;
    }
    steps_per_pass = (int)index_min(options.depth > 0 ? options.depth : INT32_MAX, MOST_GPU_DEPTH);
    plan_tiles(host);
}

void Gpu::upload_problem(const Problem &host) {
    Problem &problem = subject.problem = host;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        problem.gain[slot] = device.upload(host.gain[slot], lattice_length(&host.lattice));
        problem.keep[slot] = device.upload(host.keep[slot], lattice_length(&host.lattice));
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        Stretch &stretch = problem.stretch[axis];
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            stretch.decay[phase] = device.upload(stretch.decay[phase], host.lattice.count[axis]);
            stretch.drive[phase] = device.upload(stretch.drive[phase], host.lattice.count[axis]);
        }
    }
    problem.currents = device.upload(host.currents, host.current_count);
    problem.terms = device.upload(host.terms, host.term_count);
    problem.runs = device.upload(host.runs, host.run_count);
    problem.media = device.upload(host.media, host.medium_count);
    problem.branches = device.upload(host.branches, host.branch_count);
    problem.poles = device.upload(host.poles, host.pole_count);
    problem.taps = device.upload(host.taps, host.tap_count);
    problem.transforms = nullptr; // FoldJobs carry them
}

State Gpu::zero_state() {
    State state;
    for (int array = 0; array < STATE_SUMS; array++) {
        state.array[array] = device.zeros<Real>(state_length(&subject.problem, (StateArray)array));
    }
    return state;
}

void Gpu::plan_tiles(const Problem &host) {
    TilePlan plan = {};
    if (!gpu_tiling_create(&plan, &host, steps_per_pass)) {
        device.check(cudaErrorMemoryAllocation);
    }
    tile_count = plan.tiles.count;
    tile_pass.problem = subject.problem;
    tile_pass.out = zero_state();
    tile_pass.tiles = device.upload(plan.tiles.items, plan.tiles.count);
    tile_pass.marks = device.upload(plan.marks.items, plan.marks.count);
    tile_pass.scratch = device.zeros<Real>(plan.scratch_count);
    bytes += plan.scratch_count * sizeof(Real) + plan.marks.count * sizeof(Mark);
    tile_plan_free(&plan);
}

void Gpu::plan_folds(const Problem &host) {
    Pool pool = {};
    folds = fold_plan_create(&host, &pool);
    device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
    folds.jobs = device.upload(folds.jobs, folds.job_count);
    samples = device.zeros<Real>(folds.row_length * folds.row_count);
    pool_free(&pool);
}

const Real *Gpu::injections_for(const Batch &batch, int64_t done, int steps) {
    const Problem &problem = subject.problem;
    if (done + steps > injected_to) {
        const int64_t room = MOST_INJECTIONS / ((int64_t)problem.current_count + 1);
        const int64_t count = index_min(index_max(room, steps), batch.steps - done);
        launch_injections(device, problem, signals.elements + done * problem.signal_count, count,
                          device.reserve(injections, count * problem.current_count));
        injected_from = done;
        injected_to = done + count;
    }
    return injections.elements + (done - injected_from) * problem.current_count;
}

void Gpu::take_pass(const Batch &batch, int64_t done, int steps) {
    const Problem &problem = subject.problem;
    Real *first_traces = traces.elements + done * problem.tap_count;
    if (kernels == KERNELS_PLAIN) {
        launch_plain_step(device, {problem, subject.state, ez},
                          signals.elements + done * problem.signal_count, first_traces);
        return;
    }
    tile_pass.in = subject.state;
    tile_pass.steps = steps;
    tile_pass.injections = injections_for(batch, done, steps);
    tile_pass.traces = first_traces;
    launch_tiles(device, tile_pass, tile_count);
    subject.state = tile_pass.out;
    tile_pass.out = tile_pass.in;
}

void Gpu::advance(const Batch &batch) {
    const Problem &problem = subject.problem;
    device.fill(signals, batch.signals, batch.steps * problem.signal_count);
    device.reserve(traces, batch.steps * problem.tap_count);
    const Phasor *next_twiddles =
        device.fill(twiddles, batch.twiddles, batch_fold_count(&batch) * problem.frequency_count);
    injected_to = 0;
    int rows = 0;
    for (int64_t done = 0; done < batch.steps && !device.failed();) {
        const Pass pass = next_pass(&batch, done, steps_per_pass);
        take_pass(batch, done, pass.steps);
        done += pass.steps;
        if (pass.folds) {
            launch_sampling(device, subject, folds, samples + rows++ * folds.row_length);
        }
        if (rows == folds.row_count || done == batch.steps) {
            launch_folding(device, problem, folds, samples, rows, next_twiddles, sums);
            next_twiddles += rows * problem.frequency_count;
            rows = 0;
        }
    }
    device.copy_out(batch.traces, traces.elements, batch.steps * problem.tap_count * sizeof(Real));
}

Real *Gpu::average_array() {
    subject.average = device.reserve(average, lattice_length(&subject.problem.lattice));
    return average.elements;
}

void *Gpu::find_range(StateRange range) {
    return range_start(&subject.state, sums,
                       range.array == STATE_AVERAGE ? average_array() : nullptr, range);
}
