// Packs and unpacks a box of the state: a thread a cell, or a warp a run of poles.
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

} // namespace

void launch_transfer(CudaDevice &device, PackJob transfer) {
    transfer.what.box = box_solid(&transfer.view.problem.lattice, transfer.what.box);
    const LinearMap map = linear_map_of(transfer.what.box);
    if (!transfer.unpack) {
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
