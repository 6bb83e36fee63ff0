// The arithmetic of a tile of strips.
#pragma once

#include "cell/graded.h"
#include "cuda/quad.cuh"

template <TileKind KIND>
struct StripShape {
    static constexpr TileShape SHAPE = TILE_SHAPES[KIND];
    static constexpr int ROWS = SHAPE.rows, POLES = SHAPE.poles, SLOTS = strip_pole_slots(SHAPE);
    static constexpr int STAGES = strip_stages(SHAPE), STRIPS = strips_in_tile(SHAPE);
    static constexpr int VARIABLES = strip_variables(SHAPE), BUFFERS = strip_buffers(SHAPE);
    static constexpr int FIRST_SLOT = SLOTS == 1 ? SLOT_EZ : SLOT_HX;
    static constexpr bool HAS_P = SHAPE.has_p, LOSSY = SHAPE.features & EVERY_LOSS;
    static_assert(STAGES * ROWS == MOST_GPU_DEPTH && STAGES > 1 && POLES <= MOST_STRIP_POLES);

    // A thread's quad of each variable.
    struct Row {
        Quad of[VARIABLES];
    };
    // A warp's row in shared memory.
    struct Buffer {
        Quad of[VARIABLES][WARP_LANES];
    };

    // The variable that is q of pole k in the nth slot with poles. Any p is the one before.
    __device__ static constexpr int q_of(int n, int k) {
        return SLOTS_2D + (HAS_P ? 2 * (n * POLES + k) + 1 : n * POLES + k);
    }
};

// The scales and spans of a graded grid, as in cell/graded.h. A thread holds those of its columns.
// The rows keep moving, so theirs come from the L1 cache.
class StripGrading {
  public:
    struct Factors {
        Real scale[PHASE_COUNT], span;
    };

    __device__ __forceinline__ StripGrading(const Problem &problem, const Box &window)
        : last_row((int32_t)problem.lattice.count[AXIS_Y] - 1) {
        const CpmlAxis &x = problem.cpml[AXIS_X], &y = problem.cpml[AXIS_Y];
        const int64_t i =
            window.from[AXIS_X] + min(my_lane() * QUAD, (int)box_extent(&window, AXIS_X) - QUAD);
        UNROLLED_FOR(c, QUAD) {
            columns[c] = {{__ldg(x.scale[PHASE_H] + i + c), __ldg(x.scale[PHASE_E] + i + c)},
                          __ldg(x.width[PHASE_H] + i + c)};
        }
        constexpr int IN_CACHE_LINE = 128 / sizeof(Real);
        const int64_t j = index_min(window.from[AXIS_Y] + (int64_t)threadIdx.x * IN_CACHE_LINE,
                                    window.to[AXIS_Y]);
        UNROLLED_FOR(phase, PHASE_COUNT) {
            prefetch_to_l1((scale_y[phase] = y.scale[phase]) + j);
        }
        prefetch_to_l1((span_y = y.width[PHASE_H]) + j);
    }

    __device__ __forceinline__ Factors column(int c) const {
        return columns[c];
    }

    // Of the row r below row `top` of the lattice. The frame around the fast tiles keeps a window
    // further from the ends than a stage is tall, so this is right for all rows of a window.
    __device__ __forceinline__ Factors row(int32_t top, int r) const {
        const int32_t j = min(max(top, MOST_GPU_DEPTH / 2), last_row);
        return {{__ldg(scale_y[PHASE_H] + j - r), __ldg(scale_y[PHASE_E] + j - r)},
                __ldg(span_y + j - r)};
    }

  private:
    Factors columns[QUAD];
    const Real *scale_y[PHASE_COUNT], *span_y;
    int32_t last_row;
};

// For a uniform grid.
struct NoStripGrading {
    __device__ NoStripGrading(const Problem &, const Box &) {
    }
    __device__ static StripGrading::Factors column(int) {
        return {};
    }
    __device__ static StripGrading::Factors row(int32_t, int) {
        return {};
    }
};

