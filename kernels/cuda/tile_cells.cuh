// One thread's share of a window, in registers: a few rows of four cells. Threads lie LANES across
// the window and are stacked above each other. Columns pass between them by shuffles, and rows
// through shared memory. What comes from past the window's edge is wrong, and stays in the halo.
#pragma once

#include "cuda/tile_grading.cuh"

// Each thread's lowest row of fz, and its highest row of fx.
struct Edges {
    Quad field_z[TILE_THREADS], field_x[TILE_THREADS];
};

// The CPML's coefficients by the window's columns and rows. In registers they would cause spills.
struct TileCpml {
    static constexpr int MOST_COLUMNS = 64, MOST_ROWS = 64;
    Quad decay[PHASE_COUNT][MOST_COLUMNS / QUAD], drive[PHASE_COUNT][MOST_COLUMNS / QUAD],
        scale[PHASE_COUNT][MOST_COLUMNS / QUAD];
    struct alignas(16) : CpmlCoefficients {
    } rows[PHASE_COUNT][MOST_ROWS];
};

// A thread's first cell in the lattice, and which of its rows, from low to high, the tile owns.
struct alignas(16) OwnedRows {
    int32_t i, j, low, high;
};

// Members that a kind does not use take no registers.
template <TileKind KIND>
struct TileCells {
    static constexpr FeatureSet FEATURES = TILE_SHAPES[KIND].features;
    static constexpr int LANES = TILE_SHAPES[KIND].lanes, ROWS = TILE_SHAPES[KIND].rows;
    static constexpr bool LAYERED_X = TILE_SHAPES[KIND].layered[AXIS_X];
    static constexpr bool LAYERED_Y = TILE_SHAPES[KIND].layered[AXIS_Y];
    static constexpr bool IS_FAST = KIND < TILE_GENERAL, VARIED = FEATURES & FEATURE_VARIED;
    static constexpr int ROW_QUADS = (ROWS + QUAD - 1) / QUAD;
    // Whether, on a graded grid, H's coefficients are held with their factors. A loss that acts on
    // poles needs them without.
    static constexpr bool FOLDED = VARIED && KIND != TILE_GENERAL_POLES &&
                                   (LAYERED_X || LAYERED_Y || FEATURES & FEATURE_MATERIAL_XY);

    Quad field[SLOTS_2D][ROWS], inverse_material[SLOTS_2D][ROWS], conductance[SLOTS_2D][ROWS];
    Quad psi[AXES_2D][PHASE_COUNT][ROWS];
    const TileCpml *cpml;
    const TileGrading *grading;
    static_assert(!LAYERED_X || LANES * QUAD <= TileCpml::MOST_COLUMNS);
    static_assert(!LAYERED_Y || TILE_THREADS / LANES * ROWS <= TileCpml::MOST_ROWS);

    __device__ static constexpr bool is_layered(Axis axis) {
        return axis == AXIS_X ? LAYERED_X : LAYERED_Y;
    }
    __device__ static constexpr bool has_material(int slot) {
        return LAYERED_X || LAYERED_Y ||
               FEATURES & (slot == SLOT_EZ ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY);
    }
    __device__ static constexpr bool has_loss(int slot) {
        return FEATURES & (slot == SLOT_EZ ? FEATURE_LOSS_Z : FEATURE_LOSS_XY);
    }

    // Of the first cell, within the window.
    __device__ static int column() {
        return (int)threadIdx.x % LANES * QUAD;
    }
    __device__ static int row() {
        return (int)threadIdx.x / LANES * ROWS;
    }

    __device__ __forceinline__ void add_curl(Slot slot, int r, int c, Real curl) {
        Real &own = field[slot][r][c];
        const Real inverse = has_material(slot) ? inverse_material[slot][r][c] : 1;
        own = has_loss(slot) ? next_field(own, inverse, conductance[slot][r][c], curl)
                             : next_lossless_field(own, inverse, curl);
    }

    __device__ __forceinline__ Real seen(Axis axis, Phase phase, int r, int c, Real difference) {
        if (axis == AXIS_X && LAYERED_X) {
            const int q = column() / QUAD;
            const Quad decay = cpml->decay[phase][q], drive = cpml->drive[phase][q],
                       scale = cpml->scale[phase][q];
            return stretched(difference, {decay[c], drive[c], scale[c]}, &psi[axis][phase][r][c]);
        }
        if (axis == AXIS_Y && LAYERED_Y) {
            return stretched(difference, cpml->rows[phase][row() + r], &psi[axis][phase][r][c]);
        }
        return difference;
    }

    __device__ __forceinline__ Real factor(Axis axis, int which, int r, int c) const {
        const int first_row = (int)threadIdx.x / LANES * ROW_QUADS;
        const Quad quad =
            grading->factors[axis][which][axis == AXIS_X ? column() / QUAD : first_row + r / QUAD];
        return quad[axis == AXIS_X ? c : r % QUAD];
    }

    __device__ __forceinline__ void fold_factors() {
        UNROLLED_FOR(n, AXES_2D * ROWS * QUAD) {
            const int slot = n / (ROWS * QUAD), r = n / QUAD % ROWS, c = n % QUAD;
            const Axis axis = slot == SLOT_HX ? AXIS_Y : AXIS_X;
            inverse_material[slot][r][c] *= factor(axis, PHASE_H, r, c);
            if (has_loss(slot)) {
                conductance[slot][r][c] *= factor(axis, FACTOR_SPAN, r, c);
            }
        }
    }

