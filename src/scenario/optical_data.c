#include "scenario/optical_data.h"

#include <math.h>

#include "scenario/limits.h"

static const char *const PART_NAMES[] = {"n", "k", "ε′", "ε″"};

static const double LOWEST_FREQUENCY = 1e-3, HIGHEST_FREQUENCY = 1e21;
static const double LARGEST_INDEX = 1e6;
// Frequencies this close, as a share, are one.
static const double SAME_FREQUENCY = 1e-9;
// Rows of one frequency are averaged if they differ by less than this share, or this much below 1.
static const double REPEAT_SPREAD = 0.1;
// Noise may give the loss the wrong sign up to this size, or this share of the largest loss.
static const double SIGN_NOISE = 0.05;
// Numbers with fewer decimals are more likely exact than rounded.
enum { FEWEST_DECIMALS = 2, MOST_DECIMALS = 6 };

size_t optical_row_from(const OpticalData *data, double frequency) {
    size_t low = 0, high = data->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (data->rows[middle].frequency < frequency) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool optical_draft_add(OpticalDraft *draft, OpticalPart part, OpticalPoint point,
                       Complaint *complaint) {
    const double largest = part <= OPTICAL_K ? LARGEST_INDEX : LARGEST_INDEX * LARGEST_INDEX;
    if (!(point.frequency >= LOWEST_FREQUENCY && point.frequency <= HIGHEST_FREQUENCY)) {
        return complain(complaint,
                        "line %d: the wavelength or frequency must be above 0, and between 1 mHz "
                        "and 1e21 Hz; correct or remove the row",
                        point.line);
    }
    if (!(fabs(point.value) <= largest) || (part == OPTICAL_N && point.value < 0)) {
        return complain(complaint, "line %d: %s cannot be %g%s", point.line, PART_NAMES[part],
                        point.value,
                        part == OPTICAL_N && point.value < 0
                            ? "; if the columns hold a permittivity, head them 'eps1' and 'eps2'"
                            : "");
    }
    if (draft->parts[part].count == LIMIT_TABLE_ROWS) {
        return complain(complaint, "it has more rows than the limit of %d; thin them out",
                        LIMIT_TABLE_ROWS);
    }
    return LIST_PUSH(&draft->parts[part], point) ||
           complain(complaint, "there is not enough memory for the table");
}

static int compare_points(const void *first, const void *second) {
    const OpticalPoint *a = first, *b = second;
    return a->frequency != b->frequency ? (a->frequency > b->frequency ? 1 : -1)
                                        : a->line - b->line;
}

static bool coincide(double a, double b) {
    return fabs(a - b) <= SAME_FREQUENCY * a;
}

// Leaves one point for each frequency.
static bool sort_series(OpticalSeries *series, OpticalPart part, Complaint *complaint) {
    OpticalPoint *points = series->items;
    if (series->count > 0) {
        qsort(points, series->count, sizeof *points, compare_points);
    }
    size_t kept = 0, repeats = 1;
    for (size_t k = 0; k < series->count; k++) {
        if (kept == 0 || !coincide(points[kept - 1].frequency, points[k].frequency)) {
            points[kept++] = points[k];
            repeats = 1;
            continue;
        }
        OpticalPoint *last = &points[kept - 1];
        const double step = points[k].value - last->value;
        if (fabs(step) > REPEAT_SPREAD * fmax(fabs(last->value), 1)) {
            return complain(complaint,
                            "lines %d and %d give two values of %s at one wavelength; keep one, or "
                            "save more digits",
                            last->line, points[k].line, PART_NAMES[part]);
        }
        last->value += step / (double)++repeats;
    }
    series->count = kept;
    return true;
}

// For exp(+jωt), the index is n - jk, and some files then list -k.
static bool settle_sign(OpticalSeries *loss, OpticalPart part, bool *conjugated,
                        Complaint *complaint) {
    OpticalPoint least = {0}, most = {0};
    for (size_t k = 0; k < loss->count; k++) {
        least = loss->items[k].value < least.value ? loss->items[k] : least;
        most = loss->items[k].value > most.value ? loss->items[k] : most;
    }
    if (fmin(-least.value, most.value) > SIGN_NOISE * fmax(fmax(-least.value, most.value), 1)) {
        return complain(complaint,
                        "%s is %g on line %d but %g on line %d, so one of them is gain, which is "
                        "not supported; give all rows one sign",
                        PART_NAMES[part], most.value, most.line, least.value, least.line);
    }
    *conjugated = -least.value > most.value;
    for (size_t k = 0; k < loss->count && *conjugated; k++) {
        loss->items[k].value = 0 - loss->items[k].value;
    }
    return true;
}

static double rounding_of(const OpticalSeries *series) {
    for (int decimals = FEWEST_DECIMALS; decimals <= MOST_DECIMALS; decimals++) {
        const double scale = pow(10, decimals);
        bool whole = true;
        for (size_t k = 0; k < series->count && whole; k++) {
            whole = fabs(remainder(series->items[k].value * scale, 1)) < 1e-6;
        }
        if (whole) {
            return series->count > 0 ? 0.5 / scale : 0;
        }
    }
    return 0;
}

// Linear between points, and constant beyond the ends. `next` is the first point that is not below
// the frequency.
static double value_at(const OpticalSeries *series, size_t next, double frequency) {
    if (next == 0 || next == series->count) {
        return series->count > 0 ? series->items[next - (next > 0)].value : 0;
    }
    const OpticalPoint *a = &series->items[next - 1], *b = a + 1;
    const double share = (b->frequency - frequency) / (b->frequency - a->frequency);
    return b->value + share * (a->value - b->value);
}

// A row at each frequency of either series, as far as the real part goes. Returns their count.
static size_t merge(const OpticalSeries *real, const OpticalSeries *loss, OpticalRow *rows) {
    size_t count = 0;
    for (size_t r = 0, l = 0; r < real->count;) {
        const double own = real->items[r].frequency;
        const double other = l < loss->count ? loss->items[l].frequency : INFINITY;
        const bool both = coincide(own, other);
        const double frequency = both ? own : fmin(own, other);
        if (r > 0 || frequency == own) {
            rows[count++] =
                (OpticalRow){frequency, value_at(real, r, frequency), value_at(loss, l, frequency)};
        }
        r += both || own < other;
        l += both || other < own;
    }
    return count;
}

static void take_roots(OpticalRow *rows, OpticalData *data) {
    double largest = 1;
    for (OpticalRow *row = rows; row < rows + data->count; row++) {
        const double complex index = csqrt(__builtin_complex(row->n, fabs(row->k)));
        row->k = row->k < 0 && row->n > 0 ? -cimag(index) : cimag(index);
        row->n = creal(index);
        largest = fmax(largest, cabs(index));
    }
    data->rounding[0] /= 2 * largest;
    data->rounding[1] /= 2 * largest;
}

const OpticalData *optical_draft_finish(OpticalDraft *draft, Pool *pool, Complaint *complaint) {
    const OpticalSeries *parts = draft->parts;
    const bool is_epsilon = parts[OPTICAL_N].count == 0 ||
                            (parts[OPTICAL_K].count == 0 && parts[OPTICAL_IMAGINARY].count > 0);
    const OpticalPart first = is_epsilon ? OPTICAL_REAL : OPTICAL_N;
    OpticalSeries *real = &draft->parts[first], *loss = real + 1;
    OpticalData data = {.rounding = {rounding_of(real), rounding_of(loss)},
                        .is_formula = draft->is_formula,
                        .assumed = draft->assumed};
    if (!sort_series(real, first, complaint) || !sort_series(loss, first + 1, complaint) ||
        !settle_sign(loss, first + 1, &data.is_conjugated, complaint)) {
        return NULL;
    }
    if (real->count < 2 || (is_epsilon && loss->count == 0 && parts[OPTICAL_K].count > 0)) {
        complain(complaint, "%s",
                 real->count == 1 ? "it has one row; for one wavelength, give 'index', "
                                    "'extinction' and 'at' in place of a file"
                                  : "it needs rows of n with or without k, or of ε′ with or "
                                    "without ε″, and has neither");
        return NULL;
    }
    OpticalRow *rows = pool_allocate(pool, real->count + loss->count, sizeof *rows);
    data.rows = rows;
    data.count = rows ? merge(real, loss, rows) : 0;
    if (loss->count > 0) {
        data.loss_band = (Band){loss->items[0].frequency, loss->items[loss->count - 1].frequency};
    }
    if (rows && is_epsilon) {
        take_roots(rows, &data);
    }
    const OpticalData *kept = pool_copy(pool, &data, 1, sizeof data);
    if (pool->failed) {
        complain(complaint, "there is not enough memory for the table");
    }
    return pool->failed ? NULL : kept;
}

void optical_draft_free(OpticalDraft *draft) {
    for (OpticalPart part = OPTICAL_N; part < OPTICAL_PARTS; part++) {
        LIST_FREE(&draft->parts[part]);
    }
}
