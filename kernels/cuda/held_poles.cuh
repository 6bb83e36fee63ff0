// A window's poles, as plan/held_poles.h lays them out. A batch belongs to one warp for a whole
// pass, so only the exchange needs barriers, and those of the half steps will do.
#pragma once

#include <type_traits>

#include "cuda/pole_batches.cuh"
#include "cuda/tile_cells.cuh"

template <TileKind KIND>
class HeldPoles {
    using Cells = TileCells<KIND>;
    static constexpr int FIRST_SLOT = Cells::FEATURES & FEATURE_POLES_XY ? SLOT_HX : SLOT_EZ;
    // Only this kind may have poles in both phases, under a loss or in global memory.
    static constexpr bool ANY = KIND == TILE_GENERAL_POLES;

  public:
    // Starts to load the poles.
    __device__ __forceinline__ HeldPoles(const TilePass &pass, const Tile &tile) {
        const HeldWindow &window = pass.held_windows[tile.detail];
        const bool spilled = ANY && window.spilled;
        area.start = (spilled ? pass.scratch : dynamic_shared_memory()) +
                     (ANY ? window.start : (uint32_t)window.start);
        area.second_exchange = ANY && pass.problem.loss_acts_on_poles ? window.exchange_length : 0;
        heads = window.heads;
        first_slot = ANY ? (int)window.first_slot : FIRST_SLOT;
        h_batches = window.batches[PHASE_E];
        batches = window.batches[PHASE_COUNT];
        sites = window.sites[threadIdx.x];
        const PoleSource source = {pass.in.array[STATE_POLES], pass.pole_terms + window.first_term,
                                   spilled};
        for_items(pass, window, [&](uint32_t n, PoleBatch batch, PoleItem item) {
            if (my_lane() == 0) {
                head(n).batch = batch;
            }
            head(n).places[my_lane()] = item.place;
            load_item(area, batch, item, source);
        });
    }

    // Gives the first step its Q.
    __device__ __forceinline__ void finish_loading() const {
        await_copies();
        take_batches<false>(0, batches);
    }

    __device__ static constexpr bool may_be_in(Phase phase) {
        return Cells::FEATURES & (phase == PHASE_E ? FEATURE_POLES_Z : FEATURE_POLES_XY);
    }

    // After a phase's curls and currents. The barrier before those follows the last `advance`.
    template <Phase PHASE>
    __device__ __forceinline__ void exchange(Cells &held) const {
        if constexpr (may_be_in(PHASE)) {
            constexpr int FIRST = (PHASE == PHASE_E ? SLOT_EZ : SLOT_HX) * Cells::ROWS;
            constexpr int QUADS = (PHASE == PHASE_E ? 1 : 2) * Cells::ROWS;
            constexpr int TOGETHER = QUADS % 2 == 0 ? 2 : 1;
            const uint64_t bits = unhoisted(sites) >> (FIRST - FIRST_SLOT * Cells::ROWS) * QUAD;
            UNROLLED_FOR(group, QUADS / TOGETHER) {
                const auto cells = (uint32_t)(bits >> group * TOGETHER * QUAD);
                if (cells % (1U << TOGETHER * QUAD) != 0) {
                    exchange_quads<TOGETHER>(held, FIRST + group * TOGETHER, cells);
                }
            }
        }
    }

    // Steps a phase's poles. A barrier must lie between this and `exchange`, both ways.
    template <Phase PHASE>
    __device__ __forceinline__ void advance() const {
        if constexpr (may_be_in(PHASE)) {
            take_batches<true>(ANY && PHASE == PHASE_E ? h_batches : 0,
                               ANY && PHASE == PHASE_H ? h_batches : batches);
        }
    }

    // Takes the last step of the poles on E, and stores all.
    __device__ __forceinline__ void finish(const TilePass &pass, const Tile &tile) const {
        if constexpr (may_be_in(PHASE_E)) {
            __syncthreads(); // the last exchange is done
            advance<PHASE_E>();
        }
        Real *const state = pass.out.array[STATE_POLES];
        for_items(pass, pass.held_windows[tile.detail],
                  [&](uint32_t, PoleBatch batch, PoleItem item) {
                      if (item.place & PLACE_OWNED) {
                          store_item(area, batch, item, state);
                      }
                  });
    }

  private:
    __device__ static uint32_t my_warp() {
        return threadIdx.x / WARP_LANES;
    }

