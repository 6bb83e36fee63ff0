#include "cuda/run_batch.cuh"

#include <algorithm>
#include <utility>

RunBatch::RunBatch(Gpu &first, Backend *const *backends, const Batch *batches, size_t run_count)
    : leader(first), count(run_count),
      members(allocate<Member>(count)), shared{{allocate<InjectionJob>(count), 0},
                                               {allocate<TileJob>(count), 0},
                                               {allocate<TileJob>(count), 0},
                                               {allocate<EnergyJob>(count), 0}} {
    if (pool.failed) {
        return;
    }
    for (size_t k = 0; k < count; k++) {
        Member &member = members[k];
        member.gpu = static_cast<Gpu *>(backends[k]);
        member.batch = &batches[k];
        if (member.batch->energy) {
            member.energy_box =
                box_solid(&member.gpu->view.problem.lattice, member.batch->energy_box);
        }
    }
    lay_out_staging();
    on_host = allocate<char>(staging_size);
}

RunBatch::~RunBatch() {
    pool_free(&pool);
}

RunBatch::ByteRange RunBatch::add_range(size_t size) {
    const ByteRange range = {staging_size, size};
    staging_size += round_up((int64_t)size, sizeof(Phasor));
    return range;
}

void RunBatch::lay_out_staging() {
    for (Member *member = members; member < members + count; member++) {
        const Problem &problem = member->gpu->view.problem;
        const Batch *batch = member->batch;
        member->signals = add_range(batch->steps * problem.signal_count * sizeof(Real));
        member->dft_phases =
            add_range(batch_dft_samples(batch) * problem.frequency_count * sizeof(Phasor));
    }
    outbound_start = staging_size;
    for (Member *member = members; member < members + count; member++) {
        member->energy = add_range(member->batch->energy ? sizeof(EnergySum) : 0);
    }
    inbound_size = staging_size;
    for (Member *member = members; member < members + count; member++) {
        const size_t probe_sites = member->gpu->view.problem.probe_site_count;
        member->traces = add_range(member->batch->steps * probe_sites * sizeof(Real));
    }
}

void RunBatch::send() {
    for (const Member *member = members; member < members + count; member++) {
        Batch batch = *member->batch;
        std::copy_n(reinterpret_cast<const char *>(batch.signals), member->signals.size,
                    on_host + member->signals.first);
        std::copy_n(reinterpret_cast<const char *>(batch.dft_phases), member->dft_phases.size,
                    on_host + member->dft_phases.first);
        batch.signals = reinterpret_cast<Real *>(on_device + member->signals.first);
        batch.traces = reinterpret_cast<Real *>(on_device + member->traces.first);
        if (batch.dft_phases) {
            batch.dft_phases = reinterpret_cast<Phasor *>(on_device + member->dft_phases.first);
        }
        member->gpu->start_batch(batch);
        if (member->gpu != &leader) {
            member->gpu->device.drop(member->gpu->staging); // of a RunBatch that it once led
        }
    }
    leader.device.copy_in(on_device, on_host, inbound_size);
}

// One run's failure stops the launches of all.
void RunBatch::take_passes() {
    CudaDevice &device = leader.device;
    for (bool busy = true; busy && !device.failed();) {
        for (const Member *member = members; member < members + count; member++) {
            member->gpu->start_pass(shared);
            device.check(member->gpu->device.first_error());
        }
        launch_injections(device, shared.injections.jobs,
                          std::exchange(shared.injections.count, 0));
        launch_tiles(device, shared.tiles.jobs, std::exchange(shared.tiles.count, 0));
        launch_graded_tiles(device, shared.graded_tiles.jobs,
                            std::exchange(shared.graded_tiles.count, 0));
        busy = false;
        for (const Member *member = members; member < members + count; member++) {
            busy |= member->gpu->finish_pass();
            device.check(member->gpu->device.first_error());
        }
    }
}

void RunBatch::fetch() {
    for (const Member *member = members; member < members + count; member++) {
        auto *sum = reinterpret_cast<EnergySum *>(on_device + member->energy.first);
        shared.energies.add(member->gpu->energy_job(member->energy_box, sum));
    }
    launch_energies(leader.device, shared.energies.jobs, shared.energies.count);
    leader.device.copy_out(on_host + outbound_start, on_device + outbound_start,
                           staging_size - outbound_start);
}

void RunBatch::deliver() const {
    for (const Member *member = members; member < members + count; member++) {
        std::copy_n(on_host + member->traces.first, member->traces.size,
                    reinterpret_cast<char *>(member->batch->traces));
        std::copy_n(on_host + member->energy.first, member->energy.size,
                    reinterpret_cast<char *>(member->batch->energy));
    }
}

Status RunBatch::advance(Report *report) {
    if (pool.failed) {
        return report_out_of_memory(report);
    }
    on_device = leader.device.reserve(leader.staging, staging_size);
    if (!leader.device.failed()) {
        send();
        take_passes();
        fetch();
    }
    TRY(leader.device.finish(report));
    deliver();
    return STATUS_OK;
}