    // Along an axis with layers.
    __device__ __forceinline__ Real advanced_psi(Axis axis, Phase phase, int r, int c,
                                                 Real difference) {
        Real &own = psi[axis][phase][r][c];
        if (axis == AXIS_X) {
            const int q = column() / QUAD;
            const Quad decay = cpml->decay[phase][q], drive = cpml->drive[phase][q];
            return own = next_psi(difference, {decay[c], drive[c], 1}, own);
        }
        return own = next_psi(difference, cpml->rows[phase][row() + r], own);
    }

    // One of H's coefficients times its factor.
    __device__ __forceinline__ Real graded(bool exists, const Real &coefficient, Real by) const {
        return !exists || !VARIED ? by : FOLDED ? coefficient : coefficient * by;
    }

    // As graded_plane_update.
    __device__ __forceinline__ void advance_graded_h(Slot slot, int r, int c, Real difference) {
        const Axis axis = slot == SLOT_HX ? AXIS_Y : AXIS_X;
        const Real span = factor(axis, FACTOR_SPAN, r, c);
        if (is_layered(axis)) {
            difference = real_fma(span, advanced_psi(axis, PHASE_H, r, c, difference), difference);
        }
        const Real curl = slot == SLOT_HX ? -difference : difference;
        const Real gain =
            graded(has_material(slot), inverse_material[slot][r][c], factor(axis, PHASE_H, r, c));
        Real &own = field[slot][r][c];
        own = has_loss(slot)
                  ? next_field(own, gain, graded(true, conductance[slot][r][c], span), curl)
                  : next_lossless_field(own, gain, curl);
    }

    // As graded_plane_curl.
    __device__ __forceinline__ Real graded_e_curl(int r, int c, Real along_x, Real along_y) {
        const Real scale[] = {factor(AXIS_X, PHASE_E, r, c), factor(AXIS_Y, PHASE_E, r, c)};
        const Real seen_y = LAYERED_Y ? real_fma(scale[AXIS_Y], along_y,
                                                 advanced_psi(AXIS_Y, PHASE_E, r, c, along_y))
                                      : scale[AXIS_Y] * along_y;
        return real_fma(scale[AXIS_X], along_x,
                        LAYERED_X ? advanced_psi(AXIS_X, PHASE_E, r, c, along_x) - seen_y
                                  : -seen_y);
    }

    template <bool GRADED>
    __device__ __forceinline__ void advance_h(Edges &edges) {
        Quad here = field[SLOT_EZ][0];
        edges.field_z[threadIdx.x] = here;
        __syncthreads(); // the row above is written, and the last step's fx has been read
        UNROLLED_FOR(r, ROWS) {
            const Quad above = r + 1 < ROWS ? field[SLOT_EZ][r + 1]
                                            : edges.field_z[(threadIdx.x + LANES) % TILE_THREADS];
            const Real right = __shfl_down_sync(WHOLE_WARP, here[0], 1);
            UNROLLED_FOR(c, QUAD) {
                const Real along_x = (c + 1 < QUAD ? here[c + 1] : right) - here[c];
                if constexpr (GRADED) {
                    advance_graded_h(SLOT_HX, r, c, above[c] - here[c]);
                    advance_graded_h(SLOT_HY, r, c, along_x);
                } else {
                    add_curl(SLOT_HX, r, c, -seen(AXIS_Y, PHASE_H, r, c, above[c] - here[c]));
                    add_curl(SLOT_HY, r, c, seen(AXIS_X, PHASE_H, r, c, along_x));
                }
            }
            here = above;
        }
    }

    // From the top down, so that the row from shared memory is needed last.
    template <bool GRADED>
    __device__ __forceinline__ void advance_e(Edges &edges) {
        Quad here = field[SLOT_HX][ROWS - 1];
        edges.field_x[threadIdx.x] = here;
        __syncthreads(); // the row below is written, and this step's fz has been read
        UNROLLED_FOR(from_top, ROWS) {
            const int r = ROWS - 1 - from_top;
            const Quad below =
                r > 0 ? field[SLOT_HX][r - 1]
                      : edges.field_x[(threadIdx.x + TILE_THREADS - LANES) % TILE_THREADS];
            const Quad field_y = field[SLOT_HY][r];
            const Real left = __shfl_up_sync(WHOLE_WARP, field_y[QUAD - 1], 1);
            UNROLLED_FOR(c, QUAD) {
                const Real along_x = field_y[c] - (c > 0 ? field_y[c - 1] : left);
                if constexpr (GRADED) {
                    add_curl(SLOT_EZ, r, c, graded_e_curl(r, c, along_x, here[c] - below[c]));
                } else {
                    add_curl(SLOT_EZ, r, c,
                             seen(AXIS_X, PHASE_E, r, c, along_x) -
                                 seen(AXIS_Y, PHASE_E, r, c, here[c] - below[c]));
                }
            }
            here = below;
        }
    }

    __device__ __forceinline__ static OwnedRows owned_rows(const Tile &tile) {
        const auto i = (int32_t)tile.window.from[AXIS_X] + column();
        const auto j = (int32_t)tile.window.from[AXIS_Y] + row();
        const bool within = i >= tile.owned.from[AXIS_X] && i < tile.owned.to[AXIS_X];
        return {i, j, (int32_t)tile.owned.from[AXIS_Y] - j,
                within ? (int32_t)tile.owned.to[AXIS_Y] - j : 0};
    }

    // Calls visit(r, i, j) for each owned row r, whose quad starts in cell (i, j).
    template <class Visit>
    __device__ __forceinline__ static void for_rows(OwnedRows owned, Visit visit) {
        UNROLLED_FOR(r, ROWS) {
            if (r >= owned.low && r < owned.high) {
                visit(r, owned.i, (int64_t)owned.j + r);
            }
        }
    }
};
