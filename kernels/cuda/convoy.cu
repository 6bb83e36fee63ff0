#include "cuda/convoy.cuh"

#include <algorithm>
#include <utility>

Convoy::Convoy(Gpu &first, Backend *const *backends, const Batch *batches, size_t run_count)
    : leader(first), count(run_count),
      members(allocate<Member>(count)), shared{{allocate<InjectionJob>(count), 0},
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
                box_solid(&member.gpu->subject.problem.lattice, member.batch->energy_box);
        }
    }
    lay_out_freight();
    on_host = allocate<char>(freight_size);
}

Convoy::~Convoy() {
    pool_free(&pool);
}

Convoy::Bay Convoy::add_bay(size_t size) {
    const Bay bay = {freight_size, size};
    freight_size += round_up((int64_t)size, sizeof(Phasor));
    return bay;
}

void Convoy::lay_out_freight() {
    for (Member *member = members; member < members + count; member++) {
        const Problem &problem = member->gpu->subject.problem;
        const Batch *batch = member->batch;
        member->signals = add_bay(batch->steps * problem.signal_count * sizeof(Real));
        member->twiddles =
            add_bay(batch_fold_count(batch) * problem.frequency_count * sizeof(Phasor));
    }
    inbound_size = freight_size;
    for (Member *member = members; member < members + count; member++) {
        const size_t taps = member->gpu->subject.problem.tap_count;
        member->traces = add_bay(member->batch->steps * taps * sizeof(Real));
        member->row_energies = add_bay(box_row_count(&member->energy_box) * sizeof(double));
    }
}

void Convoy::send() {
    for (const Member *member = members; member < members + count; member++) {
        Batch batch = *member->batch;
        std::copy_n(reinterpret_cast<const char *>(batch.signals), member->signals.size,
                    on_host + member->signals.first);
        std::copy_n(reinterpret_cast<const char *>(batch.twiddles), member->twiddles.size,
                    on_host + member->twiddles.first);
        batch.signals = reinterpret_cast<Real *>(on_device + member->signals.first);
        batch.traces = reinterpret_cast<Real *>(on_device + member->traces.first);
        if (batch.twiddles) {
            batch.twiddles = reinterpret_cast<Phasor *>(on_device + member->twiddles.first);
        }
        member->gpu->start_batch(batch);
        if (member->gpu != &leader) {
            member->gpu->device.drop(member->gpu->freight); // of a convoy that it once led
        }
    }
    leader.device.copy_in(on_device, on_host, inbound_size);
}

// One run's failure stops the launches of all.
void Convoy::take_passes() {
    Device &device = leader.device;
    for (bool busy = true; busy && !device.failed();) {
        for (const Member *member = members; member < members + count; member++) {
            member->gpu->start_pass(shared);
            device.check(member->gpu->device.first_error());
        }
        launch_injections(device, shared.injections.jobs,
                          std::exchange(shared.injections.count, 0));
        launch_tiles(device, shared.tiles.jobs, std::exchange(shared.tiles.count, 0));
        busy = false;
        for (const Member *member = members; member < members + count; member++) {
            busy |= member->gpu->finish_pass();
            device.check(member->gpu->device.first_error());
        }
    }
}

void Convoy::fetch() {
    for (const Member *member = members; member < members + count; member++) {
        auto *rows = reinterpret_cast<double *>(on_device + member->row_energies.first);
        shared.energies.add(member->gpu->energy_job(member->energy_box, rows));
    }
    launch_row_energies(leader.device, shared.energies.jobs, shared.energies.count);
    leader.device.copy_out(on_host + inbound_size, on_device + inbound_size,
                           freight_size - inbound_size);
}

void Convoy::deliver() const {
    for (const Member *member = members; member < members + count; member++) {
        std::copy_n(on_host + member->traces.first, member->traces.size,
                    reinterpret_cast<char *>(member->batch->traces));
        if (member->batch->energy) {
            const auto *rows = reinterpret_cast<double *>(on_host + member->row_energies.first);
            *member->batch->energy = sum_of_rows(rows, box_row_count(&member->energy_box));
        }
    }
}

Status Convoy::advance(Report *report) {
    if (pool.failed) {
        return report_out_of_memory(report);
    }
    on_device = leader.device.reserve(leader.freight, freight_size);
    if (!leader.device.failed()) {
        send();
        take_passes();
        fetch();
    }
    TRY(leader.device.finish(report));
    deliver();
    return STATUS_OK;
}
