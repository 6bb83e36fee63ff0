#include "core/integral.h"

#include <math.h>

enum { MOST_PANELS = 512 };

typedef struct {
    double from, to;
    double halves[2], error; // the rule on each half, and how far that on the whole is from them
} Panel;

static double gauss_rule(Integrand integrand, double from, double to) {
    static const double places[] = {-0.9061798459386640, -0.5384693101056831, 0, 0.5384693101056831,
                                    0.9061798459386640};
    static const double weights[] = {0.2369268850561891, 0.4786286704993665, 0.5688888888888889,
                                     0.4786286704993665, 0.2369268850561891};
    const double half = (to - from) / 2;
    double sum = 0;
    for (int n = 0; n < 5; n++) {
        sum += weights[n] * integrand.at(integrand.context, from + half * (1 + places[n]));
    }
    return half * sum;
}

static Panel panel_of(Integrand integrand, double from, double to, double whole) {
    const double middle = (from + to) / 2;
    const double low = gauss_rule(integrand, from, middle),
                 high = gauss_rule(integrand, middle, to);
    return (Panel){from, to, {low, high}, fabs(low + high - whole)};
}

double integral_of(Integrand integrand, double from, double to, int panels, double tolerance) {
    Panel all[MOST_PANELS] = {0};
    int count = panels < MOST_PANELS ? panels : MOST_PANELS;
    for (int n = 0; n < count; n++) {
        const double low = from + (to - from) * n / count;
        const double high = from + (to - from) * (n + 1) / count;
        all[n] = panel_of(integrand, low, high, gauss_rule(integrand, low, high));
    }
    for (;;) {
        double sum = 0, error = 0;
        int worst = 0;
        for (int n = 0; n < count; n++) {
            sum += all[n].halves[0] + all[n].halves[1];
            error += all[n].error;
            worst = all[n].error > all[worst].error ? n : worst;
        }
        if (!(error > tolerance * fabs(sum)) || count == MOST_PANELS) {
            return sum;
        }
        const Panel old = all[worst];
        const double middle = (old.from + old.to) / 2;
        all[worst] = panel_of(integrand, old.from, middle, old.halves[0]);
        all[count++] = panel_of(integrand, middle, old.to, old.halves[1]);
    }
}
