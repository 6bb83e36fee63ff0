// Where a thread of the march finds its cells, in shared and in global memory. T is the number of
// steps in the pass. plan/bricks.h has the order of the structs in shared memory.
#pragma once

#include "cuda/march_patch.cuh"

using PairRow = Pair[WARP_LANES];

// Ez and Hz live only here, as do the rows of Ex and Hx that a neighbouring warp reads. The arrays
// are by step.
template <int T>
struct WarpFields {
    PairRow ez_lower[T], ex_lower[T]; // the warp below reads these
    PairRow ez_upper[T], hz_lower[T];
    PairRow staged[SLOTS_3D][PATCH_SIDE]; // what step 0 needs in the next plane
    struct alignas(Pair) {
        uint32_t word;
    } staged_words[WARP_LANES];
    Patch cpml_y[PHASE_COUNT][2];     // decay and drive of the two rows, and then their scale
    PairRow hz_upper[T], hx_upper[T]; // the warp above reads these
};

// The psi along x or y of one quad in a warp's two rows, which two threads share.
template <int T>
struct QuadPsi {
    Pair staged[PSI_COUNT][PATCH_SIDE][2];
    Patch held[T - 1][PSI_COUNT][2]; // from each step to the next
    Patch padding[2];                // so that neighbours fall in different banks
};

// One variable of a warp's bulk poles in one plane.
struct PoleRows {
    PairRow of[AXES_3D][PATCH_SIDE];
};

template <int T>
struct MarchThread {
    static_assert(sizeof(WarpFields<T>) == (6 * T + 13) * sizeof(PairRow) + 4 * sizeof(Patch) &&
                      sizeof(QuadPsi<T>) == (8 * T + 2) * sizeof(Patch),
                  "as in shared_layout");

    const MarchPass &pass;
    const Brick &brick;
    WarpFields<T> *warp;
    PoleRows *poles; // [plane modulo T + 1][variable]
    int32_t y;       // of the warp's lower row, which may lie past a period

    // The thread's own patch. `at` is its element in plane 0, and `row_step` leads to its upper
    // row.
    uint32_t at, row_step, psi_x_at, psi_y_shift;
    bool exists[PATCH_SIDE], owned[PATCH_SIDE], in_x;
    QuadPsi<T> *psi[AXES_2D];

    // The quad that it copies for its warp, in the lower row or the upper one.
    uint32_t quad_at, quad_psi_x_at;
    bool quad_exists, quad_in_x;
    QuadPsi<T> *quad_psi[AXES_2D];

    __device__ __forceinline__ const Lattice &lattice() const {
        return pass.view.problem.lattice;
    }
    __device__ static int quad_row() {
        return my_lane() / WINDOW_QUADS;
    }
    __device__ static int quad_number() {
        return my_lane() % WINDOW_QUADS;
    }
    __device__ __forceinline__ int32_t x() const {
        return brick.corner[AXIS_X] + PATCH_SIDE * my_lane();
    }
    __device__ __forceinline__ int32_t quad_x() const {
        return brick.corner[AXIS_X] + QUAD * quad_number();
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
        row_step = (wrapped(AXIS_Y, y + 1) - j) * pass.pitch;
        psi_x_at = j * pass.psi_x_pitch + cpml_cells(AXIS_X, 0, i);
        psi_y_shift = (cpml_cells(AXIS_Y, 0, y) - y) * pass.pitch;
        in_x = cpml_cells(AXIS_X, x(), x() + 1) > 0;
        UNROLLED_FOR(r, PATCH_SIDE) {
            exists[r] = i >= 0 && wrapped(AXIS_Y, y + r) >= 0;
            owned[r] = x() >= brick.from[AXIS_X] && x() < brick.to[AXIS_X] &&
                       y + r >= brick.from[AXIS_Y] && y + r < brick.to[AXIS_Y];
        }
    }

    __device__ __forceinline__ void find_quad() {
        const int32_t i = wrapped(AXIS_X, quad_x()), j = wrapped(AXIS_Y, y + quad_row());
        quad_at = j * pass.pitch + i;
        quad_psi_x_at = j * pass.psi_x_pitch + cpml_cells(AXIS_X, 0, i);
        quad_exists = i >= 0 && j >= 0;
        quad_in_x = cpml_cells(AXIS_X, quad_x(), quad_x() + 1) > 0;
    }

