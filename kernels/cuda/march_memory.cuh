// Where a thread of the march finds its cells, in shared and in global memory. T is the number of
// steps in the pass. plan/bricks.h has the order of the structs in shared memory.
#pragma once

#include "cuda/march_patch.cuh"

using PairRow = Pair[WARP_LANES];

// What a block's box copies need in every plane. It is kept out of the registers.
struct BoxPlan {
    BoxBarrier barrier;
    uint32_t bytes;             // without the poles
    int32_t x, y;               // the window's corner in the lattice
    int32_t psi_index[AXES_2D]; // of its first column and row in the CPML
    SharedLayout layout;
};

struct alignas(sizeof(PairRow)) WarpExtras {
    uint32_t words[WARP_LANES];    // of the staged plane
    Patch cpml_y[PHASE_COUNT][2];  // decay and drive of the two rows, and then their scale
    Patch scale_y;                 // by phase and row, outside the CPML of a graded grid
    int32_t first_word, last_word; // of the window, in a row of the patch map
};

// Ez and Hz live only here, as do the rows of Ex and Hx that a neighbouring warp reads. The arrays
// are by step.
template <int T>
struct WarpFields {
    PairRow ez_lower[T], ex_lower[T]; // the warp below reads these
    PairRow ez_upper[T], hz_lower[T];
    WarpExtras extras;
    PairRow hz_upper[T], hx_upper[T]; // the warp above reads these
};

enum { PSI_BOX_PAIRS = PSI_BOX_WIDTH / PATCH_SIDE };

// The arrays of a box in shared memory, from the lower row of a thread's patch on.
struct StagedPatch {
    Pair *first;
    int arrays, width; // in pairs

    __device__ __forceinline__ Pair &at(int array, int row) const {
        return first[(row * arrays + array) * width];
    }
    __device__ __forceinline__ Patch operator[](int array) const {
        return {{at(array, 0), at(array, 1)}};
    }
};

// The psi along x or y of one quad in a warp's two rows, which two threads share. Its size puts
// neighbours in different banks.
template <int T>
struct QuadPsi {
    Patch normal[T - 1][PHASE_COUNT][2]; // of Hz and Ez, from each step to the next
    Patch staged_ez[2];                  // step 0 reaches Ez one plane late
    Patch across[T][PHASE_COUNT][2];     // of the others, by plane modulo T
};

// A thread's psi along z. Its size puts neighbours in different banks.
template <int T>
struct PsiQueue {
    Patch held[T - 1][PSI_COUNT]; // from each step to the next
    Patch padding;
};

template <int T>
struct MarchThread {
    static_assert(sizeof(BoxPlan) <= sizeof(PairRow) &&
                      sizeof(WarpFields<T>) == (6 * T + 1) * sizeof(PairRow) &&
                      sizeof(QuadPsi<T>) == (8 * T - 2) * sizeof(Patch) &&
                      sizeof(PsiQueue<T>) == (4 * T - 3) * sizeof(Patch),
                  "as in shared_layout");

    const MarchPass &pass;
    const Brick &brick;
    char *const shared;
    const int number; // of the warp
    const SharedLayout layout;
    WarpFields<T> *warp;
    int32_t y;       // of the warp's lower row, which may lie past a period
    int32_t rows_up; // from that row to the upper one, in the lattice

    // The thread's own patch. `at` is its element in plane 0.
    uint32_t at, psi_x_at, psi_y_shift;
    bool exists[PATCH_SIDE], owned[PATCH_SIDE], in_x;
    bool splits; // whether a period ends between its columns
    QuadPsi<T> *psi[AXES_2D];
    StagedPatch staged_here, staged_above, staged_psi[AXES_2D]; // by field_place and psi_place

    __device__ __forceinline__ const Lattice &lattice() const {
        return pass.view.problem.lattice;
    }
    __device__ __forceinline__ int32_t x() const {
        return brick.corner[AXIS_X] + PATCH_SIDE * my_lane();
    }
    __device__ __forceinline__ int32_t wrapped(Axis axis, int32_t index) const {
        return (int32_t)lattice_wrap(&lattice(), axis, index);
    }
    __device__ __forceinline__ int32_t cpml_cells(Axis axis, int32_t from, int32_t to) const {
        return cpml_cells_between(&pass.view.problem, axis, from, to);
    }

    __device__ __forceinline__ void find_patch() {
        const int32_t i = wrapped(AXIS_X, x()), j = wrapped(AXIS_Y, y);
        at = j * pass.pitch + i;
        rows_up = wrapped(AXIS_Y, y + 1) - j;
        psi_x_at = j * pass.psi_x_pitch + cpml_cells(AXIS_X, 0, i);
        psi_y_shift = (cpml_cells(AXIS_Y, 0, y) - y) * pass.pitch;
        splits = pass.ragged && i + 1 == lattice().count[AXIS_X];
        in_x = cpml_cells(AXIS_X, x(), x() + 1) > 0;
        UNROLLED_FOR(r, PATCH_SIDE) {
            exists[r] = i >= 0 && wrapped(AXIS_Y, y + r) >= 0;
            owned[r] = x() >= brick.from[AXIS_X] && x() < brick.to[AXIS_X] &&
                       y + r >= brick.from[AXIS_Y] && y + r < brick.to[AXIS_Y];
        }
    }

