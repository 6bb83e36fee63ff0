// The plain path: one thread a cell, in place, and a kernel for each of Hx, Hy, Dz and Ez.
#include "cuda/launchers.cuh"

namespace {

template <void UPDATE(const FieldView *, CellIndex)>
__device__ void update_cells(const FieldView &grid) {
    const int64_t *count = grid.problem.lattice.count;
    for_my_cells(count[AXIS_X], count[AXIS_Y], [&](int64_t i, int64_t j) {
        UPDATE(&grid, {{i, j, 0}});
    });
}

__global__ void update_ez(const __grid_constant__ FieldView grid) {
    update_cells<plain_ez>(grid);
}

__global__ void update_hx(const __grid_constant__ FieldView grid) {
    update_cells<plain_hx>(grid);
}

__global__ void update_hy(const __grid_constant__ FieldView grid) {
    update_cells<plain_hy>(grid);
}

__global__ void update_dz(const __grid_constant__ FieldView grid) {
    update_cells<plain_dz>(grid);
}

template <Phase PHASE>
__global__ void update_volume(const __grid_constant__ FieldView grid,
                              const __grid_constant__ LinearMap map) {
    if (flat_index() < map.count) {
        yee_update_cell(&grid, PHASE, linear_map_split(&map, flat_index()));
    }
}

__global__ void advance_bulk_poles(const __grid_constant__ FieldView grid,
                                   const __grid_constant__ LinearMap map) {
    if (flat_index() < map.count) {
        plain_bulk_cell(&grid, linear_map_split(&map, flat_index()));
    }
}

__global__ void add_currents(const __grid_constant__ FieldView grid, Phase phase,
                             const Real *signals) {
    if ((size_t)flat_index() < grid.problem.current_count) {
        plain_current(&grid, phase, flat_index(), signals);
    }
}

// A warp a run.
__global__ void advance_runs(const __grid_constant__ FieldView grid, Phase phase) {
    const size_t index = flat_index() / WARP_LANES;
    if (index >= grid.problem.run_count) {
        return;
    }
    const PoleRun run = grid.problem.runs[index];
    const int32_t length = slot_phase(run.site.slot) == phase ? run.length : 0;
    for (auto cell = (int32_t)(threadIdx.x % WARP_LANES); cell < length; cell += WARP_LANES) {
        plain_poles(&grid, &run, cell);
    }
}

// The coupled sites that a filter takes.
struct CoupledSites {
    SiteFilter filter;
    LinearMap map; // of the lattice's elements

    template <class Visit>
    __device__ void for_my_site(const FieldView &grid, Visit visit) const {
        if ((size_t)flat_index() < grid.problem.coupling.site_count) {
            const LaneSite lane = grid.lane_sites[flat_index()];
            if (filter.takes(linear_map_split(&map, lane.place))) {
                visit(coupled_site_of(lane), grid.state.array[lane.slot][lane.place]);
            }
        }
    }
};

__global__ void advance_fluxes(const __grid_constant__ FieldView grid,
                               const __grid_constant__ CoupledSites sites) {
    sites.for_my_site(grid, [&](const CoupledSite &site, const Real &field) {
        coupled_advance_fluxes(&grid.problem, &site, grid.problem.coupling.fluxes, WARP_LANES,
                               field, grid.state.array[STATE_COUPLED]);
    });
}

__global__ void advance_coupled_fields(const __grid_constant__ FieldView grid,
                                       const __grid_constant__ CoupledSites sites) {
    sites.for_my_site(grid, [&](const CoupledSite &site, Real &field) {
        field = coupled_advance_field(&site, grid.problem.coupling.terms, WARP_LANES,
                                      grid.state.array[STATE_COUPLED]);
    });
}

__global__ void record_probes(const __grid_constant__ FieldView grid, Real *traces) {
    if ((size_t)flat_index() < grid.problem.probe_site_count) {
        traces[flat_index()] = plain_probe(&grid, flat_index());
    }
}

void launch_poles(CudaDevice &device, const FieldView &grid, Phase phase) {
    device.launch(advance_runs, flat_blocks((int64_t)grid.problem.run_count * WARP_LANES),
                  FLAT_THREADS, grid, phase);
}

} // namespace

void launch_currents(CudaDevice &device, const FieldView &grid, Phase phase, const Real *signals) {
    device.launch(add_currents, flat_blocks((int64_t)grid.problem.current_count), FLAT_THREADS,
                  grid, phase, signals);
}

void launch_coupled_sites(CudaDevice &device, const FieldView &grid, SiteFilter fluxes,
                          SiteFilter fields) {
    const Lattice &lattice = grid.problem.lattice;
    const LinearMap map =
        linear_map_create(lattice.pitch, lattice.count[AXIS_Y], lattice_planes(&lattice));
    const dim3 blocks = flat_blocks((int64_t)grid.problem.coupling.site_count);
    device.launch(advance_fluxes, blocks, FLAT_THREADS, grid, CoupledSites{fluxes, map});
    device.launch(advance_coupled_fields, blocks, FLAT_THREADS, grid, CoupledSites{fields, map});
}

void launch_plain_step(CudaDevice &device, const FieldView &grid, const Real *signals,
                       Real *traces) {
    const int64_t *count = grid.problem.lattice.count;
    if (lattice_is_3d(&grid.problem.lattice)) {
        const LinearMap map = linear_map_create(count[AXIS_X], count[AXIS_Y], count[AXIS_Z]);
        device.launch(update_volume<PHASE_H>, flat_blocks(map.count), FLAT_THREADS, grid, map);
        launch_currents(device, grid, PHASE_H, signals);
        device.launch(update_volume<PHASE_E>, flat_blocks(map.count), FLAT_THREADS, grid, map);
        launch_currents(device, grid, PHASE_E, signals);
        device.launch(advance_bulk_poles, flat_blocks(grid.bulk.count > 0 ? map.count : 0),
                      FLAT_THREADS, grid, map);
        launch_coupled_sites(device, grid);
    } else {
        const dim3 blocks = cell_blocks(count[AXIS_X], count[AXIS_Y]);
        device.launch(update_hx, blocks, cell_threads(), grid);
        device.launch(update_hy, blocks, cell_threads(), grid);
        launch_currents(device, grid, PHASE_H, signals);
        launch_poles(device, grid, PHASE_H);
        launch_coupled_sites(device, grid);
        device.launch(update_dz, blocks, cell_threads(), grid);
        device.launch(update_ez, blocks, cell_threads(), grid);
        launch_currents(device, grid, PHASE_E, signals);
    }
    launch_poles(device, grid, PHASE_E);
    device.launch(record_probes, flat_blocks((int64_t)grid.problem.probe_site_count), FLAT_THREADS,
                  grid, traces);
}
