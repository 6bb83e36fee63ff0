#include "modes/tridiagonal.h"

#include <math.h>

#include "core/components.h"
#include "core/constants.h"
#include "core/linear.h"

enum { BISECTIONS = 52, REAL_ITERATIONS = 3, COMPLEX_ITERATIONS = 6 };

static const double NEAR_SHIFT = 1e-11; // keeps the shifted matrix from being singular
// Of the diagonal. On very fine cells rounding would lose the other shift.
static const double ROUNDING = 1e-15;
// Modes whose K differ by less than this share are degenerate. Their beat is too long to matter.
static const double DEGENERATE = 1e-6;

// One step of Gaussian elimination on A - shift B: the pivot at `site`, from that of its neighbour.
// `edge` indexes the coupling between them, and is the pencil's size at the first step.
static double next_pivot(const Tridiagonal *pencil, size_t site, size_t edge, double shift,
                         double pivot) {
    const double coupling = edge + 1 < pencil->size ? creal(pencil->coupling[edge]) : 0;
    return creal(pencil->diagonal[site]) - shift * creal(pencil->b[site]) -
           coupling * coupling / pivot;
}

// By Sylvester's law of inertia, a real pencil has one more positive pivot each time K falls past a
// mode that carries power forwards. That holds in TE metals too, where B is negative.
static int64_t positive_pivots(const Tridiagonal *pencil, double shift) {
    int64_t count = 0;
    double pivot = 1;
    for (size_t k = 0; k < pencil->size; k++) {
        pivot = next_pivot(pencil, k, k > 0 ? k - 1 : pencil->size, shift, pivot);
        count += pivot >= 0;
    }
    return count;
}

static double bisect(const Tridiagonal *pencil, int64_t pivots_above) {
    double low = pencil->cladding, high = pencil->ceiling;
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = (low + high) / 2;
        *(positive_pivots(pencil, middle) > pivots_above ? &low : &high) = middle;
    }
    return low;
}

static double peak_of(const double complex *e, size_t size) {
    double peak = 0;
    for (size_t k = 0; k < size; k++) {
        peak = fmax(peak, cabs(e[k]));
    }
    return peak;
}

// e <- (A - shift B)⁻¹ B e, scaled to a peak of 1.
static bool inverse_iteration(const Tridiagonal *pencil, double complex shift, double complex *e,
                              double complex *work) {
    const size_t size = pencil->size;
    for (size_t k = 0; k < size; k++) {
        work[k] = work[2 * size + k] = pencil->coupling[k];
        work[size + k] = pencil->diagonal[k] - shift * (1 + NEAR_SHIFT) * pencil->b[k];
        if (cabs(NEAR_SHIFT * shift * pencil->b[k]) < ROUNDING * cabs(pencil->diagonal[k])) {
            work[size + k] += ROUNDING * pencil->diagonal[k];
        }
        e[k] *= pencil->b[k];
    }
    const bool solved = linear_solve_tridiagonal(size, work, work + size, work + 2 * size, e);
    const double peak = peak_of(e, size);
    for (size_t k = 0; k < size; k++) {
        e[k] /= peak;
    }
    return solved && isfinite(peak) && peak > 0;
}

double complex tridiagonal_norm(const Tridiagonal *pencil, const double complex *e) {
    double complex sum = 0;
    for (size_t k = 0; k < pencil->size; k++) {
        sum += pencil->b[k] * e[k] * e[k];
    }
    return sum;
}

double complex rayleigh_quotient(const Tridiagonal *pencil, const double complex *e) {
    double complex sum = 0;
    for (size_t k = 0; k < pencil->size; k++) {
        const double complex next = k + 1 < pencil->size ? e[k + 1] : 0;
        sum += e[k] * (pencil->diagonal[k] * e[k] + 2 * pencil->coupling[k] * next);
    }
    return sum / tridiagonal_norm(pencil, e);
}

// The lossless mode at `shift` is the first guess for the lossy one.
static bool find_profile(const Tridiagonal *real, const Tridiagonal *lossy, double shift,
                         double complex *e, double complex *work) {
    bool found = true;
    for (size_t k = 0; k < real->size; k++) {
        e[k] = (double)(real->size + k);
    }
    for (int k = 0; found && k < REAL_ITERATIONS; k++) {
        found = inverse_iteration(real, shift, e, work);
    }
    for (int k = 0; found && k < COMPLEX_ITERATIONS; k++) {
        found = inverse_iteration(lossy, rayleigh_quotient(lossy, e), e, work);
    }
    return found;
}

// The modes whose K lie between `low` and `high`.
typedef struct {
    double low, high;
    int64_t first, count; // `first` counts as positive_pivots does
} ModeCluster;

