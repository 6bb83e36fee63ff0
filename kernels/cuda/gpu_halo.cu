#include "cuda/gpu_halo.cuh"

GpuHalo::~GpuHalo() {
    for (Real *buffer : pinned) {
        cudaFreeHost(buffer);
    }
    pool_free(&pool);
}

void GpuHalo::plan(CudaDevice &device, const StateLocator &locator) {
    for (const HaloWay way : {HALO_SENT, HALO_RECEIVED}) {
        HaloSpans &own = spans[way] = halo_spans_create(halo, way, &locator, &pool);
        device.check(pool.failed ? cudaErrorMemoryAllocation : cudaSuccess);
        own.spans = device.upload(own.spans, own.span_count);
        on_device[way] = device.zeros<Real>((way == HALO_SENT ? 2 : 1) * own.length);
    }
}

// Not before the first exchange, since the parts create their back ends each by itself.
bool GpuHalo::choose_routes(CudaDevice &device) {
    if (!peers.connect(*halo, spans[HALO_SENT], on_device[HALO_SENT])) {
        return false;
    }
    bool stages = false;
    for (size_t n = 0; n < halo->link_count; n++) {
        stages |= !peers.is_direct(n) && !halo->team->takes_device_memory;
    }
    for (const HaloWay way : {HALO_SENT, HALO_RECEIVED}) {
        const size_t bytes = spans[way].length * sizeof(Real);
        device.check(stages ? cudaMallocHost(reinterpret_cast<void **>(&pinned[way]), bytes)
                            : cudaSuccess);
        messages[way] =
            static_cast<Transfer *>(pool_allocate(&pool, halo->link_count, sizeof(Transfer)));
    }
    tokens = static_cast<char *>(pool_allocate(&pool, HALO_WAYS, halo->link_count));
    return team_has_memory(halo->team, !pool.failed);
}

// On a direct route the message is one byte, which says that the buffer is ready.
void GpuHalo::aim_messages(HaloWay way, Real *buffer) {
    halo_spans_place(halo, &spans[way], pinned[way] ? pinned[way] : buffer);
    for (size_t n = 0; n < halo->link_count; n++) {
        messages[way][n] = peers.is_direct(n) ? Transfer{halo->links[n].peer,
                                                         &tokens[way * halo->link_count + n], 1}
                                              : spans[way].transfers[n];
    }
    halo_spans_place(halo, &spans[way], buffer);
}

bool GpuHalo::travel(CudaDevice &device) {
    aim_messages(HALO_SENT, sent_buffer());
    aim_messages(HALO_RECEIVED, on_device[HALO_RECEIVED]);
    for (size_t n = 0; n < halo->link_count; n++) {
        const Transfer own = spans[HALO_SENT].transfers[n];
        if (!peers.is_direct(n) && pinned[HALO_SENT]) {
            device.copy_out(messages[HALO_SENT][n].bytes, own.bytes, own.size);
        }
    }
    device.wait();
    if (device.failed() || !halo_exchange(halo, messages[HALO_SENT], messages[HALO_RECEIVED])) {
        return false;
    }
    for (size_t n = 0; n < halo->link_count; n++) {
        const Transfer own = spans[HALO_RECEIVED].transfers[n];
        if (peers.is_direct(n)) {
            device.copy_across(own.bytes, peers.source(n, copy), own.size);
        } else if (pinned[HALO_RECEIVED]) {
            device.copy_in(own.bytes, messages[HALO_RECEIVED][n].bytes, own.size);
        }
    }
    return true;
}

bool GpuHalo::exchange(CudaDevice &device, const State &state) {
    bool exchanged = !device.failed() && (peers.is_connected() || choose_routes(device));
    device.aside([&] { exchanged = exchanged && travel(device); });
    device.join();
    launch_halo_copy(device, state, spans[HALO_RECEIVED], HALO_RECEIVED, on_device[HALO_RECEIVED]);
    copy = 1 - copy;
    return exchanged;
}
