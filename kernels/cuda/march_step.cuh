// Half a step in one plane of a brick's window, by all threads of a block.
#pragma once

#include "cuda/march_layers.cuh"

constexpr int MARCH_THREADS = MARCH_LANES * MARCH_ROWS;

// Each thread's Pair across y.
struct SharedRows {
    Quad of[PHASE_COUNT][2][MARCH_THREADS];
};

// From the first step of a pass to the second.
struct HeldPsi {
    Pair of[PHASE_COUNT][AXES_3D];
};

struct MarchStep {
    bool is_first, is_last; // of the pass
    bool layered;           // whether this thread's quad reaches some layer
    HeldPsi &psi;
    SharedRows &rows;
};

// A plane, and one phase's fluxes in it.
template <MarchKind KIND>
struct PlaneFlux {
    const Cells<KIND> &cells;
    const Vector &flux;
};

template <MarchKind KIND>
__device__ __forceinline__ void cpml(const MarchStep &step, Phase phase, Layers<KIND> layers,
                                     Pair &differences) {
    if (!layers.are_reached()) {
        return;
    }
    Pair &held = step.psi.of[phase][layers.axis];
    Pair psi = step.is_first ? Pair{{layers.load(phase, 0), layers.load(phase, 1)}} : held;
    UNROLLED_FOR(c, QUAD) {
        const CpmlCoefficients layer = layers.layer(phase, c);
        UNROLLED_FOR(n, 2) {
            differences.of[n][c] = stretched(differences.of[n][c], layer, &psi.of[n][c]);
        }
    }
    if (step.is_last) {
        layers.store(phase, 0, psi.of[0]);
        layers.store(phase, 1, psi.of[1]);
    } else {
        held = psi;
    }
}

// `here` and `beside` are of the other phase: beside is above for H, and below for E.
template <Phase PHASE, MarchKind KIND>
__device__ __forceinline__ void half_step(const MarchStep &step, Vector &flux, PlaneFlux<KIND> here,
                                          PlaneFlux<KIND> beside) {
    constexpr int TO_NEXT_ROW = PHASE == PHASE_H ? MARCH_LANES : MARCH_THREADS - MARCH_LANES;
    const Vector field = here.cells.fields(other_phase(PHASE), here.flux);
    auto &rows = step.rows.of[PHASE];
    UNROLLED_FOR(n, 2) {
        rows[n][threadIdx.x] = field.across(AXIS_Y).of[n];
    }
    const Pair next_plane = beside.cells.fields(other_phase(PHASE), beside.flux).across(AXIS_Z);
    __syncthreads(); // these rows are written, and the other phase's have been read
    const unsigned neighbour = (threadIdx.x + TO_NEXT_ROW) % MARCH_THREADS;
    Pair along[] = {shifted(field.across(AXIS_X), PHASE),
                    {{rows[0][neighbour], rows[1][neighbour]}},
                    next_plane};
    UNROLLED_FOR(axis, AXES_3D) {
        const Pair own = field.across((Axis)axis);
        along[axis] = PHASE == PHASE_H ? along[axis] - own : own - along[axis];
    }
    if (step.layered) {
        UNROLLED_FOR(axis, AXES_3D) {
            cpml<KIND>(step, PHASE, {here.cells, (Axis)axis}, along[axis]);
        }
    }
    here.cells.advance(PHASE, flux, along);
    if (step.is_last) {
        here.cells.store_fluxes(PHASE, flux);
    }
}
