// Currents, coupled sites and probes within a general tile. A register cannot be picked by a
// run-time index, so threads post a phase's fields in shared memory, share out the sparse
// operations, and fetch the fields back.
#pragma once

#include "cuda/tile_cells.cuh"

using GeneralCells = TileCells<TILE_GENERAL>;

class SharedFields {
  public:
    __device__ Quad &quad(int slot, int x, int y) {
        return quads[slot % VECTOR_SLOTS][y][x / QUAD];
    }
    __device__ Real &field(const SparseOp &op) {
        return reinterpret_cast<Real *>(&quad(op.slot, 0, op.y))[op.x];
    }
    __device__ Real &field(const LaneSite &site) {
        const auto place = (uint32_t)site.place;
        return field(SparseOp{(int32_t)(place % WINDOW_PITCH), (int32_t)(place / WINDOW_PITCH),
                              (Slot)site.slot, 0});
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

    template <class Visit>
    __device__ void for_ops(SparseOpKind kind, Visit visit) const {
        const size_t end = tile.first_op[kind + 1];
        ROLLED for (size_t k = tile.first_op[kind] + threadIdx.x; k < end; k += TILE_THREADS) {
            visit(pass.ops[k]);
        }
    }

    __device__ Real *coupled_state() const {
        const WindowCoupling &window = tile.coupling;
        return window.shared_start > 0
                   ? reinterpret_cast<Real *>(dynamic_shared_memory() + window.shared_start)
                   : pass.window_states + window.first_state;
    }

    // Calls visit(value, source) for the thread's share of that state.
    template <class Visit>
    __device__ void for_states(Visit visit) const {
        const uint32_t *sources = pass.state_sources + tile.coupling.first_state;
        const uint32_t count = tile.coupling.state_count;
        Real *state = coupled_state();
        for (uint32_t n = threadIdx.x; n < count; n += TILE_THREADS) {
            visit(state[n], __ldg(sources + n));
        }
    }

    // Each site is loaded while the one before is visited.
    template <class Visit>
    __device__ void for_sites(Visit visit) const {
        const LaneSite *sites = pass.sites + tile.coupling.first_site;
        const uint32_t count = tile.coupling.site_count;
        auto next = load_constant<LaneSite>(sites + min(threadIdx.x, count - 1));
        ROLLED for (uint32_t n = threadIdx.x; n < count; n += TILE_THREADS) {
            const LaneSite lane = next;
            next = load_constant<LaneSite>(sites + min(n + TILE_THREADS, count - 1));
            visit(coupled_site_of(lane), fields.field(lane));
        }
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

template <Phase PHASE, TileKind KIND>
__device__ __forceinline__ void post_fields(TileCells<KIND> &own, SharedFields &fields) {
    for_posted<PHASE>(own, fields, [](const Quad &mine, Quad &posted) { posted = mine; });
    __syncthreads(); // all fields are posted
}

template <Phase PHASE, TileKind KIND>
__device__ __forceinline__ void add_currents(TileCells<KIND> &own, const SparseStep &sparse) {
    const Real *injections =
        sparse.job.injections + sparse.step * sparse.pass.problem.current_count;
    post_fields<PHASE>(own, sparse.fields);
    sparse.for_ops(PHASE == PHASE_H ? OPS_H_CURRENTS : OPS_E_CURRENTS,
                   [&](const SparseOp &op) { sparse.fields.field(op) += injections[op.index]; });
    __syncthreads(); // the owners see the currents
    for_posted<PHASE>(own, sparse.fields, [](Quad &mine, const Quad &posted) { mine = posted; });
}

template <TileKind KIND>
__device__ __forceinline__ void advance_coupled(TileCells<KIND> &own, const SparseStep &sparse) {
    const Problem &problem = sparse.pass.problem;
    const Flux *fluxes = problem.coupling.fluxes;
    const CouplingTerm *terms = problem.coupling.terms;
    Real *state = sparse.coupled_state();
    post_fields<PHASE_H>(own, sparse.fields);
    sparse.for_sites([&](const CoupledSite &site, Real field) {
        coupled_advance_fluxes(&problem, &site, fluxes, WARP_LANES, field, state);
    });
    __syncthreads(); // all fluxes are written
    sparse.for_sites([&](const CoupledSite &site, Real &field) {
        field = coupled_advance_field(&site, terms, WARP_LANES, state);
    });
    __syncthreads(); // the owners see the fields
    for_posted<PHASE_H>(own, sparse.fields, [](Quad &mine, const Quad &posted) { mine = posted; });
}

// The barrier in the next half step keeps its posts from overtaking these probes.
template <Phase PHASE, TileKind KIND>
__device__ __forceinline__ void record_probes(TileCells<KIND> &own, const SparseStep &sparse) {
    Real *traces = sparse.job.traces + sparse.step * sparse.pass.problem.probe_site_count;
    post_fields<PHASE>(own, sparse.fields);
    sparse.for_ops(OPS_PROBES, [&](const SparseOp &op) {
        if (slot_phase(op.slot) == PHASE) {
            traces[op.index] = unsigned_zero(sparse.fields.field(op));
        }
    });
}
