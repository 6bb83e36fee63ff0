// Solves the tridiagonal eigenproblem A e = K B e of mode.h. K is found by bisection on a Sturm
// sequence, and e by inverse iteration (Golub and Van Loan, Matrix Computations, chapter 8).
#pragma once

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A is symmetric and B diagonal. coupling[k] is A's element between sites k and k + 1.
typedef struct {
    size_t size;
    double complex *diagonal, *coupling, *b;
    double cladding, ceiling; // the K of guided modes lie between these
} Tridiagonal;

// A profile's first lobe is the first that reaches this share of its peak.
static const double FIRST_LOBE = 0.1;

// The number of guided modes of a problem without loss.
int64_t tridiagonal_mode_count(const Tridiagonal *real);
// Writes a mode's profile, with a peak of 1, and uses 4 `size` elements of `work`. Modes are
// counted in `real`, which is `lossy` without its loss. With `separate`, degenerate modes are made
// orthogonal. False if no profile is found.
bool tridiagonal_solve(const Tridiagonal *real, const Tridiagonal *lossy, int64_t mode,
                       bool separate, double complex *e, double complex *work);

// eᵀ B e. Modes are orthogonal under this product, with no conjugate, even where there is loss.
double complex tridiagonal_norm(const Tridiagonal *pencil, const double complex *e);
// The K of a profile.
double complex rayleigh_quotient(const Tridiagonal *pencil, const double complex *e);
