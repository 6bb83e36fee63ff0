// What one launch of the march is given.
#pragma once

#include "cuda/box_copy.cuh"

// An axis has four arrays of psi, which belong to H and E in turn.
enum { PSI_HZ, PSI_EZ, PSI_H_ACROSS, PSI_E_ACROSS, PSI_COUNT }; // along x and y
enum { PSI_HX, PSI_EX, PSI_HY, PSI_EY };                        // along z

// A state's six fields follow each other in memory, as do the psi arrays of an axis. Step 0 takes
// the first fields from its own plane, and Ex and Ey from the one above.
enum { FIELDS_HERE = 4, FIELDS_ABOVE = SLOTS_3D - FIELDS_HERE };

SHARED_INLINE int field_place(Slot slot) {
    return slot == SLOT_HZ ? FIELDS_HERE - 1 : slot > SLOT_EZ ? slot + 1 : slot;
}

SHARED_INLINE int psi_place(Axis axis, int n) {
    return 2 * (n % PHASE_COUNT) + ((n < PHASE_COUNT) == (axis == AXIS_X));
}

// One copy of the state, for boxes of some number of warps' rows.
struct StateBoxes {
    BoxMap fields_here, fields_above, psi[AXES_2D], poles;
};

// Uploads them for 1 to MOST_MARCH_WARPS warps. NULL if the GPU has no box copies.
const StateBoxes *map_state(CudaDevice &device, const Problem &problem, const State &state,
                            int bulk_variables);

struct MarchPass {
    FieldView view; // with the state that the pass reads
    State out;
    const PlaneCpml *plane_cpml; // points to that of plane 0
    const Real *injections;
    Real *probes;
    const StateBoxes *boxes; // of the state that the pass reads

    // The launcher fills in the rest. Strides are in elements.
    const Brick *bricks = nullptr;
    Real *psi_in[PSI_COUNT] = {}, // along z
        *psi_out[AXES_3D][PSI_COUNT] = {};
    int64_t length = 0, psi_length[AXES_2D] = {};
    uint32_t pitch = 0, plane = 0, psi_x_pitch = 0, psi_plane[AXES_2D] = {};
    uint32_t planes = 0, low_z = 0, high_z = 0;
    int32_t inner_from = 0, inner_to = 0; // while step 0 is in these planes, none meets an end
    int32_t period_z = 0;                 // INT32_MAX for none
    bool ragged = false;                  // whether a period along x splits a patch

    bool has_one_pole = false; // in bulk, on which the loss does not act
};

using MarchKernel = void (*)(MarchPass);

// For T steps a pass.
template <int T, bool GRADED>
MarchKernel march_kernel();

void launch_march(CudaDevice &device, MarchPass &pass, const BrickPlan &plan);
