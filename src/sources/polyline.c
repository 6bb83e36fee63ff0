#include "sources/polyline.h"

#include <math.h>

#include "core/constants.h"

bool polyline_integrate(Polyline *line, Pool *pool) {
    double *areas = pool_allocate(pool, line->count, sizeof *areas);
    for (size_t k = 1; areas && k < line->count; k++) {
        const double mean = (line->values[k - 1] + line->values[k]) / 2;
        areas[k] = areas[k - 1] + mean * (line->times[k] - line->times[k - 1]);
    }
    line->areas = areas;
    return areas != NULL;
}

double polyline_largest(const Polyline *line) {
    double largest = 0;
    for (size_t k = 0; k < line->count; k++) {
        largest = fmax(largest, fabs(line->values[k]));
    }
    return largest;
}

Polyline polyline_trimmed(Polyline line, double faint) {
    while (fmax(fabs(line.values[0]), fabs(line.values[1])) <= faint) {
        line =
            (Polyline){.times = line.times + 1, .values = line.values + 1, .count = line.count - 1};
    }
    while (fmax(fabs(line.values[line.count - 1]), fabs(line.values[line.count - 2])) <= faint) {
        line.count--;
    }
    return line;
}

// The first point of the segment that holds the time.
static size_t segment_at(const Polyline *line, double time) {
    size_t low = 0, high = line->count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(line->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static double value_in(const Polyline *line, size_t segment, double time) {
    const double *times = line->times + segment, *values = line->values + segment;
    const double share = times[1] > times[0] ? (time - times[0]) / (times[1] - times[0]) : 0;
    return values[0] + share * (values[1] - values[0]);
}

double polyline_value(const Polyline *line, double time) {
    return value_in(line, segment_at(line, time), time);
}

static double area_up_to(const Polyline *line, double time) {
    if (time <= line->times[0] || time >= line->times[line->count - 1]) {
        return time <= line->times[0] ? 0 : line->areas[line->count - 1];
    }
    const size_t k = segment_at(line, time);
    const double mean = (line->values[k] + value_in(line, k, time)) / 2;
    return line->areas[k] + mean * (time - line->times[k]);
}

double polyline_mean(const Polyline *line, double time, double width) {
    return (area_up_to(line, time + width / 2) - area_up_to(line, time - width / 2)) / width;
}

// The means of exp(ixu) and of -iu exp(ixu) for u from -1 to 1: the spherical Bessel functions.
typedef struct {
    double level, slope;
} Moments;

static Moments moments_at(double x) {
    if (fabs(x) < 0.03) {
        const double square = x * x;
        return (Moments){1 - square / 6 * (1 - square / 20),
                         x / 3 * (1 - square / 10 * (1 - square / 28))};
    }
    const double sinc = sin(x) / x;
    return (Moments){sinc, (sinc - cos(x)) / x};
}

// A segment as long as the one before takes its phase by one multiplication. The phase is computed
// afresh at intervals, so that rounding errors do not add up.
double complex polyline_transform(const Polyline *line, double frequency) {
    enum { FRESH_INTERVAL = 256 };
    const double omega = 2 * PI * frequency;
    double complex sum = 0, phase = 0, turn = 0;
    Moments moments = {0};
    double half = 0;
    for (size_t k = 1; k < line->count; k++) {
        const double before = line->values[k - 1], after = line->values[k];
        const double own_half = (line->times[k] - line->times[k - 1]) / 2;
        if (k % FRESH_INTERVAL == 1 || fabs(own_half - half) > 1e-9 * half) {
            half = own_half;
            moments = moments_at(omega * half);
            phase = cexp(I * omega * (line->times[k] - half));
            turn = cexp(I * 2 * omega * half);
        }
        sum += half * ((after + before) * moments.level + I * (after - before) * moments.slope) *
               phase;
        phase *= turn;
    }
    return sum;
}
