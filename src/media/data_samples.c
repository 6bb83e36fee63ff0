#include "media/data_samples.h"

#include <math.h>

// Scatter is judged from this many rows, if the data have at least the second count.
enum { SCATTER_ROWS = 41, LEAST_SCATTER_ROWS = 12, STENCIL = 4 };
// At first, a sample averages at most this share of the band. No gap is wider than the second.
enum { FINEST_BINS = 40, WIDEST_GAPS = 12 };

// The median of |x| for a normal distribution, in standard deviations.
static const double MEDIAN_DEVIATION = 0.6745;
// As a share of |n + ik|: a larger standard deviation is more likely the material's own structure.
static const double MOST_SCATTER = 0.03;
// At first, the rows of one sample differ by at most this share of |n + ik|, beside their scatter.
static const double FINEST_CHANGE = 0.06;

static double complex index_of(const OpticalRow *row) {
    return __builtin_complex(row->n, row->k);
}

// The polynomial in log f through some rows. `gain` is the sum of the squares of their weights.
static double complex interpolate(const OpticalRow *const *rows, size_t count, double frequency,
                                  double *gain) {
    double complex sum = 0;
    *gain = 0;
    for (size_t k = 0; k < count; k++) {
        double weight = 1;
        for (size_t other = 0; other < count; other++) {
            const double node = rows[other]->frequency;
            weight *= other == k ? 1 : log(frequency / node) / log(rows[k]->frequency / node);
        }
        sum += weight * index_of(rows[k]);
        *gain += weight * weight;
    }
    return sum;
}

static int compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double deviation_of(double *sizes, size_t count, double most) {
    qsort(sizes, count, sizeof *sizes, compare_numbers);
    return fmin(sizes[count / 2] / MEDIAN_DEVIATION, most);
}

// The standard deviations of n and of k near a row, as one complex number. They follow from how far
// rows lie off the cubics through their neighbours.
static double complex scatter_near(const OpticalData *data, size_t row) {
    if (data->count < LEAST_SCATTER_ROWS) {
        return 0;
    }
    const size_t inner = data->count - STENCIL, count = inner < SCATTER_ROWS ? inner : SCATTER_ROWS;
    const size_t wanted = row > (count + STENCIL) / 2 ? row - (count + STENCIL) / 2 : 0;
    const OpticalRow *at =
        data->rows + STENCIL / 2 + (wanted + count < inner ? wanted : inner - count);
    double of_n[SCATTER_ROWS], of_k[SCATTER_ROWS];
    for (size_t k = 0; k < count; k++, at++) {
        const OpticalRow *const around[STENCIL] = {at - 2, at - 1, at + 1, at + 2};
        double gain;
        const double complex miss =
            index_of(at) - interpolate(around, STENCIL, at->frequency, &gain);
        of_n[k] = fabs(creal(miss)) / sqrt(1 + gain);
        of_k[k] = fabs(cimag(miss)) / sqrt(1 + gain);
    }
    const double most = MOST_SCATTER * cabs(index_of(&data->rows[row]));
    return __builtin_complex(deviation_of(of_n, count, most), deviation_of(of_k, count, most));
}

// Of ε = (n + ik)², for errors of n and of k.
static Uncertainty propagated(double complex index, double of_n, double of_k) {
    const double n = creal(index), k = fabs(cimag(index));
    return (Uncertainty){2 * (n * of_n + k * of_k), 2 * (n * of_k + k * of_n)};
}

// `doubt` is what interpolation adds to the errors of n and k.
static DataSample sample_of(const OpticalData *data, double frequency, double complex index,
                            double complex deviation, double complex doubt) {
    const double of_n = 3 * creal(deviation), of_k = 3 * cimag(deviation);
    return (DataSample){frequency, index * index, propagated(index, of_n, of_k),
                        propagated(index, fmax(of_n, data->rounding[0]) + fabs(creal(doubt)),
                                   fmax(of_k, data->rounding[1]) + fabs(cimag(doubt)))};
}

static double between(double value, double a, double b) {
    return fmin(fmax(value, fmin(a, b)), fmax(a, b));
}

