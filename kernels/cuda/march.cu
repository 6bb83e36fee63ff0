// Launches the march, whose kernel is in march_kernel.cuh.
#include "cuda/march_pass.cuh"

namespace {

Real *find_psi(const Problem &problem, const State &state, Axis axis, int n) {
    const bool first = n < PHASE_COUNT;
    const Axis component = axis == AXIS_Z ? (first ? AXIS_X : AXIS_Y)
                           : first        ? AXIS_Z
                                          : (Axis)(AXIS_Y - axis);
    return state_psi(&state, axis, (Phase)(n % PHASE_COUNT)) +
           (component == next_axis(axis) ? 0 : psi_length(&problem, axis));
}

void work_out_strides(MarchPass &pass, int steps) {
    const Problem &problem = pass.view.problem;
    const Lattice &lattice = problem.lattice;
    const CpmlAxis &ends = problem.cpml[AXIS_Z];
    const bool periodic = lattice.periodic[AXIS_Z];
    pass.length = lattice_length(&lattice);
    pass.pitch = (uint32_t)lattice.pitch;
    pass.plane = (uint32_t)lattice_stride(&lattice, AXIS_Z);
    pass.planes = (uint32_t)lattice.count[AXIS_Z];
    pass.psi_x_pitch = (uint32_t)psi_lattice(&problem, AXIS_X).pitch;
    for (int axis = 0; axis < AXES_2D; axis++) {
        const Lattice layers = psi_lattice(&problem, (Axis)axis);
        pass.psi_length[axis] = lattice_length(&layers);
        pass.psi_plane[axis] = (uint32_t)lattice_stride(&layers, AXIS_Z);
    }
    pass.low_z = (uint32_t)ends.low;
    pass.high_z = (uint32_t)ends.high;
    pass.inner_from = periodic ? INT32_MIN : (int32_t)ends.low + steps - 1;
    pass.inner_to = ends.high < lattice.count[AXIS_Z] ? (int32_t)ends.high : INT32_MAX;
    pass.period_z = periodic ? (int32_t)pass.planes : INT32_MAX;
    pass.ragged = lattice.periodic[AXIS_X] && lattice.count[AXIS_X] % PATCH_SIDE != 0;
    pass.has_one_pole = pass.view.bulk.count == 1 && !problem.loss_acts_on_poles;
    for (int n = 0; n < PSI_COUNT; n++) {
        pass.psi_in[n] = find_psi(problem, pass.view.state, AXIS_Z, n);
        for (int axis = 0; axis < AXES_3D; axis++) {
            pass.psi_out[axis][n] = find_psi(problem, pass.out, (Axis)axis, n);
        }
    }
}

template <bool GRADED>
MarchKernel kernel_for(int steps) {
    return steps == 4   ? march_kernel<4, GRADED>()
           : steps == 3 ? march_kernel<3, GRADED>()
                        : march_kernel<2, GRADED>();
}

} // namespace

const StateBoxes *map_state(CudaDevice &device, const Problem &problem, const State &state,
                            int bulk_variables) {
    if (!can_copy_boxes(device)) {
        return nullptr;
    }
    StateBoxes all[MOST_MARCH_WARPS];
    for (int n = 0; n < MOST_MARCH_WARPS; n++) {
        const auto map = [&](Real *first, const Lattice &lattice, int arrays, int width) {
            return map_boxes(device, first, lattice, arrays, width, PATCH_SIDE * (n + 1));
        };
        const auto map_psi = [&](Axis axis, int width) {
            return map(state_psi(&state, axis, PHASE_H), psi_lattice(&problem, axis), PSI_COUNT,
                       width);
        };
        all[n] = {map(state.array[SLOT_HX], problem.lattice, FIELDS_HERE, WINDOW_WIDTH),
                  map(state.array[SLOT_EX], problem.lattice, FIELDS_ABOVE, WINDOW_WIDTH),
                  {map_psi(AXIS_X, PSI_BOX_WIDTH), map_psi(AXIS_Y, WINDOW_WIDTH)},
                  map(state.bulk, problem.lattice, bulk_variables * AXES_3D, WINDOW_WIDTH)};
    }
    return device.upload(all, MOST_MARCH_WARPS);
}

void launch_march(CudaDevice &device, MarchPass &pass, const BrickPlan &plan) {
    work_out_strides(pass, plan.steps);

    pass.bricks = plan.bricks;
    const MarchKernel kernel = problem_is_graded(&pass.view.problem)
                                   ? kernel_for<true>(plan.steps)
                                   : kernel_for<false>(plan.steps);
    device.launch_with_shared(kernel, (unsigned)plan.count, plan.most_warps * WARP_LANES,
                              plan.shared_bytes, pass);
}
