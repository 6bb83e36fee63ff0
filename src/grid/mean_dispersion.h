// The Yee grid's numerical dispersion, as a mean over the directions of a wave.
#pragma once

// A second difference over a width w multiplies a wave's exp(i k d·r) by -(2 sin(k d w / 2) / w)²,
// where a second derivative gives -(k d)². This is the ratio of their means over the unit vectors d
// in 1, 2 or 3 dimensions. With x = k w, at most π, it is
//
//   2 (1 - cos x) / x²,   4 (1 - J0(x)) / x²   or   6 (1 - sin x / x) / x².
static inline double mean_difference_share(double x, int dimensions) {
    enum { TERMS = 14 };
    double sum = 1, term = 1;
    for (int m = 1; m < TERMS; m++) {
        term *= -x * x / ((2 * m + 2) * (2 * m + dimensions));
        sum += term;
    }
    return sum;
}
