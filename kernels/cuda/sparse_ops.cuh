// Currents, poles and probes within a general tile. A register cannot be picked by a run-time
// index, so threads post a phase's fields in shared memory, share out the sparse operations, and
// fetch the fields back.
#pragma once

#include "cuda/tile_cells.cuh"

using GeneralCells = TileCells<TILE_GENERAL>;

class SharedFields {
  public:
    __device__ Quad &quad(int slot, int x, int y) {
        return quads[slot % VECTOR_SLOTS][y][x / QUAD];
    }
    __device__ Real &field(const SparseOp &op, int cell) {
        return reinterpret_cast<Real *>(&quad(op.slot, 0, op.y))[op.x + cell];
    }

  private:
    static constexpr int VECTOR_SLOTS = 2, LANES = GeneralCells::LANES;
    Quad quads[VECTOR_SLOTS][TILE_THREADS / LANES * GeneralCells::ROWS][LANES];
};

struct SparseStep {
    const TileJob &job;
    const TilePass &pass;
    const Tile &tile;
    SharedFields &fields;
    int step;

    __device__ bool has(SparseOpKind kind) const {
        return tile.first_op[kind + 1] > tile.first_op[kind];
    }

    __device__ bool has_any(SparseOpKind currents, SparseOpKind poles) const {
        return has(currents) || has(poles) || has(OPS_PROBES);
    }

    // Each operation goes to WIDTH neighbouring threads.
    template <int WIDTH, class Visit>
    __device__ void for_ops(SparseOpKind kind, Visit visit) const {
        const size_t end = tile.first_op[kind + 1];
        ROLLED for (size_t k = tile.first_op[kind] + threadIdx.x / WIDTH; k < end;
                    k += TILE_THREADS / WIDTH) {
            visit(pass.ops[k], (int)threadIdx.x % WIDTH);
        }
    }

    __device__ int64_t lattice_cell(const SparseOp &op, int cell) const {
        const Lattice *lattice = &pass.problem.lattice;
        return cell_index(&pass.problem,
                          lattice_wrap(lattice, AXIS_X, tile.window.from[AXIS_X] + op.x) + cell,
                          lattice_wrap(lattice, AXIS_Y, tile.window.from[AXIS_Y] + op.y));
    }

    __device__ void add_currents(SparseOpKind kind) const {
        const Real *injections = job.injections + step * pass.problem.current_count;
        for_ops<1>(kind,
                   [&](const SparseOp &op, int) { fields.field(op, 0) += injections[op.index]; });
    }

    __device__ void advance_poles(SparseOpKind kind) const {
        const PoleArrays arrays = {pass.in.array[STATE_POLES], pass.out.array[STATE_POLES],
                                   pass.scratch + tile.first_scratch};
        static_assert(MOST_POLE_LANES * LANE_STRIDE == GeneralCells::LANES * QUAD, "a whole row");
        for_ops<LANE_STRIDE>(kind, [&](const SparseOp op, int cell) {
            if (cell >= op.length) {
                return;
            }
            const PoleSites first = {&fields.field(op, cell),
                                     pass.problem.inverse_material[op.slot],
                                     pass.problem.conductance[op.slot]};
            PoleSites sites = pole_sites_shifted(
                first, pass.problem.loss_acts_on_poles ? lattice_cell(op, cell) : 0);
            sites.field = first.field;
            poles_advance(&pass.problem, op.medium, sites,
                          pole_state_shifted(op_poles_before(&op, arrays, step == 0), cell, 0),
                          pole_state_shifted(op_scratch(&op, arrays), cell, 0),
                          (op.length - cell + LANE_STRIDE - 1) / LANE_STRIDE);
            if (step == job.steps - 1) {
                op_store_poles(&op, arrays, cell);
            }
        });
    }

    __device__ void record_probes(Phase phase) const {
        for_ops<1>(OPS_PROBES, [&](const SparseOp &op, int) {
            if (slot_phase(op.slot) == phase) {
                job.traces[step * pass.problem.probe_site_count + op.index] =
                    unsigned_zero(fields.field(op, 0));
            }
        });
    }
};

template <Phase PHASE, TileKind KIND, class Visit>
__device__ __forceinline__ void for_posted(TileCells<KIND> &own, SharedFields &fields,
                                           Visit visit) {
    UNROLLED_FOR(slot, SLOTS_2D) {
        UNROLLED_FOR(r, TileCells<KIND>::ROWS) {
            if (slot_phase((Slot)slot) == PHASE) {
                visit(own.field[slot][r], fields.quad(slot, own.column(), own.row() + r));
            }
        }
    }
}

// The barrier in the next half step keeps its posts from overtaking these probes.
template <Phase PHASE, TileKind KIND>
__device__ __forceinline__ void apply_sparse_ops(TileCells<KIND> &own, const SparseStep &sparse) {
    const SparseOpKind currents = PHASE == PHASE_H ? OPS_H_CURRENTS : OPS_E_CURRENTS;
    const SparseOpKind poles = PHASE == PHASE_H ? OPS_H_POLES : OPS_E_POLES;
    for_posted<PHASE>(own, sparse.fields, [](const Quad &mine, Quad &posted) { posted = mine; });
    __syncthreads(); // all fields are posted
    if (sparse.has(currents)) {
        sparse.add_currents(currents);
        __syncthreads(); // poles, probes and owners see the currents
    }
    if (sparse.has(poles)) {
        sparse.advance_poles(poles);
        __syncthreads(); // probes and owners see the poles
    }
    sparse.record_probes(PHASE);
    for_posted<PHASE>(own, sparse.fields, [](Quad &mine, const Quad &posted) { mine = posted; });
}