// The modes that are degenerate with this one. The range of K grows until it has a gap on either
// side, so every member gives the same cluster.
static ModeCluster cluster_around(const Tridiagonal *real, int64_t mode) {
    ModeCluster cluster = {.first = mode, .count = 1};
    for (int64_t known = 0; known < cluster.count;) {
        known = cluster.count;
        cluster.high = bisect(real, cluster.first) * (1 + DEGENERATE);
        cluster.low = bisect(real, cluster.first + known - 1) * (1 - DEGENERATE);
        cluster.first = positive_pivots(real, cluster.high);
        cluster.count = positive_pivots(real, cluster.low) - cluster.first;
    }
    return cluster;
}

// The fewest sites, counted from one end of the line, that hold this many of the cluster's modes.
static size_t sites_holding(const Tridiagonal *real, ModeCluster cluster, int64_t modes,
                            Side from) {
    double low = 1, high = 1;
    int64_t held = 0;
    size_t count = 0;
    for (; count < real->size && held < modes; count++) {
        const size_t site = from == SIDE_LOW ? count : real->size - 1 - count;
        const size_t edge = count == 0 ? real->size : from == SIDE_LOW ? site - 1 : site;
        low = next_pivot(real, site, edge, cluster.low, low);
        high = next_pivot(real, site, edge, cluster.high, high);
        held += (low >= 0) - (high >= 0);
    }
    return count;
}

static Tridiagonal sub_pencil(const Tridiagonal *pencil, size_t from, size_t to) {
    return (Tridiagonal){to - from,        pencil->diagonal + from, pencil->coupling + from,
                         pencil->b + from, pencil->cladding,        pencil->ceiling};
}

// The sign of the first or last lobe of a profile whose peak is 1.
static double lobe_sign(const double complex *e, size_t size, Side side) {
    size_t k = 0;
    while (k + 1 < size && cabs(e[side == SIDE_LOW ? k : size - 1 - k]) < FIRST_LOBE) {
        k++;
    }
    return copysign(1, creal(e[side == SIDE_LOW ? k : size - 1 - k]));
}

static double complex scale_profile(const Tridiagonal *pencil, double complex factor,
                                    double complex *e) {
    for (size_t k = 0; k < pencil->size; k++) {
        e[k] *= factor;
    }
    return rayleigh_quotient(pencil, e);
}

// Degenerate modes lie in guides that are too far apart to couple, so each guide is solved alone.
// They are then combined as weak coupling would, mode m of n having sin(π m g / (n + 1)) in guide
// g, which makes them orthogonal. Guides that differ in loss keep a mode each.
static bool find_degenerate_profile(const Tridiagonal *real, const Tridiagonal *lossy,
                                    ModeCluster cluster, int64_t mode, double complex *e,
                                    double complex *work) {
    const int64_t count = cluster.count, own = mode - cluster.first;
    size_t from = 0, own_from = 0, own_to = 0;
    double complex first_k = 0;
    double sign = 1;
    bool alike = true;
    for (int64_t g = 0; g < count; g++) {
        const size_t to = g + 1 == count
                              ? real->size
                              : (sites_holding(real, cluster, g + 1, SIDE_LOW) + real->size -
                                 sites_holding(real, cluster, count - g - 1, SIDE_HIGH)) /
                                    2;
        const Tridiagonal real_part = sub_pencil(real, from, to),
                          part = sub_pencil(lossy, from, to);
        if (to <= from || !find_profile(&real_part, &part, cluster.high, e + from, work)) {
            return false;
        }
        const double complex norm = csqrt(tridiagonal_norm(&part, e + from));
        scale_profile(&part, cabs(norm) / norm, e + from);
        sign *= lobe_sign(e + from, part.size, SIDE_LOW);
        const double last_sign = lobe_sign(e + from, part.size, SIDE_HIGH);
        const double share = sin(PI * (double)((own + 1) * (g + 1)) / (double)(count + 1));
        const double complex k = scale_profile(&part, sign / cabs(norm), e + from);
        first_k = g == 0 ? k : first_k;
        alike &= fabs(cimag(k - first_k)) < DEGENERATE * cabs(k);
        own_from = g == own ? from : own_from;
        own_to = g == own ? to : own_to;
        for (size_t n = from; n < to; n++) {
            work[3 * real->size + n] = share * e[n];
        }
        sign *= last_sign;
        from = to;
    }
    for (size_t n = 0; n < real->size; n++) {
        e[n] = alike ? work[3 * real->size + n] : n >= own_from && n < own_to ? e[n] : 0;
    }
    scale_profile(lossy, 1 / peak_of(e, real->size), e);
    return true;
}

int64_t tridiagonal_mode_count(const Tridiagonal *real) {
    return index_max(positive_pivots(real, real->cladding) - positive_pivots(real, real->ceiling),
                     0);
}

bool tridiagonal_solve(const Tridiagonal *real, const Tridiagonal *lossy, int64_t mode,
                       bool separate, double complex *e, double complex *work) {
    const int64_t number = positive_pivots(real, real->ceiling) + mode;
    const ModeCluster cluster = cluster_around(real, number);
    return separate && cluster.count > 1
               ? find_degenerate_profile(real, lossy, cluster, number, e, work)
               : find_profile(real, lossy, bisect(real, number), e, work);
}
