#include "sim/plain_epsilon.h"

#include <stdlib.h>

typedef struct {
    double epsilon, factor; // as stepped
} Knot;

static int compare_knots(const void *first, const void *second) {
    const Knot *a = first, *b = second;
    return (a->epsilon > b->epsilon) - (a->epsilon < b->epsilon);
}

static double factor_at(const Knot *knots, size_t count, double epsilon) {
    const Knot *low = knots, *high = knots + count - 1;
    if (!(epsilon > low->epsilon && epsilon < high->epsilon)) {
        return (epsilon > low->epsilon ? high : low)->factor;
    }
    while (high - low > 1) {
        const Knot *middle = low + (high - low) / 2;
        *(middle->epsilon <= epsilon ? &low : &high) = middle;
    }
    const double past = (epsilon - low->epsilon) / (high->epsilon - low->epsilon);
    return low->factor + past * (high->factor - low->factor);
}

bool plain_epsilon_restore(const DispersionCorrection *correction, const float *epsilons,
                           float *values, size_t count) {
    const Scenario *scenario = &correction->scenario;
    Knot *knots = malloc(scenario->material_count * sizeof *knots);
    if (!knots) {
        return false;
    }
    size_t known = 0;
    for (size_t k = 0; k < scenario->material_count; k++) {
        if (!scenario->materials[k].perfect_conductor) {
            knots[known++] =
                (Knot){scenario->materials[k].epsilon, correction_factor(correction, k)};
        }
    }
    qsort(knots, known, sizeof *knots, compare_knots);
    for (size_t k = 0; k < count && known > 0; k++) {
        values[k] = (float)(values[k] / factor_at(knots, known, epsilons[k]));
    }
    free(knots);
    return true;
}
