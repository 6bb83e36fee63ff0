// The dense part of a volume's next step, for the cells of a SparseStage alone. It changes nothing
// in the volume, so each E works out the four new H around it for itself.
#include "cuda/launchers.cuh"

namespace {

// A cell whose update, and that of the H around it, meets no layer and no end.
struct InteriorCell {
    const FieldView &volume;
    int64_t at;

    __device__ static constexpr bool exists() {
        return true;
    }
    __device__ __forceinline__ InteriorCell beside(Axis axis, int step) const {
        return {volume, at + step * lattice_stride(&volume.problem.lattice, axis)};
    }
    __device__ static Real seen(Phase, Axis, Axis, Real difference) {
        return difference;
    }
};

struct AnyCell {
    const FieldView &volume;
    int64_t at;
    CellIndex place;

    __device__ __forceinline__ bool exists() const {
        return (place.at[AXIS_X] | place.at[AXIS_Y] | place.at[AXIS_Z]) >= 0;
    }
    __device__ __forceinline__ AnyCell beside(Axis axis, int step) const {
        CellIndex next = place;
        next.at[axis] = lattice_wrap(&volume.problem.lattice, axis, place.at[axis] + step);
        return {volume, place_index(&volume.problem, next), next};
    }
    __device__ __forceinline__ Real seen(Phase phase, Axis a, Axis along, Real difference) const {
        const Real *stored =
            psi_at(&volume.problem, &volume.state, slot_of(phase, a), along, place);
        Real psi = stored ? *stored : 0;
        return stretched(difference, cpml_at(&volume.problem.cpml[along], phase, place.at[along]),
                         &psi);
    }
};

template <Phase PHASE, class Cell>
__device__ __forceinline__ Real next_flux(const Cell &cell, Axis a);

// What a phase's update sees of the other phase.
template <Phase PHASE, class Cell>
__device__ __forceinline__ Real driving_field(const Cell &cell, Axis component) {
    const FieldView &volume = cell.volume;
    const Slot slot = slot_of(other_phase(PHASE), component);
    if (!cell.exists()) {
        return 0;
    }
    if constexpr (PHASE == PHASE_H) {
        return field_at(&volume.problem, &volume.state, slot, cell.at);
    } else {
        return coefficient_at(volume.problem.inverse_material[slot], cell.at) *
               next_flux<PHASE_H>(cell, component);
    }
}

template <Phase PHASE, class Cell>
__device__ __forceinline__ Real difference(const Cell &cell, Axis a, Axis along) {
    const Axis component = third_axis(a, along);
    const Real here = driving_field<PHASE>(cell, component);
    const Real there =
        driving_field<PHASE>(cell.beside(along, PHASE == PHASE_H ? 1 : -1), component);
    return cell.seen(PHASE, a, along, PHASE == PHASE_H ? there - here : here - there);
}

template <Phase PHASE, class Cell>
__device__ __forceinline__ Real next_flux(const Cell &cell, Axis a) {
    const FieldView &volume = cell.volume;
    const Slot slot = slot_of(PHASE, a);
    return next_flux_3d(PHASE, volume.state.array[slot][cell.at],
                        coefficient_at(volume.problem.loss_factor[slot], cell.at),
                        difference<PHASE>(cell, a, next_axis(a)),
                        difference<PHASE>(cell, a, next_axis(next_axis(a))));
}

// Nothing is stored until all is known, so that the six share their loads.
template <class Cell>
__device__ __forceinline__ void step_cell(const Cell &cell, const State &row) {
    Real fluxes[SLOTS_3D];
    UNROLLED_FOR(a, AXES_3D) {
        fluxes[slot_of(PHASE_H, (Axis)a)] = next_flux<PHASE_H>(cell, (Axis)a);
        fluxes[slot_of(PHASE_E, (Axis)a)] = next_flux<PHASE_E>(cell, (Axis)a);
    }
    UNROLLED_FOR(slot, SLOTS_3D) {
        row.array[slot][flat_index()] = fluxes[slot];
    }
}

__global__ void __launch_bounds__(FLAT_THREADS, 2)
    step_sparse_cells(const __grid_constant__ FieldView volume,
                      const __grid_constant__ LinearMap map, const int64_t *elements, int64_t count,
                      const __grid_constant__ State row) {
    if (flat_index() >= count) {
        return;
    }
    const int64_t at = elements[flat_index()];
    const CellIndex place = linear_map_split(&map, at);
    bool interior = true;
    UNROLLED_FOR(axis, AXES_3D) {
        const CpmlAxis &cpml = volume.problem.cpml[axis];
        interior &= place.at[axis] > cpml.low && place.at[axis] + 1 < cpml.high;
    }
    if (interior) {
        step_cell(InteriorCell{volume, at}, row);
    } else {
        step_cell(AnyCell{volume, at, place}, row);
    }
}

} // namespace

void launch_sparse_cells(CudaDevice &device, const FieldView &volume, const SparseStage &stage,
                         const State &row) {
    const Lattice &lattice = volume.problem.lattice;
    const int64_t count = stage.row.lattice.count[AXIS_X];
    device.launch(step_sparse_cells, flat_blocks(count), FLAT_THREADS, volume,
                  linear_map_create(lattice.pitch, lattice.count[AXIS_Y], lattice.count[AXIS_Z]),
                  stage.elements, count, row);
}
