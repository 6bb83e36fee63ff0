// How a Gpu takes a batch of steps.
#include "cuda/gpu.cuh"

#include <utility>

namespace {

constexpr int64_t MOST_INJECTIONS = 1 << 22; // that are tabulated at once

} // namespace

void Gpu::start_batch(const Batch &next) {
    batch = next;
    clock = {};
    injected_to = accumulated = 0;
}

const Real *Gpu::pass_injections(SharedLaunches &shared) {
    const Problem &problem = view.problem;
    const auto currents = (int64_t)problem.current_count;
    const int64_t done = clock.done;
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

// A part advances alone, so the shared launches are its own.
void Gpu::start_tiles(SharedLaunches &shared) {
    Real *traces = batch.traces + clock.done * view.problem.probe_site_count;
    const bool graded = problem_is_graded(&view.problem);
    TileJob job = {tile_passes[0],    tiles,     pass_injections(shared), traces, tile_count,
                   tile_shared_bytes, pass.steps};
    if (pass_exchanges(&clock, pass.steps)) {
        TileJob rim = job;
        rim.tile_count = rim_tiles;
        job.tiles += rim_tiles;
        job.tile_count -= rim_tiles;
        launch_injections(device, shared.injections.jobs,
                          std::exchange(shared.injections.count, 0));
        halo.pack_after(device, spare,
                        [&] { (graded ? launch_graded_tiles : launch_tiles)(device, &rim, 1); });
    }
    (graded ? shared.graded_tiles : shared.tiles).add(job);
    std::swap(view.state, spare);
    std::swap(tile_passes[0], tile_passes[1]);
    std::swap(views[0], views[1]);
}

void Gpu::start_pass(SharedLaunches &shared) {
    const Problem &problem = view.problem;
    pass = {};
    if (clock.done < batch.steps && !device.failed()) {
        const int depth = pass_depth(&clock, &batch, halo.halo, steps_per_pass);
        pass = next_pass(&batch, clock.done, steps_to_refresh(&problem, &batch, clock.done, depth));
    }
    if (pass.steps == 0) {
        return;
    }
    if (path == PATH_TILES) {
        start_tiles(shared);
        return;
    }
    const Real *signals = batch.signals + clock.done * problem.signal_count;
    Real *traces = batch.traces + clock.done * problem.probe_site_count;
    const int steps = path == PATH_MARCH ? march.steps_within(pass.steps) : 1;
    pass = {steps, pass.sampled && steps == pass.steps};
    const bool exchanges = pass_exchanges(&clock, steps);
    if (steps > 1) {
        march.take_pass(device, view, spare, steps, signals, traces, exchanges ? &halo : nullptr);
        std::swap(views[0], views[1]);
        return;
    }
    launch_plain_step(device, view, signals, traces);
    if (exchanges) {
        halo.pack_after(device, view.state, [] {});
    }
}

bool Gpu::finish_pass() {
    const Problem &problem = view.problem;
    if (pass_exchanges(&clock, pass.steps) && !halo.exchange(device, view.state)) {
        return false;
    }
    const int64_t done = clock.done += pass.steps;
    if (pass.sampled) {
        launch_sampling(device, view, dft, samples + sample_rows++ * dft.row_length);
    }
    if (pass.steps > 0 && refresh_is_due(&problem, &batch, done)) {
        launch_ghost_refresh(device, view.state, ghosts);
    }
    if (sample_rows == dft.row_count || done == batch.steps) {
        launch_dft_accumulation(device, problem, dft, samples, sample_rows,
                                batch.dft_phases + accumulated * problem.frequency_count, sums);
        accumulated += std::exchange(sample_rows, 0);
    }
    return done < batch.steps && !device.failed();
}

EnergyJob Gpu::energy_job(Box box, EnergySum *sum) const {
    return {views[0], box, sum};
}

Real *Gpu::average_array() {
    view.average = device.reserve(average, lattice_length(&view.problem.lattice));
    return average.elements;
}