    // How many warps below this one lie in the CPML along y.
    __device__ __forceinline__ int32_t y_warps_below() const {
        return cpml_cells(AXIS_Y, brick.corner[AXIS_Y], y) / PATCH_SIDE;
    }

    // For a part of shared memory that is [row][array][column].
    __device__ __forceinline__ StagedPatch staged(int32_t start, int warps_below, int arrays,
                                                  int width, int pair) const {
        return {reinterpret_cast<Pair *>(shared + start) +
                    (PATCH_SIDE * warps_below * arrays * width + pair),
                arrays, width};
    }

    __device__ __forceinline__ void find_staged_fields() {
        const int32_t above = layout.staged_fields +
                              PATCH_SIDE * brick.warps * FIELDS_HERE * (int32_t)sizeof(PairRow);
        staged_here = staged(layout.staged_fields, number, FIELDS_HERE, WARP_LANES, my_lane());
        staged_above = staged(above, number, FIELDS_ABOVE, WARP_LANES, my_lane());
    }

    __device__ __forceinline__ void find_psi() {
        const int32_t pair = cpml_cells(AXIS_X, brick.corner[AXIS_X], x()) / PATCH_SIDE;
        QuadPsi<T> *const first = reinterpret_cast<QuadPsi<T> *>(shared + layout.held_psi);
        psi[AXIS_X] = first + number * layout.x_quads + pair / 2;
        psi[AXIS_Y] =
            first + brick.warps * layout.x_quads + y_warps_below() * WINDOW_QUADS + my_lane() / 2;
        staged_psi[AXIS_X] =
            staged(layout.staged_psi[AXIS_X], pair / PSI_BOX_PAIRS * brick.warps + number,
                   PSI_COUNT, PSI_BOX_PAIRS, pair % PSI_BOX_PAIRS);
        staged_psi[AXIS_Y] =
            staged(layout.staged_psi[AXIS_Y], y_warps_below(), PSI_COUNT, WARP_LANES, my_lane());
    }

    __device__ __forceinline__ MarchThread(const MarchPass &of, const Brick &own, char *memory,
                                           int warp_number)
        : pass(of), brick(own), shared(memory), number(warp_number),
          layout(shared_layout(&of.view.problem, &own, T, of.view.bulk.variable_count)),
          warp(reinterpret_cast<WarpFields<T> *>(memory + layout.fields) + number),
          y(own.corner[AXIS_Y] + PATCH_SIDE * number) {
        find_patch();
        find_staged_fields();
        find_psi();
    }

    __device__ __forceinline__ int pole_arrays() const {
        return AXES_3D * (T > MOST_POLE_STEPS ? 1 : pass.view.bulk.variable_count);
    }

    __device__ __forceinline__ bool has_poles(int32_t z) const {
        return (T <= MOST_GENERAL_STEPS) & (z >= brick.poles_from) & (z < brick.poles_to);
    }

    // The bulk poles stay in one of T + 1 places while the steps pass through their plane.
    __device__ __forceinline__ StagedPatch poles(int place) const {
        return staged(layout.poles, place * brick.warps + number, pole_arrays(), WARP_LANES,
                      my_lane());
    }

    // From the patch's left column to its right one, in the lattice.
    __device__ __forceinline__ int32_t to_right() const {
        return splits ? 1 - (int32_t)lattice().count[AXIS_X] : 1;
    }

    __device__ __forceinline__ bool owns_plane(int32_t z) const {
        return (z >= brick.from[AXIS_Z]) & (z < brick.to[AXIS_Z]);
    }

    __device__ __forceinline__ void store(bool wanted, Real *array, uint32_t element,
                                          uint32_t pitch, const Patch &values) const {
        UNROLLED_FOR(r, PATCH_SIDE) {
            store_if(wanted & owned[r], array, element + r * pitch, values.row[r]);
        }
    }

    // Into a lattice array.
    __device__ __forceinline__ void store(Real *array, int32_t z, const Patch &values) const {
        store(owns_plane(z), array, at + z * pass.plane, pass.pitch, values);
    }

    // From an array whose planes are like the lattice's. `start` is the plane's first element.
    template <bool RAGGED>
    __device__ __forceinline__ Patch load(const Real *array, uint32_t start) const {
        Patch values = {};
        UNROLLED_FOR(r, PATCH_SIDE) {
            const Real *first = array + (start + at + r * rows_up * pass.pitch);
            if (exists[r]) {
                values.row[r] = RAGGED ? Pair{{first[0], first[to_right()]}}
                                       : *reinterpret_cast<const Pair *>(first);
            }
        }
        return values;
    }
};