// One step of one row.
template <TileKind KIND, bool GRADED>
class StripUpdate : StripShape<KIND> {
    using Shape = StripShape<KIND>;
    using Row = typename Shape::Row;
    using Factors = StripGrading::Factors;

  public:
    __device__ __forceinline__ StripUpdate(const Problem &problem, const Box &window,
                                           const StripMedium &medium)
        : grading(problem, window) {
        const int64_t corner = cell_index(&problem, window.from[AXIS_X], window.from[AXIS_Y]);
        UNROLLED_FOR(n, Shape::SLOTS) {
            const Real *material = problem.inverse_material[Shape::FIRST_SLOT + n];
            const Real *loss = problem.conductance[Shape::FIRST_SLOT + n];
            inverse_material[n] = material ? material[corner] : 1;
            conductance[n] = loss ? loss[corner] : 0;
        }
        UNROLLED_FOR(k, Shape::POLES) {
            poles[k] = medium.poles[k];
        }
    }

    // `above` is Ez of the next row before this step, and `below` Hx of the last one after it. The
    // row lies r below row `top` of the lattice.
    __device__ __forceinline__ void advance(Row &row, const Quad &above, const Quad &below,
                                            int32_t top, int r) const {
        const Factors y = grading.row(top, r);
        const Quad here = row.of[SLOT_EZ];
        const Real right = __shfl_down_sync(WHOLE_WARP, here[0], 1);
        UNROLLED_FOR(c, QUAD) {
            add_curl<SLOT_HX>(row, c, -(above[c] - here[c]), y);
            add_curl<SLOT_HY>(row, c, (c + 1 < QUAD ? here[c + 1] : right) - here[c],
                              grading.column(c));
        }
        const Quad field_y = row.of[SLOT_HY];
        const Real left = __shfl_up_sync(WHOLE_WARP, field_y[QUAD - 1], 1);
        UNROLLED_FOR(c, QUAD) {
            const Real along_x = field_y[c] - (c > 0 ? field_y[c - 1] : left);
            const Real along_y = row.of[SLOT_HX][c] - below[c];
            add_curl<SLOT_EZ>(row, c,
                              GRADED ? graded_inner_curl(grading.column(c).scale[PHASE_E], along_x,
                                                         y.scale[PHASE_E], along_y)
                                     : along_x - along_y,
                              {});
        }
    }

  private:
    // With the poles, as in lone_poles_advance. The factors are those of H's difference.
    template <Slot SLOT>
    __device__ __forceinline__ void add_curl(Row &row, int c, Real curl, Factors by) const {
        constexpr bool SCALED = GRADED && SLOT != SLOT_EZ;
        constexpr int N = SLOT - Shape::FIRST_SLOT;
        Real &field = row.of[SLOT][c];
        if constexpr (N < 0 || N >= Shape::SLOTS) {
            field = SCALED ? next_lossless_field(field, by.scale[PHASE_H], curl) : field + curl;
        } else {
            Real change = row.of[Shape::q_of(N, 0)][c];
            UNROLLED_FOR(k, Shape::POLES - 1) {
                change += row.of[Shape::q_of(N, k + 1)][c];
            }
            const Real gain =
                SCALED ? inverse_material[N] * by.scale[PHASE_H] : inverse_material[N];
            const Real loss = SCALED ? conductance[N] * by.span : conductance[N];
            field = (Shape::LOSSY ? next_field(field, gain, loss, curl)
                                  : next_lossless_field(field, gain, curl)) -
                    change;
            UNROLLED_FOR(k, Shape::POLES) {
                Real &q = row.of[Shape::q_of(N, k)][c];
                if constexpr (Shape::HAS_P) {
                    Real &p = row.of[Shape::q_of(N, k) - 1][c];
                    q = pole_change(poles[k], p, q, field);
                    p += q;
                } else {
                    q = drude_change(poles[k], q, field);
                }
            }
        }
    }

    std::conditional_t<GRADED, StripGrading, NoStripGrading> grading;
    Real inverse_material[Shape::SLOTS], conductance[Shape::SLOTS];
    Pole poles[Shape::POLES];
};
