// Modes of unlike families shift by unlike amounts and may cross, so the nearest frequency is not
// enough. Pairs are chosen for the least sum of squares of the changes in frequency, Q and
// amplitude: greedily, and then by exchanges (2-opt).
#include "analysis/mode_pairs.h"

#include <math.h>

// Shares of the frequency: the bounds of the usual shift, and the most that a partner may have.
static const double LEAST_USUAL_SHIFT = 5e-4, MOST_USUAL_SHIFT = 0.01, MOST_SHIFT = 0.05;
// The usual changes of ln Q and of the amplitude's logarithm.
static const double USUAL_Q_CHANGE = 0.5, USUAL_AMPLITUDE_CHANGE = 0.7;
// Higher values of Q are set by the grid, and tell no modes apart.
static const double TELLING_Q = 1e4;
// Costs: of a change of shape that makes another mode, of a doubtful shift, and that which a rival
// may have beyond the partner.
static const double FOREIGN_COST = 25, DOUBTFUL_COST = 9, RIVAL_COST = 3;

typedef struct {
    const double *frequency, *q, *amplitude;
    size_t count;
} Modes;

typedef struct {
    Modes own, other;
    double usual_shift;
    Partner *partners;
    bool *taken; // by the other table's row
} Pairing;

static Modes modes_of(const Result *result) {
    return (Modes){result->columns[0].values, result_column(result, "q")->values,
                   result_column(result, "amplitude")->values, result->row_count};
}

static double shift(const Pairing *pairing, size_t own, size_t other) {
    return fabs(pairing->other.frequency[other] / pairing->own.frequency[own] - 1);
}

static double shift_cost(const Pairing *pairing, size_t own, size_t other) {
    return pow(shift(pairing, own, other) / pairing->usual_shift, 2);
}

// INFINITY for two that cannot be the same mode.
static double cost(const Pairing *pairing, size_t own, size_t other) {
    const double q =
        log(fmin(pairing->other.q[other], TELLING_Q) / fmin(pairing->own.q[own], TELLING_Q));
    const double amplitude = log(pairing->other.amplitude[other] / pairing->own.amplitude[own]);
    const double shape = pow(q / USUAL_Q_CHANGE, 2) + pow(amplitude / USUAL_AMPLITUDE_CHANGE, 2);
    const double moved = shift_cost(pairing, own, other);
    const bool foreign =
        shift(pairing, own, other) > MOST_SHIFT || (shape > FOREIGN_COST && moved > 1);
    return foreign ? INFINITY : moved + shape;
}

// Twice the geometric mean of the distances to the nearest modes.
static double usual_shift(const Pairing *pairing) {
    double sum = 0;
    for (size_t own = 0; own < pairing->own.count; own++) {
        double nearest = MOST_USUAL_SHIFT;
        for (size_t other = 0; other < pairing->other.count; other++) {
            nearest = fmin(nearest, 2 * shift(pairing, own, other));
        }
        sum += log(fmax(nearest, LEAST_USUAL_SHIFT));
    }
    return exp(sum / fmax((double)pairing->own.count, 1));
}

// False if no free pair is left.
static bool take_cheapest(Pairing *pairing) {
    double least = INFINITY;
    size_t best_own = 0, best_other = 0;
    for (size_t own = 0; own < pairing->own.count; own++) {
        for (size_t other = 0; other < pairing->other.count && pairing->partners[own].row == NO_ROW;
             other++) {
            if (!pairing->taken[other] && shift(pairing, own, other) <= MOST_SHIFT &&
                cost(pairing, own, other) < least) {
                least = cost(pairing, own, other);
                best_own = own;
                best_other = other;
            }
        }
    }
    if (isfinite(least)) {
        pairing->partners[best_own].row = best_other;
        pairing->taken[best_other] = true;
    }
    return isfinite(least);
}

// False if no exchange lowers the sum.
static bool exchange(const Pairing *pairing) {
    bool any = false;
    for (size_t a = 0; a < pairing->own.count; a++) {
        for (size_t b = 0; b < a; b++) {
            const size_t first = pairing->partners[a].row, second = pairing->partners[b].row;
            if (first != NO_ROW && second != NO_ROW &&
                cost(pairing, a, second) + cost(pairing, b, first) <
                    cost(pairing, a, first) + cost(pairing, b, second)) {
                pairing->partners[a].row = second;
                pairing->partners[b].row = first;
                any = true;
            }
        }
    }
    return any;
}

// The cheapest row but the partner, if it costs less than `limit`.
static size_t next_best(const Pairing *pairing, size_t own, double limit) {
    size_t best = NO_ROW;
    for (size_t other = 0; other < pairing->other.count; other++) {
        if (other != pairing->partners[own].row && cost(pairing, own, other) < limit) {
            limit = cost(pairing, own, other);
            best = other;
        }
    }
    return best;
}

// One grid may split a degenerate mode that the other does not, so a row may be shared.
static void review(const Pairing *pairing, size_t own) {
    Partner *partner = &pairing->partners[own];
    if (partner->row == NO_ROW) {
        const size_t shared = next_best(pairing, own, INFINITY);
        const bool near = shared != NO_ROW && shift_cost(pairing, own, shared) < DOUBTFUL_COST;
        *partner = (Partner){near ? shared : NO_ROW, NO_ROW, true};
        return;
    }
    partner->rival = next_best(pairing, own, cost(pairing, own, partner->row) + RIVAL_COST);
    partner->doubtful = shift_cost(pairing, own, partner->row) > DOUBTFUL_COST;
}

Partner *mode_pairs(const Result *own, const Result *other, Pool *pool) {
    Pairing pairing = {modes_of(own), modes_of(other),
                       .partners = pool_allocate(pool, own->row_count, sizeof(Partner)),
                       .taken = pool_allocate(pool, other->row_count, sizeof(bool))};
    if (pool->failed) {
        return NULL;
    }
    pairing.usual_shift = usual_shift(&pairing);
    for (size_t row = 0; row < own->row_count; row++) {
        pairing.partners[row].row = NO_ROW;
    }
    while (take_cheapest(&pairing)) {
    }
    while (exchange(&pairing)) {
    }
    for (size_t row = 0; row < own->row_count; row++) {
        review(&pairing, row);
    }
    return pairing.partners;
}