    __device__ __forceinline__ MarchThread(const MarchPass &of, const Brick &own, char *shared,
                                           int number)
        : pass(of), brick(own), y(own.corner[AXIS_Y] + PATCH_SIDE * number) {
        const int variables = pass.view.bulk.variable_count;
        const SharedLayout layout = shared_layout(&pass.view.problem, &brick, T, variables);
        warp = reinterpret_cast<WarpFields<T> *>(shared + layout.fields) + number;
        poles = reinterpret_cast<PoleRows *>(shared + layout.poles) + number * (T + 1) * variables;
        QuadPsi<T> *const first = reinterpret_cast<QuadPsi<T> *>(shared + layout.psi);
        QuadPsi<T> *const along_x = first + number * layout.x_quads;
        QuadPsi<T> *const along_y =
            first + brick.warps * layout.x_quads +
            cpml_cells(AXIS_Y, brick.corner[AXIS_Y], y) / PATCH_SIDE * WINDOW_QUADS;
        psi[AXIS_X] = along_x + cpml_cells(AXIS_X, brick.corner[AXIS_X], x()) / QUAD;
        psi[AXIS_Y] = along_y + my_lane() / 2;
        quad_psi[AXIS_X] = along_x + cpml_cells(AXIS_X, brick.corner[AXIS_X], quad_x()) / QUAD;
        quad_psi[AXIS_Y] = along_y + quad_number();
        find_patch();
        find_quad();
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
    __device__ __forceinline__ Patch load(const Real *array, uint32_t start) const {
        Patch values = {};
        const int32_t to_right = pass.ragged ? wrapped(AXIS_X, x() + 1) - wrapped(AXIS_X, x()) : 1;
        UNROLLED_FOR(r, PATCH_SIDE) {
            const Real *first = array + (start + at + r * row_step);
            if (exists[r]) {
                values.row[r] = pass.ragged ? Pair{{first[0], first[to_right]}}
                                            : *reinterpret_cast<const Pair *>(first);
            }
        }
        return values;
    }

    __device__ __forceinline__ static Patch rows_of(const PairRow (&rows)[PATCH_SIDE]) {
        return {{rows[0][my_lane()], rows[1][my_lane()]}};
    }
};

// Copies what step 0 needs next into shared memory, while the steps work on the plane before it.
template <int T, bool IN_Y>
class PlaneLoader {
  public:
    __device__ __forceinline__ PlaneLoader(const MarchThread<T> &of, int32_t z)
        : me(of), pass(of.pass) {
        const PatchMap &map = pass.view.patches;
        word_column = min((me.x() - map.origin[AXIS_X]) >> 1, map.count[AXIS_X] - 1);
        word_row = min((me.y - map.origin[AXIS_Y]) >> 1, map.count[AXIS_Y] - 1);
        above = me.lattice().periodic[AXIS_Z] ? me.wrapped(AXIS_Z, z) : z;
        next_words = words_of(z + 1);
    }

    // For z, z + 1, ... in turn. Ex, Ey and the word come from the plane above z, and the psi of Ez
    // from the one below.
    __device__ __forceinline__ void start(int32_t z, PoleRows *poles) {
        below = here;
        here = above;
        above = above + 1 == pass.period_z ? 0 : above + 1;
        copy_async<1>(&me.warp->staged_words[my_lane()], pass.view.patches.words,
                      next_words + word_column, true);
        next_words = words_of(z + 2);
        if (!pass.ragged) {
            copy_cells<QUAD>(me.quad_at, 0, poles);
            return;
        }
        const uint32_t row = me.quad_at - me.wrapped(AXIS_X, me.quad_x());
        ROLLED for (int c = 0; c < QUAD; c++) {
            copy_cells<1>(row + me.wrapped(AXIS_X, me.quad_x() + c), c, poles);
        }
    }

  private:
    __device__ __forceinline__ uint32_t words_of(int32_t z) const {
        const PatchMap &map = pass.view.patches;
        const uint32_t plane =
            min((uint32_t)(z - map.origin[AXIS_Z]), (uint32_t)map.count[AXIS_Z] - 1);
        return __ldg(map.rows + (plane * map.count[AXIS_Y] + word_row));
    }

    template <int COUNT>
    __device__ __forceinline__ void copy(Pair *quad, int c, const Real *array, uint32_t at,
                                         int32_t plane, uint32_t stride) const {
        copy_async<COUNT>(reinterpret_cast<Real *>(quad) + c, array, at + plane * stride,
                          me.quad_exists & ((uint32_t)plane < pass.planes));
    }

    // COUNT cells of the thread's quad, from cell c on.
    template <int COUNT>
    __device__ __forceinline__ void copy_cells(uint32_t at, int c, PoleRows *poles) const {
        const int r = me.quad_row(), pair = 2 * me.quad_number();
        UNROLLED_FOR(slot, SLOTS_3D) {
            copy<COUNT>(me.warp->staged[slot][r] + pair, c, pass.view.state.array[slot], at,
                        slot == SLOT_EX || slot == SLOT_EY ? above : here, pass.plane);
        }
        UNROLLED_FOR(n, PSI_COUNT) {
            const int32_t plane = n == PSI_EZ ? below : here;
            if (COUNT == QUAD && me.quad_in_x) {
                copy<COUNT>(me.quad_psi[AXIS_X]->staged[n][r], c, pass.psi_in[AXIS_X][n],
                            me.quad_psi_x_at, plane, pass.psi_plane[AXIS_X]);
            }
            if (IN_Y) {
                copy<COUNT>(me.quad_psi[AXIS_Y]->staged[n][r], c, pass.psi_in[AXIS_Y][n],
                            at + me.psi_y_shift, plane, pass.psi_plane[AXIS_Y]);
            }
        }
        ROLLED for (int v = 0; poles && v < pass.view.bulk.variable_count; v++) {
            UNROLLED_FOR(a, AXES_3D) {
                copy<COUNT>(poles[v].of[a][r] + pair, c,
                            pass.view.state.bulk + (v * AXES_3D + a) * pass.length, at, here,
                            pass.plane);
            }
        }
    }

    const MarchThread<T> &me;
    const MarchPass &pass;
    int32_t below = -1, here = -1, above; // planes of the lattice
    uint32_t word_column, word_row, next_words;
};