// A cubic that is kept between the two nearest rows. The straight line tells how sure that is.
DataSample data_sample_at(const OpticalData *data, double frequency) {
    const size_t from = optical_row_from(data, frequency);
    const size_t next = from == 0 ? 1 : from < data->count ? from : data->count - 1;
    const OpticalRow *b = &data->rows[next], *a = b - 1, *rows[STENCIL] = {a, b};
    size_t count = 2;
    if (next > 1) {
        rows[count++] = a - 1;
    }
    if (next + 1 < data->count) {
        rows[count++] = b + 1;
    }
    double gain;
    const double complex line = interpolate(rows, 2, frequency, &gain);
    const double complex cubic = interpolate(rows, count, frequency, &gain);
    const double complex index =
        __builtin_complex(between(creal(cubic), a->n, b->n), between(cimag(cubic), a->k, b->k));
    const double complex doubt =
        __builtin_complex(fmax(fabs(creal(index - line)) / 2,
                               fmin(fabs(creal(cubic - index)), fabs(creal(cubic - line)))),
                          fmax(fabs(cimag(index - line)) / 2,
                               fmin(fabs(cimag(cubic - index)), fabs(cimag(cubic - line)))));
    return sample_of(data, frequency, index, scatter_near(data, next), doubt);
}

typedef struct {
    const OpticalData *data;
    Band band;
    double coarseness; // multiplies the finest bins
    DataSample *samples;
    size_t count; // it passes MOST_DATA_SAMPLES if they do not fit
} Sampler;

static void append(Sampler *sampler, DataSample sample) {
    if (sampler->count < MOST_DATA_SAMPLES) {
        sampler->samples[sampler->count] = sample;
    }
    sampler->count++;
}

static void append_after_gap(Sampler *sampler, DataSample sample) {
    const double last = sampler->samples[sampler->count - 1].frequency;
    const double gap = log(sample.frequency / last);
    const int steps = (int)ceil(WIDEST_GAPS * gap / log(sampler->band.high / sampler->band.low));
    for (int k = 1; k < steps; k++) {
        append(sampler, data_sample_at(sampler->data, last * exp(gap * k / steps)));
    }
    append(sampler, sample);
}

// Averages the rows from `first` on that are alike. Returns the row after them.
static size_t append_bin(Sampler *sampler, size_t first, size_t end) {
    const OpticalRow *rows = sampler->data->rows;
    const double complex start = index_of(&rows[first]);
    const double complex deviation = scatter_near(sampler->data, first);
    const double change =
        sampler->coarseness * FINEST_CHANGE * fmax(cabs(start), 0.1) + 5 * cabs(deviation);
    const double highest = rows[first].frequency * pow(sampler->band.high / sampler->band.low,
                                                       sampler->coarseness / FINEST_BINS);
    double complex index = 0;
    double frequency = 0;
    size_t row = first;
    do {
        index += index_of(&rows[row]);
        frequency += rows[row++].frequency;
    } while (row < end && rows[row].frequency < highest &&
             cabs(index_of(&rows[row]) - start) <= change);
    const double count = (double)(row - first);
    append_after_gap(sampler, sample_of(sampler->data, frequency / count, index / count,
                                        deviation / sqrt(count), 0));
    return row;
}

size_t data_samples(const OpticalData *data, Band band, DataSample samples[MOST_DATA_SAMPLES]) {
    const double margin = pow(band.high / band.low, 1e-4);
    const size_t end = optical_row_from(data, band.high / margin);
    Sampler sampler = {data, band, 1, samples, SIZE_MAX};
    while (sampler.count > MOST_DATA_SAMPLES) {
        sampler.count = 0;
        append(&sampler, data_sample_at(data, band.low));
        size_t row = optical_row_from(data, band.low * margin);
        while (row < end && sampler.count <= MOST_DATA_SAMPLES) {
            row = append_bin(&sampler, row, end);
        }
        if (sampler.count <= MOST_DATA_SAMPLES) {
            append_after_gap(&sampler, data_sample_at(data, band.high));
        }
        sampler.coarseness *= 2;
    }
    return sampler.count;
}
