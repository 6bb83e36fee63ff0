// Tiles of strips, as plan/strips.h describes them. In each turn a stage takes in one row, steps
// all the rows that it holds, and hands on the lowest. Those that it starts with, and the columns
// past the window's sides, are wrong and stay in the halo.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/strip_update.cuh"

// The first stage's loads from global memory, or the last one's stores. Rows count from the
// window's first. Threads past a narrow window load its last cells again.
template <TileKind KIND>
class StripMemory {
    using Shape = StripShape<KIND>;

  public:
    struct Place {
        uint32_t field; // in quads from the window's corner
        StripRow poles[Shape::SLOTS];
    };

    __device__ __forceinline__ StripMemory(const TilePass &pass, const State &state,
                                           const Box &window, const StripMedium &medium)
        : rows(pass.strip_rows + medium.first_row),
          pitch((uint32_t)(pass.problem.lattice.pitch / QUAD)), with_q(medium.with_q),
          with_p(medium.with_p), last_row((int)box_extent(&window, AXIS_Y) - 1) {
        const int column = min(my_lane() * QUAD, (int)box_extent(&window, AXIS_X) - QUAD);
        const int64_t corner =
            cell_index(&pass.problem, window.from[AXIS_X] + column, window.from[AXIS_Y]);
        UNROLLED_FOR(slot, SLOTS_2D) {
            fields[slot] = settled(&quad_at(state.array[slot], corner));
        }
        poles = settled(&quad_at(state.array[STATE_POLES], column));
        constexpr int IN_CACHE_LINE = 128 / sizeof(StripRow);
        prefetch_to_l1(rows + min((int)threadIdx.x * IN_CACHE_LINE, last_row * Shape::SLOTS));
    }

    __device__ __forceinline__ Place find(int row) const {
        const int own = min(max(row, 0), last_row);
        Place place = {own * pitch, {}};
        UNROLLED_FOR(n, Shape::SLOTS) {
            place.poles[n] = load_constant<StripRow>(rows + own * Shape::SLOTS + n);
        }
        return place;
    }

    // A variable that the medium lacks becomes 0.
    __device__ __forceinline__ void start_loading(typename Shape::Buffer &buffer,
                                                  const Place &place) const {
        for_variables(place, [&](int variable, Quad *array, uint32_t quad, bool exists) {
            copy_async<1>(&buffer.of[variable][my_lane()], array, quad, exists);
        });
    }

    __device__ __forceinline__ void store(const typename Shape::Row &row,
                                          const Place &place) const {
        for_variables(place, [&](int variable, Quad *array, uint32_t quad, bool exists) {
            if (exists) {
                array[quad] = row.of[variable];
            }
        });
    }

  private:
    template <class Visit>
    __device__ __forceinline__ void for_variables(const Place &place, Visit visit) const {
        UNROLLED_FOR(slot, SLOTS_2D) {
            visit(slot, fields[slot], place.field, true);
        }
        UNROLLED_FOR(both, Shape::SLOTS * Shape::POLES) {
            const int n = both / Shape::POLES, k = both % Shape::POLES;
            const uint32_t p = place.poles[n].first + 2 * k * place.poles[n].stride;
            if constexpr (Shape::HAS_P) {
                visit(Shape::q_of(n, k) - 1, poles, p, with_p >> k & 1);
            }
            visit(Shape::q_of(n, k), poles, p + place.poles[n].stride, k == 0 || with_q >> k & 1);
        }
    }

    Quad *fields[SLOTS_2D], *poles;
    const StripRow *rows;
    uint32_t pitch, with_q, with_p;
    int last_row;
};

// One warp's part in a tile.
template <TileKind KIND, bool GRADED>
class StripStage {
    using Shape = StripShape<KIND>;
    using Row = typename Shape::Row;
    using Buffer = typename Shape::Buffer;
    static constexpr int ROWS = Shape::ROWS, STAGES = Shape::STAGES, AHEAD = STRIP_ROWS_AHEAD;
    static constexpr int DELAY = STAGES * (ROWS + 1) - 1; // turns from a row's arrival to its store

  public:
    __device__ static int stage() {
        return (int)threadIdx.x / WARP_LANES / Shape::STRIPS;
    }

