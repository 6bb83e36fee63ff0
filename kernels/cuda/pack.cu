// Packs and unpacks a box of the state: a thread a cell, or a warp a run of poles. Also copies
// halos and refreshes ghosts, a few threads a span.
#include "cuda/launchers.cuh"

namespace {

__global__ void transfer_cells(const __grid_constant__ PackJob transfer,
                               const __grid_constant__ LinearMap map) {
    if (flat_index() < map.count) {
        transfer_cell(&transfer, linear_map_split(&map, flat_index()), flat_index());
    }
}

__global__ void transfer_poles(const __grid_constant__ PackJob transfer) {
    const size_t run = flat_index() / WARP_LANES;
    if (run < all_run_count(&transfer.view)) {
        transfer_run(&transfer, run, (int)threadIdx.x % WARP_LANES, WARP_LANES);
    }
}

constexpr int SPAN_THREADS = 8;

__global__ void copy_spans(const __grid_constant__ State state, const HaloSpan *spans,
                           int64_t count, HaloWay way, Real *buffer) {
    if (flat_index() / SPAN_THREADS >= count) {
        return;
    }
    const HaloSpan span = spans[flat_index() / SPAN_THREADS];
    Real *stored = state_array(&state, span.array) + span.stored, *packed = buffer + span.packed;
    const Real *__restrict__ from = way == HALO_SENT ? stored : packed;
    Real *__restrict__ to = way == HALO_SENT ? packed : stored;
#pragma unroll 8
    for (int k = (int)threadIdx.x % SPAN_THREADS; k < span.length; k += SPAN_THREADS) {
        to[k] = from[k];
    }
}

__global__ void refresh_ghosts(const __grid_constant__ State state, GhostSpans spans) {
    if (flat_index() / WARP_LANES >= spans.count) {
        return;
    }
    const GhostSpan span = spans.items[flat_index() / WARP_LANES];
    const Real *__restrict__ real = ghost_span_end(&state, &span, CELL_REAL);
    const Real *__restrict__ imaginary = ghost_span_end(&state, &span, CELL_IMAGINARY);
    Real *__restrict__ ghost_real = ghost_span_end(&state, &span, GHOST_REAL);
    Real *__restrict__ ghost_imaginary = ghost_span_end(&state, &span, GHOST_IMAGINARY);
#pragma unroll 4
    for (int k = (int)threadIdx.x % WARP_LANES; k < span.rows * span.length; k += WARP_LANES) {
        const int64_t n = k / span.length * span.pitch + k % span.length;
        ghost_real[n] = turned_real(&span, real[n], imaginary[n]);
        ghost_imaginary[n] = turned_imaginary(&span, real[n], imaginary[n]);
    }
}

} // namespace

void launch_ghost_refresh(CudaDevice &device, const State &state, const GhostSpans &spans) {
    device.launch(refresh_ghosts, flat_blocks(spans.count * WARP_LANES), FLAT_THREADS, state,
                  spans);
}

void launch_halo_copy(CudaDevice &device, const State &state, const HaloSpans &spans, HaloWay way,
                      Real *buffer) {
    const auto count = (int64_t)spans.span_count;
    device.launch(copy_spans, flat_blocks(count * SPAN_THREADS), FLAT_THREADS, state, spans.spans,
                  count, way, buffer);
}

void launch_transfer(CudaDevice &device, PackJob transfer) {
    transfer.what.box = box_solid(&transfer.view.problem.lattice, transfer.what.box);
    const LinearMap map = linear_map_of(transfer.what.box);
    if (transfer.values && !transfer.unpack) {
        device.clear(transfer.values, map.count * sizeof(Real));
    }
    if (transfer.what.kind == VARIABLE_POLE) {
        device.launch(transfer_poles,
                      flat_blocks((int64_t)all_run_count(&transfer.view) * WARP_LANES),
                      FLAT_THREADS, transfer);
    } else {
        device.launch(transfer_cells, flat_blocks(map.count), FLAT_THREADS, transfer, map);
    }
}
