// Globally adaptive quadrature with the Gauss-Legendre rule (compare Piessens et al., QUADPACK,
// 1983): the panel with the largest error is halved, until all errors together are small.
#pragma once

typedef struct {
    double (*at)(const void *context, double x);
    const void *context;
} Integrand;

// It starts from equal panels, and ends at a relative error of `tolerance` or at 512 panels.
double integral_of(Integrand integrand, double from, double to, int panels, double tolerance);
