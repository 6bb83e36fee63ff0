// Currents, poles and taps within a general tile. A register cannot be picked by a run-time index,
// so threads post a phase's fluxes in shared memory, share out the marks, and fetch the fluxes
// back.
#pragma once

#include "cuda/patch.cuh"

using GeneralPatch = Patch<TILE_GENERAL>;

class Mailbox {
  public:
    __device__ Quad &quad(int slot, int x, int y) {
        return quads[slot % VECTOR_SLOTS][y][x / QUAD];
    }
    __device__ Real &flux(const Mark &mark, int cell) {
        return reinterpret_cast<Real *>(&quad(mark.slot, 0, mark.y))[mark.x + cell];
    }

  private:
    static constexpr int VECTOR_SLOTS = 2, LANES = GeneralPatch::LANES;
    Quad quads[VECTOR_SLOTS][TILE_THREADS / LANES * GeneralPatch::ROWS][LANES];
};

struct MarkedStep {
    const TileJob &job;
    const TilePass &pass;
    const Tile &tile;
    Mailbox &mailbox;
    int step;

    __device__ bool has(MarkKind kind) const {
        return tile.first_mark[kind + 1] > tile.first_mark[kind];
    }

    __device__ bool has_any(MarkKind currents, MarkKind poles) const {
        return has(currents) || has(poles) || has(MARKS_PROBES);
    }

    // Each mark goes to WIDTH neighbouring threads.
    template <int WIDTH, class Visit>
    __device__ void for_marks(MarkKind kind, Visit visit) const {
        const size_t end = tile.first_mark[kind + 1];
        ROLLED for (size_t k = tile.first_mark[kind] + threadIdx.x / WIDTH; k < end;
                    k += TILE_THREADS / WIDTH) {
            visit(pass.marks[k], (int)threadIdx.x % WIDTH);
        }
    }

    __device__ int64_t lattice_cell(const Mark &mark, int cell) const {
        const Lattice *lattice = &pass.problem.lattice;
        return cell_index(&pass.problem,
                          lattice_wrap(lattice, AXIS_X, tile.window.from[AXIS_X] + mark.x) + cell,
                          lattice_wrap(lattice, AXIS_Y, tile.window.from[AXIS_Y] + mark.y));
    }

    __device__ void add_currents(MarkKind kind) const {
        const Real *injections = job.injections + step * pass.problem.current_count;
        for_marks<1>(
            kind, [&](const Mark &mark, int) { mailbox.flux(mark, 0) += injections[mark.index]; });
    }

    __device__ void advance_poles(MarkKind kind) const {
        const PoleArrays arrays = {pass.in.array[STATE_POLES], pass.out.array[STATE_POLES],
                                   pass.scratch + tile.first_scratch};
        static_assert(MOST_POLE_LANES * LANE_STRIDE == GeneralPatch::LANES * QUAD, "a whole row");
        for_marks<LANE_STRIDE>(kind, [&](const Mark mark, int cell) {
            if (cell >= mark.length) {
                return;
            }
            const Real *loss_factor = pass.problem.loss_factor[mark.slot];
            poles_advance(&pass.problem, mark.medium, &mailbox.flux(mark, cell),
                          loss_factor ? loss_factor + lattice_cell(mark, cell) : nullptr,
                          pole_state_shifted(mark_poles_before(&mark, arrays, step == 0), cell, 0),
                          pole_state_shifted(mark_scratch(&mark, arrays), cell, 0),
                          (mark.length - cell + LANE_STRIDE - 1) / LANE_STRIDE);
            if (step == job.steps - 1) {
                mark_store_poles(&mark, arrays, cell);
            }
        });
    }

    __device__ void record_probes(Phase phase) const {
        for_marks<1>(MARKS_PROBES, [&](const Mark &mark, int) {
            if (slot_phase(mark.slot) == phase) {
                const Real inverse_material =
                    coefficient_at(pass.problem.inverse_material[mark.slot], lattice_cell(mark, 0));
                job.traces[step * pass.problem.probe_site_count + mark.index] =
                    unsigned_zero(inverse_material * mailbox.flux(mark, 0));
            }
        });
    }
};

template <Phase PHASE, TileKind KIND, class Visit>
__device__ __forceinline__ void for_posted(Patch<KIND> &patch, Mailbox &mailbox, Visit visit) {
    UNROLLED_FOR(slot, SLOTS_2D) {
        UNROLLED_FOR(r, Patch<KIND>::ROWS) {
            if (slot_phase((Slot)slot) == PHASE) {
                visit(patch.flux[slot][r], mailbox.quad(slot, patch.column(), patch.row() + r));
            }
        }
    }
}

// The barrier in the next half step keeps its posts from overtaking these taps.
template <Phase PHASE, TileKind KIND>
__device__ __forceinline__ void apply_marks(Patch<KIND> &patch, const MarkedStep &marked) {
    const MarkKind currents = PHASE == PHASE_H ? MARKS_FIRST_CURRENTS : MARKS_SECOND_CURRENTS;
    const MarkKind poles = PHASE == PHASE_H ? MARKS_FIRST_POLES : MARKS_SECOND_POLES;
    for_posted<PHASE>(patch, marked.mailbox, [](const Quad &held, Quad &posted) { posted = held; });
    __syncthreads(); // all fluxes are posted
    if (marked.has(currents)) {
        marked.add_currents(currents);
        __syncthreads(); // poles, taps and owners see the currents
    }
    if (marked.has(poles)) {
        marked.advance_poles(poles);
        __syncthreads(); // taps and owners see the poles
    }
    marked.record_probes(PHASE);
    for_posted<PHASE>(patch, marked.mailbox, [](Quad &held, const Quad &posted) { held = posted; });
}