    __device__ __forceinline__ BatchHead &head(uint32_t n) const {
        return area.at<BatchHead>(heads)[n];
    }

    // A thread's quads are counted by slot and row. These wait for their loads together.
    template <int COUNT>
    __device__ __forceinline__ void exchange_quads(Cells &held, int first, uint32_t cells) const {
        Quad *const places =
            area.at<Quad>(0) + (first - first_slot * Cells::ROWS) * TILE_THREADS + threadIdx.x;
        Quad change[COUNT];
        UNROLLED_FOR(n, COUNT) {
            change[n] = places[n * TILE_THREADS];
        }
        UNROLLED_FOR(n, COUNT) {
            const int slot = (first + n) / Cells::ROWS, r = (first + n) % Cells::ROWS;
            Quad &field = held.field[slot][r], *const place = places + n * TILE_THREADS;
            UNROLLED_FOR(c, QUAD) {
                field[c] = cells >> (n * QUAD + c) & 1 ? field[c] - change[n][c] : field[c];
            }
            if (ANY && area.second_exchange) {
                const Quad earlier = place[area.second_exchange / QUAD];
                UNROLLED_FOR(c, QUAD) {
                    field[c] = cells >> (n * QUAD + c) & 1
                                   ? less_pole_loss(field[c], held.inverse_material[slot][r][c],
                                                    held.conductance[slot][r][c], earlier[c])
                                   : field[c];
                }
            }
            *place = field;
        }
    }

    // Calls visit(n, batch, item) for this warp's batches, whose loads wait for memory together.
    template <class Visit>
    __device__ __forceinline__ void for_items(const TilePass &pass, const HeldWindow &window,
                                              Visit visit) const {
        constexpr int TOGETHER = 6;
        const PoleBatch *const first_batch = pass.pole_batches + window.first_batch;
        const PoleItem *const first_item =
            pass.pole_items + window.first_batch * WARP_LANES + my_lane();
        ROLLED for (uint32_t n = my_warp(); n < batches; n += TOGETHER * TILE_WARPS) {
            PoleBatch batch[TOGETHER];
            PoleItem item[TOGETHER];
            UNROLLED_FOR(k, TOGETHER) {
                const uint32_t own = min(n + k * TILE_WARPS, batches - 1);
                batch[k] = load_constant<PoleBatch>(first_batch + own);
                item[k] = load_constant<PoleItem>(first_item + own * WARP_LANES);
            }
            ROLLED for (uint32_t own = n; own < min(batches, n + TOGETHER * TILE_WARPS);
                        own += TILE_WARPS) {
                visit(own, batch[0], item[0]);
                UNROLLED_FOR(k, TOGETHER - 1) {
                    batch[k] = batch[k + 1];
                    item[k] = item[k + 1];
                }
            }
        }
    }

    // This warp's batches from `first` to before `end`. Each head is read a batch ahead.
    template <bool ADVANCE>
    __device__ __forceinline__ void take_batches(uint32_t first, uint32_t end) const {
        uint32_t n = first + (my_warp() - first) % TILE_WARPS;
        if (n >= end) {
            return;
        }
        PoleBatch batch = head(n).batch;
        uint32_t place = head(n).places[my_lane()];
        ROLLED for (bool more = true; more;) {
            more = n + TILE_WARPS < end;
            n += more ? TILE_WARPS : 0;
            const PoleBatch next_batch = head(n).batch;
            const uint32_t next_place = head(n).places[my_lane()];
            if (place) {
                step_item<ADVANCE>(area, batch, place);
            }
            batch = next_batch;
            place = next_place;
        }
    }

    PoleArea area;
    uint32_t heads, h_batches, batches;
    int first_slot;
    uint64_t sites;
};

// What the kinds without poles hold.
template <TileKind KIND>
struct NoPoles {
    __device__ NoPoles(const TilePass &, const Tile &) {
    }
    __device__ static void finish_loading() {
    }
    template <Phase>
    __device__ static void exchange(TileCells<KIND> &) {
    }
    template <Phase>
    __device__ static void advance() {
    }
    __device__ static void finish(const TilePass &, const Tile &) {
    }
};

template <TileKind KIND>
using WindowPoles = std::conditional_t<(TileCells<KIND>::FEATURES & EVERY_POLE) != 0,
                                       HeldPoles<KIND>, NoPoles<KIND>>;
