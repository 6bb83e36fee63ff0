#include "monitors/quadrature.h"

#include <math.h>

#include "core/lattice.h"
#include "core/linear.h"

// A row is halved into panels, each with one polynomial.
enum { MOST_NODES = 64, SHORTEST_PANEL = 8, ELLIPSES = 16 };

// The error of the polynomial that is aimed at, as a share of the terms. That of their sum is less.
static const double TOLERANCE = 1e-5;

// A function that is analytic within the Bernstein ellipse ρ = exp(t) is interpolated with an error
// of about ρ^-n times its size there (Trefethen, Approximation Theory and Approximation Practice,
// chapter 8). The ellipse must stay within the clearance, and on it a product of two waves grows by
// exp(2 k h sinh t), with h half of the panel's length.
static double nodes_needed(const Smoothness *smoothness, int64_t from, int64_t to) {
    double clearance = INFINITY;
    for (int64_t k = from; k < to; k++) {
        clearance = fmin(clearance, smoothness[k].clearance);
    }
    const double half = (double)(to - from) / 2, widest = asinh(clearance / half);
    double nodes = INFINITY;
    for (int k = 1; k <= ELLIPSES && clearance > 0; k++) {
        const double t = widest * k / ELLIPSES;
        nodes =
            fmin(nodes, (2 * smoothness[from].wave_number * half * sinh(t) - log(TOLERANCE)) / t);
    }
    return ceil(nodes);
}

// The zeros of the discrete Chebyshev polynomial on `length` points from 0 on, which are the
// eigenvalues of its Jacobi matrix. They lie over 1 apart, so no two round to the same point.
static bool gauss_nodes(int64_t length, int count, double nodes[MOST_NODES]) {
    const double points = (double)length, past_ties = 1e-6;
    double beside[MOST_NODES];
    for (int k = 0; k < count; k++) {
        const double square = (k + 1.0) * (k + 1.0);
        nodes[k] = (points - 1) / 2;
        beside[k] = sqrt(square * (points * points - square) / (4 * square - 1)) / 2;
    }
    const bool solved = linear_tridiagonal_eigenvalues((size_t)count, nodes, beside);
    for (int k = 0; k < count; k++) {
        nodes[k] = round(nodes[k] + past_ties);
    }
    return solved;
}

// Shares each site's width among the nodes by their Lagrange polynomials, in barycentric form.
static void share_widths(const double *widths, int64_t length, const double *nodes, int count,
                         double *shared) {
    double barycentric[MOST_NODES], terms[MOST_NODES];
    for (int j = 0; j < count; j++) {
        barycentric[j] = 1;
        shared[j] = 0;
        for (int k = 0; k < count; k++) {
            barycentric[j] *= k == j ? 1 : (double)length / (nodes[j] - nodes[k]);
        }
    }
    for (int64_t site = 0, next = 0; site < length; site++) {
        if (next < count && nodes[next] == (double)site) {
            shared[next++] += widths[site];
            continue;
        }
        double sum = 0;
        for (int j = 0; j < count; j++) {
            terms[j] = barycentric[j] / ((double)site - nodes[j]);
            sum += terms[j];
        }
        for (int j = 0; j < count; j++) {
            shared[j] += widths[site] * terms[j] / sum;
        }
    }
}

static void keep_all(SiteRow all, int64_t from, int64_t to, SiteRow *few) {
    for (int64_t k = from; k < to; k++) {
        few->indices[few->count] = all.indices[k];
        few->widths[few->count++] = all.widths[k];
    }
}

// Adds one panel, or else those of its two halves if they need fewer nodes.
static void add_panels(SiteRow all, const Smoothness *smoothness, int64_t from, int64_t to,
                       SiteRow *few) {
    const int64_t first = few->count, length = to - from;
    if (length < SHORTEST_PANEL) {
        keep_all(all, from, to, few);
        return;
    }
    add_panels(all, smoothness, from, from + length / 2, few);
    add_panels(all, smoothness, from + length / 2, to, few);
    const double needed = nodes_needed(smoothness, from, to);
    double nodes[MOST_NODES];
    if (needed > (double)index_min(few->count - first - 1, MOST_NODES) ||
        !gauss_nodes(length, (int)needed, nodes)) {
        return;
    }
    share_widths(all.widths + from, length, nodes, (int)needed, few->widths + first);
    few->count = first;
    for (int k = 0; k < (int)needed; k++) {
        few->indices[few->count++] = all.indices[from + (int64_t)nodes[k]];
    }
}

// An end may lie on a wall or past it, where the stored field is not the smooth one.
void quadrature_choose(SiteRow all, const Smoothness *smoothness, SiteRow *few) {
    const int64_t last = index_max(all.count - 1, 1);
    few->count = 0;
    keep_all(all, 0, 1, few);
    add_panels(all, smoothness, 1, last, few);
    keep_all(all, last, all.count, few);
}
