// How a Gpu takes a batch of steps.
#include "cuda/gpu.cuh"

#include <utility>

namespace {

constexpr int64_t MOST_INJECTIONS = 1 << 22; // that are tabulated at once

} // namespace

void Gpu::start_batch(const Batch &next) {
    batch = next;
    done = injected_to = accumulated = 0;
}

const Real *Gpu::pass_injections(SharedLaunches &shared) {
    const Problem &problem = view.problem;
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

void Gpu::start_pass(SharedLaunches &shared) {
    const Problem &problem = view.problem;
    pass = done < batch.steps && !device.failed() ? next_pass(&batch, done, steps_per_pass)
                                                  : StepPass{};
    if (pass.steps == 0) {
        return;
    }
    const Real *first_signals = batch.signals + done * problem.signal_count;
    Real *first_traces = batch.traces + done * problem.probe_site_count;
    if (path == PATH_PLAIN) {
        launch_plain_step(device, view, first_signals, first_traces);
        return;
    }
    if (path == PATH_MARCH) {
        const int steps = march.steps_within(pass.steps);
        pass = {steps, pass.sampled && steps == pass.steps};
        march.take_pass(device, view, spare, steps, first_signals, first_traces);
        if (steps > 1) {
            std::swap(views[0], views[1]);
        }
        return;
    }
    JobList<TileJob> &jobs = problem_is_graded(&problem) ? shared.graded_tiles : shared.tiles;
    jobs.add({tile_passes[0], tiles, pass_injections(shared), first_traces, tile_count,
              tile_shared_bytes, pass.steps});
    std::swap(view.state, spare);
    std::swap(tile_passes[0], tile_passes[1]);
    std::swap(views[0], views[1]);
}

bool Gpu::finish_pass() {
    const Problem &problem = view.problem;
    done += pass.steps;
    if (pass.sampled) {
        launch_sampling(device, view, dft, samples + sample_rows++ * dft.row_length);
    }
    if (sample_rows == dft.row_count || done == batch.steps) {
        launch_dft_accumulation(device, problem, dft, samples, sample_rows,
                                batch.dft_phases + accumulated * problem.frequency_count, sums);
        accumulated += std::exchange(sample_rows, 0);
    }
    return done < batch.steps && !device.failed();
}

EnergyJob Gpu::energy_job(Box box, double *rows) const {
    return {views[0], box, rows};
}

Real *Gpu::average_array() {
    view.average = device.reserve(average, lattice_length(&view.problem.lattice));
    return average.elements;
}
