// The poles of one thread's cells in a fast tile, in registers. plan/held_poles.h says which
// poles may be. A cell that has none gets strengths of 0, and its p and q stay 0.
#pragma once

#include "cuda/tile_cells.cuh"

template <TileKind KIND>
class HeldPoles {
    using Shape = TileCells<KIND>;
    static constexpr int POLES = TILE_SHAPES[KIND].poles, ROWS = Shape::ROWS;
    static constexpr bool ON_Z = Shape::FEATURES & FEATURE_POLES_Z;
    static constexpr int FIRST_SLOT = ON_Z ? SLOT_EZ : SLOT_HX, SLOTS = ON_Z ? 1 : 2;

  public:
    __device__ __forceinline__ HeldPoles(const TilePass &pass, const Tile &tile)
        : runs(pass.held_runs), numbers(pass.run_numbers + tile.first_number) {
        const Real *state = pass.in.array[STATE_POLES];
        const int64_t i = tile.window.from[AXIS_X] + Shape::column();
        UNROLLED_FOR(k, POLES) {
            family[k] = pass.problem.poles[tile.first_pole + k];
        }
        UNROLLED_FOR(r, ROWS) {
            for_poles(r, i, [&](Cell &cell, const HeldRun &run, int k, int64_t at) {
                cell = {run.length ? __ldg(state + at) : 0,
                        run.length ? __ldg(state + at + run.length) : 0, run.strength[k]};
            });
        }
    }

    // poles_advance, for a lone branch and no loss.
    __device__ __forceinline__ void advance(Phase phase, Shape &held) {
        if (phase != slot_phase((Slot)FIRST_SLOT)) {
            return;
        }
        UNROLLED_FOR(n, SLOTS * ROWS * QUAD) {
            const int s = n / (ROWS * QUAD), r = n / QUAD % ROWS, c = n % QUAD;
            Cell *own = cells[s][r][c];
            Real &field = held.field[FIRST_SLOT + s][r][c], change = own[0].q;
            UNROLLED_FOR(k, POLES - 1) {
                change += own[k + 1].q;
            }
            field -= change;
            UNROLLED_FOR(k, POLES) {
                const Pole pole = {family[k].damping, family[k].spring, own[k].strength};
                own[k].q = pole_change(pole, own[k].p, own[k].q, field);
                own[k].p += own[k].q;
            }
        }
    }

    // Row r, whose quad starts in column i.
    __device__ __forceinline__ void store(Real *state, int r, int64_t i) {
        for_poles(r, i, [&](const Cell &cell, const HeldRun &run, int, int64_t at) {
            if (run.length) {
                state[at] = cell.p;
                state[at + run.length] = cell.q;
            }
        });
    }

  private:
    struct Cell {
        Real p, q, strength;
    };

    // Calls visit(cell, run, k, at) for each pole k of a row, whose p is element `at` of the state.
    template <class Visit>
    __device__ __forceinline__ void for_poles(int r, int64_t i, Visit visit) {
        UNROLLED_FOR(s, SLOTS) {
            const uint32_t *quad = numbers + s * TILE_THREADS * ROWS * QUAD +
                                   (Shape::row() + r) * Shape::LANES * QUAD + Shape::column();
            HeldRun own[QUAD];
            UNROLLED_FOR(c, QUAD) {
                const HeldRun *run = runs + __ldg(quad + c);
                own[c] = {__ldg(&run->origin), __ldg(&run->length), {}};
                UNROLLED_FOR(k, POLES) {
                    own[c].strength[k] = __ldg(&run->strength[k]);
                }
            }
            UNROLLED_FOR(n, QUAD * POLES) {
                const int c = n / POLES, k = n % POLES;
                visit(cells[s][r][c][k], own[c], k,
                      own[c].origin + i + c + 2 * k * (int64_t)own[c].length);
            }
        }
    }

    const HeldRun *runs;
    const uint32_t *numbers;
    Pole family[POLES];
    Cell cells[SLOTS][ROWS][QUAD][POLES];
};

// What the other fast kinds hold.
struct NoPoles {
    __device__ NoPoles(const TilePass &, const Tile &) {
    }
    template <class Shape>
    __device__ static void advance(Phase, Shape &) {
    }
    __device__ static void store(Real *, int, int64_t) {
    }
};
