// The dense part of a volume's next step, for the cells of an Interlude alone. It changes nothing
// in the volume, so each E works out the four new H around it for itself.
#include "cuda/launchers.cuh"

namespace {

template <Phase PHASE>
__device__ Real next_flux(const Subject &volume, Axis a, Triple place);

// What a phase's update sees of the other phase.
template <Phase PHASE>
__device__ Real driving_field(const Subject &volume, Axis component, Triple place) {
    const Slot slot = volume_slot(other_phase(PHASE), component);
    const int64_t at = place_index(&volume.problem, place);
    if constexpr (PHASE == PHASE_FIRST) {
        return field_at(&volume.problem, &volume.state, slot, at);
    } else {
        return coefficient_at(volume.problem.gain[slot], at) *
               next_flux<PHASE_FIRST>(volume, component, place);
    }
}

template <Phase PHASE>
__device__ Real difference(const Subject &volume, Axis a, Axis along, Triple place) {
    const Problem *problem = &volume.problem;
    const Axis component = third_axis(a, along);
    Triple beside = place;
    beside.at[along] =
        lattice_wrap(&problem->lattice, along, place.at[along] + (PHASE == PHASE_FIRST ? 1 : -1));
    const Real here = driving_field<PHASE>(volume, component, place);
    const Real there = beside.at[along] < 0 ? 0 : driving_field<PHASE>(volume, component, beside);
    const int64_t at = volume_psi_index(problem, along, a, place);
    Real psi = at < 0 ? 0 : state_psi(&volume.state, along, PHASE)[at];
    return stretched(PHASE == PHASE_FIRST ? there - here : here - there,
                     layer_at(&problem->stretch[along], PHASE, place.at[along]), &psi);
}

template <Phase PHASE>
__device__ Real next_flux(const Subject &volume, Axis a, Triple place) {
    const Slot slot = volume_slot(PHASE, a);
    const int64_t at = place_index(&volume.problem, place);
    return next_volume_flux(PHASE, volume.state.array[slot][at],
                            coefficient_at(volume.problem.keep[slot], at),
                            difference<PHASE>(volume, a, next_axis(a), place),
                            difference<PHASE>(volume, a, next_axis(next_axis(a)), place));
}

// Each row of the launch grid takes one component.
__global__ void preview_cells(const __grid_constant__ Subject volume,
                              const __grid_constant__ LinearMap map, const int64_t *elements,
                              int64_t count, const __grid_constant__ State row) {
    if (flat_index() < count) {
        const Triple place = linear_map_split(&map, elements[flat_index()]);
        const auto a = (Axis)blockIdx.y;
        const Real h = next_flux<PHASE_FIRST>(volume, a, place);
        const Real e = next_flux<PHASE_SECOND>(volume, a, place);
        row.array[volume_slot(PHASE_FIRST, a)][flat_index()] = h;
        row.array[volume_slot(PHASE_SECOND, a)][flat_index()] = e;
    }
}

} // namespace

void launch_preview(Device &device, const Subject &volume, const Interlude &interlude,
                    const State &row) {
    const Lattice &lattice = volume.problem.lattice;
    const int64_t count = interlude.row.lattice.count[AXIS_X];
    device.launch(preview_cells, dim3(flat_blocks(count).x, VOLUME_AXES), FLAT_THREADS, volume,
                  linear_map_create(lattice.pitch, lattice.count[AXIS_Y], lattice.count[AXIS_Z]),
                  interlude.elements, count, row);
}