    __device__ __forceinline__ StripStage(const TilePass &pass, const Tile &tile,
                                          const StripMedium &medium)
        : update(pass.problem, tile.window, medium),
          memory(pass, stage() == 0 ? pass.in : pass.out, tile.window, medium) {
        const int strip = (int)threadIdx.x / WARP_LANES % Shape::STRIPS;
        const auto halo = (int)(tile.owned.from[AXIS_Y] - tile.window.from[AXIS_Y]);
        const auto owned_rows = (int)box_extent(&tile.owned, AXIS_Y);
        const int height = (owned_rows + Shape::STRIPS - 1) / Shape::STRIPS;
        const int column = my_lane() * QUAD - halo;
        const bool stores = column >= 0 && column < box_extent(&tile.owned, AXIS_X);
        buffers = reinterpret_cast<Buffer *>(dynamic_shared_memory()) + strip * Shape::BUFFERS;
        turns = halo + height + DELAY;
        first_row = strip * height + (stage() == 0 ? AHEAD : -DELAY);
        top_row = (int32_t)tile.window.from[AXIS_Y] + strip * height - stage() * (ROWS + 1) - 1;
        const int end_row = min((strip + 1) * height, owned_rows) + (stage() == 0 ? 2 : 1) * halo;
        first_turn = stage() == 0 ? 0 : halo + DELAY;
        end_turn = stage() == 0 || stores ? end_row - first_row : 0;
        if (stage() == 0) {
            ROLLED for (int n = 0; n < AHEAD; n++) {
                memory.start_loading(buffers[n], memory.find(strip * height + n));
                close_copy_group();
            }
        }
    }

    // Unrolling saves most of the moves by which the rows change places. In a pass of fewer steps
    // than the most, the later rows only move.
    __device__ __forceinline__ void take_pass(int steps) {
        if (steps == MOST_GPU_DEPTH) {
#pragma unroll UNROLLED_TURNS
            for (int turn = 0; turn < turns; turn++) {
                take_turn(turn, ROWS);
            }
        } else {
            ROLLED for (int turn = 0; turn < turns; turn++) {
                take_turn(turn, steps - stage() * ROWS);
            }
        }
    }

  private:
    static constexpr int UNROLLED_TURNS = ROWS % 3 == 0 ? 3 : ROWS;

    // Between this stage and the next. Each is written in one turn, and read in the one after.
    __device__ __forceinline__ static int handover(int from_stage, int turn) {
        return AHEAD + 2 * from_stage + (turn & 1);
    }

    __device__ __forceinline__ void take_turn(int turn, int steps) {
        const auto place = memory.find(first_row + turn);
        const bool moves_row = turn >= first_turn && turn < end_turn;
        Buffer &input =
            buffers[stage() == 0 ? (unsigned)turn % AHEAD : handover(stage() - 1, turn + 1)];
        await_copy_groups<AHEAD - 1>();
        __syncthreads(); // the last turn's handover is written, and the one before has been read
        const Quad top = input.of[SLOT_EZ][my_lane()];
        UNROLLED_FOR(r, ROWS) {
            if (r < steps) {
                update.advance(rows[r], r > 0 ? rows[r - 1].of[SLOT_EZ] : top,
                               r + 1 < ROWS ? rows[r + 1].of[SLOT_HX] : bottom, top_row + turn, r);
            }
        }
        bottom = rows[ROWS - 1].of[SLOT_HX];
        if (stage() < STAGES - 1) {
            UNROLLED_FOR(variable, Shape::VARIABLES) {
                buffers[handover(stage(), turn)].of[variable][my_lane()] =
                    rows[ROWS - 1].of[variable];
            }
        } else if (moves_row) {
            memory.store(rows[ROWS - 1], place);
        }
        UNROLLED_FOR(r, ROWS - 1) {
            rows[ROWS - 1 - r] = rows[ROWS - 2 - r];
        }
        UNROLLED_FOR(variable, Shape::VARIABLES) {
            rows[0].of[variable] = variable == SLOT_EZ ? top : input.of[variable][my_lane()];
        }
        if (stage() == 0 && moves_row) {
            memory.start_loading(input, place);
        }
        close_copy_group();
    }

    StripUpdate<KIND, GRADED> update;
    StripMemory<KIND> memory;
    Buffer *buffers;
    int turns;
    // The row that goes from or to global memory in turn 0, and the turns in which one does.
    int first_row, first_turn, end_turn;
    int32_t top_row;     // the lattice's row that is the first of `rows` in turn 0
    Row rows[ROWS] = {}; // from the top down
    Quad bottom = {};    // Hx of the row that was handed on last
};

template <TileKind KIND, bool GRADED>
__device__ __forceinline__ void advance_strips(const TilePass &pass, const Tile &tile, int steps) {
    if (StripStage<KIND, GRADED>::stage() < StripShape<KIND>::STAGES) {
        StripStage<KIND, GRADED>(pass, tile, pass.strip_media[tile.detail]).take_pass(steps);
    }
}
