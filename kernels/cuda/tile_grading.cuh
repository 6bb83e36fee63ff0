// The scales and spans of a graded grid, by a window's columns and rows. They wait in shared
// memory, since the steps need every register. cell/graded.h has the arithmetic.
#pragma once

#include "cell/graded.h"
#include "cuda/quad.cuh"

enum { FACTOR_SPAN = PHASE_COUNT, FACTOR_COUNT }; // after the scale of each phase

struct TileGrading {
    // Each thread's rows start on a quad, so that one load brings four.
    static constexpr int MOST_QUADS = 40;
    Quad factors[AXES_2D][FACTOR_COUNT][MOST_QUADS];
};

static_assert(sizeof(TileGrading) <= GRADING_BYTES);

// Fills a TileGrading. A thread loads one column and one row before the fields, and stores them
// after those, so that they all wait for memory together.
template <class Cells>
class GradingLoader {
    static constexpr int PLACES = TileGrading::MOST_QUADS * QUAD, STRIDE = Cells::ROW_QUADS * QUAD;
    static_assert(Cells::LANES * QUAD <= PLACES && TILE_THREADS / Cells::LANES * STRIDE <= PLACES);

  public:
    __device__ __forceinline__ GradingLoader(const Problem &problem, const Box &window) {
        UNROLLED_FOR(axis, AXES_2D) {
            const CpmlAxis &cpml = problem.cpml[axis];
            const int32_t index = my_index(problem.lattice, window, (Axis)axis);
            values[axis][PHASE_H] = __ldg(cpml.scale[PHASE_H] + index);
            values[axis][PHASE_E] = __ldg(cpml.scale[PHASE_E] + index);
            values[axis][FACTOR_SPAN] = Cells::has_loss(SLOT_HX) && !Cells::is_layered((Axis)axis)
                                            ? __ldg(cpml.width[PHASE_H] + index)
                                            : 1;
        }
    }

    // Once the cells are loaded. H's coefficients join the factors if the window has just one
    // value of them, and else the factors join the coefficients.
    __device__ __forceinline__ void finish(Cells &held, TileGrading &grading,
                                           const Problem &problem, const Box &window) {
        UNROLLED_FOR(axis, AXES_2D) {
            const Slot slot = axis == AXIS_X ? SLOT_HY : SLOT_HX;
            Real *own = values[axis];
            if (Cells::is_layered((Axis)axis)) {
                own[FACTOR_SPAN] =
                    span_at(&problem, (Axis)axis, my_index(problem.lattice, window, (Axis)axis));
            }
            if (!Cells::VARIED) {
                own[PHASE_H] *= Cells::has_material(slot) ? held.inverse_material[slot][0][0] : 1;
                own[FACTOR_SPAN] *= Cells::has_loss(slot) ? held.conductance[slot][0][0] : 1;
            }
            UNROLLED_FOR(factor, FACTOR_COUNT) {
                if (threadIdx.x < PLACES) {
                    reinterpret_cast<Real *>(grading.factors[axis][factor])[threadIdx.x] =
                        own[factor];
                }
            }
        }
        held.grading = &grading;
        if (Cells::FOLDED) {
            __syncthreads(); // otherwise the first step's barrier will do
            held.fold_factors();
        }
    }

  private:
    // Past a closed end, and past a small window, any index will do.
    __device__ __forceinline__ static int32_t my_index(const Lattice &lattice, const Box &window,
                                                       Axis axis) {
        const auto n = (int)threadIdx.x;
        const int32_t index = (int32_t)window.from[axis] +
                              (axis == AXIS_X ? n : n / STRIDE * Cells::ROWS + n % STRIDE);
        return Cells::IS_FAST ? min(index, (int32_t)lattice.count[axis] - 1)
                              : max((int32_t)lattice_wrap(&lattice, axis, index), 0);
    }

    Real values[AXES_2D][FACTOR_COUNT];
};

// For a uniform grid.
struct NoGradingLoader {
    __device__ NoGradingLoader(const Problem &, const Box &) {
    }
    template <class... Arguments>
    __device__ static void finish(const Arguments &...) {
    }
};

template <class Cells, bool GRADED>
using WindowGrading = std::conditional_t<GRADED, GradingLoader<Cells>, NoGradingLoader>;
