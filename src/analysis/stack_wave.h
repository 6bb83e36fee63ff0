// A plane wave on a stack of flat layers, as the grid carries it: the transmission-line form of the
// transfer matrix method (Chew, Waves and Fields in Inhomogeneous Media, 1990, chapter 2).
//
// With E and H as in grid/tangential.h, let U be the tangential E at the nodes along the stack's
// axis and V the tangential H between them, and let both vary as exp(i k t) along the layers. Then
//
//   U' = i A V,  V' = i B U      s: A = m(H), B = m(E) - k² / m(normal H)
//                                p: B = m(E), A = m(H) - k² / m(normal E)
//
// where m is each site's own immittance and the derivatives are the grid's differences. A 2-D grid
// has only s, also in TE. Lengths are over the grid's reference length.
#pragma once

#include <complex.h>

#include "monitors/far_stack.h"

typedef enum { WAVE_S, WAVE_P, WAVE_KINDS } WaveKind;

// A node, or the middle between two.
typedef struct {
    double width;
    double complex immittance;     // of the tangential field; not finite in a conductor
    double complex inverse_normal; // 1 / m of the normal field that lies there
    double complex tangential[WAVE_KINDS], normal[WAVE_KINDS]; // U or V, and that field
} StackPoint;

typedef struct {
    const Media *media;
    const FarStack *stack;
    int64_t first, count; // twice the first point's index, and the number of points
    StackPoint *points;
} StackWave;

typedef enum { HALF_SPACE_CLEAR, HALF_SPACE_LOSSY, HALF_SPACE_CLOSED } HalfSpaceKind;

typedef struct {
    HalfSpaceKind kind;  // closed by a wall or a conductor; a metal is lossy
    double k, impedance; // if clear: its wave number, and E / H of a plane wave
} HalfSpace;

// If memory runs out, the pool's `failed` is set.
StackWave stack_wave_create(const Media *media, const FarStack *stack, Pool *pool);
// Turns to a frequency.
void stack_wave_load(StackWave *wave, double hertz);
HalfSpace stack_wave_half_space(const StackWave *wave, Side side);
// Sets the points' fields to those of a wave with |E| = 1 that comes from a clear half-space.
void stack_wave_solve(StackWave *wave, Side from, WaveKind kind, double k);

// A guide's field changes by `ratio` from each cell to the next. With a wave along it that changes
// by `turn`, all further cells together add this many times what the last one does to a reaction.
double complex guide_tail_factor(double complex ratio, double complex turn);
// What a wave with the wave number k changes by over a cell.
double complex cell_turn(double complex k, double width);
// Sets the points of `tail` next to a side to the solved wave, of which each of the two parts that
// travel there is multiplied by its guide_tail_factor.
void stack_wave_continue(const StackWave *wave, Side side, WaveKind kind, double k,
                         double complex ratio, StackWave *tail);

// The point at twice an index, or NULL past a wall.
static inline const StackPoint *stack_wave_point(const StackWave *wave, int64_t doubled) {
    const int64_t n = doubled - wave->first;
    return n >= 0 && n < wave->count ? &wave->points[n] : NULL;
}
