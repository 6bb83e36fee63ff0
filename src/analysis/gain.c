#include "analysis/gain.h"

#include "analysis/far_rows.h"
#include "analysis/network.h"
#include "analysis/table.h"
#include "core/constants.h"

enum { GAIN, REALIZED_GAIN, EFFICIENCY, COLUMN_COUNT };
enum { CUBIC_POINTS = 4 };

// Frequencies that differ by no more than this share are the same.
static const double SAME_FREQUENCY = 1e-9;
// The largest share by which interpolation may change the accepted power.
static const double LARGEST_DOUBT = 0.02;
// An efficiency above this is a visible error.
static const double MOST_EFFICIENCY = 1.05;
// Of the incident power: less cannot be told from 0.
static const double LEAST_ACCEPTED = 1e-6;

typedef struct {
    size_t count;
    const double *hertz, *size, *phase, *reliable, *incident;
} Reflection;

typedef struct {
    double share, incident;       // of the incident power, and that in W
    bool is_sampled, is_reliable; // the ports' frequencies lie close enough; and are reliable
} Accepted;

const Column *gain_append_columns(Result *result, Pool *pool) {
    const Column columns[COLUMN_COUNT] = {
        [GAIN] = value_column("gain_db", "Gain", "dB"),
        [REALIZED_GAIN] = value_column("realized_gain_db", "Realised gain", "dB"),
        [EFFICIENCY] = value_column("efficiency", "Efficiency", "")};
    const Column *own = table_append(result, columns, COLUMN_COUNT, pool);
    return own && !pool->failed ? &own[EFFICIENCY] : NULL;
}

static Reflection reflection_of(const Result *network, const Scenario *scenario) {
    const size_t port = scenario->sources[0].port;
    return (Reflection){network->row_count,
                        network->columns[0].values,
                        network_column(network, scenario, 0, port, NETWORK_ABS)->values,
                        network_column(network, scenario, 0, port, NETWORK_PHASE)->values,
                        result_column(network, "reliable")->values,
                        result_column(network, "incident_power")->values};
}

// The nearest row whose frequency is not among the first `count` of `taken`, or SIZE_MAX.
static size_t next_nearest(const Reflection *s, double hertz, const size_t *taken, size_t count) {
    size_t best = SIZE_MAX;
    for (size_t row = 0; row < s->count; row++) {
        bool is_free = true;
        for (size_t n = 0; n < count; n++) {
            is_free &= s->hertz[row] != s->hertz[taken[n]];
        }
        if (is_free &&
            (best == SIZE_MAX || fabs(s->hertz[row] - hertz) < fabs(s->hertz[best] - hertz))) {
            best = row;
        }
    }
    return best;
}

// Of row n, in Lagrange's polynomial through some rows.
static double row_weight(const Reflection *s, double hertz, const size_t *rows, size_t count,
                         size_t n) {
    double weight = 1;
    for (size_t k = 0; k < count; k++) {
        weight *=
            k == n ? 1 : (hertz - s->hertz[rows[k]]) / (s->hertz[rows[n]] - s->hertz[rows[k]]);
    }
    return weight;
}

// 1 - |S|².
static double interpolated(const Reflection *s, double hertz, const size_t *rows, size_t count) {
    double complex sum = 0;
    for (size_t n = 0; n < count; n++) {
        sum += row_weight(s, hertz, rows, count, n) * s->size[rows[n]] *
               cexp(I * s->phase[rows[n]] * PI / 180);
    }
    return 1 - creal(sum * conj(sum));
}

// The last row's contribution is the estimate of the error.
static Accepted accepted_at(const Reflection *s, double hertz) {
    size_t rows[CUBIC_POINTS] = {next_nearest(s, hertz, NULL, 0)}, count = 1;
    const bool is_exact = fabs(s->hertz[rows[0]] - hertz) <= SAME_FREQUENCY * hertz;
    bool is_reliable = s->reliable[rows[0]] != 0;
    for (; count < CUBIC_POINTS && !is_exact; count++) {
        rows[count] = next_nearest(s, hertz, rows, count);
        if (rows[count] == SIZE_MAX) {
            break;
        }
        is_reliable &= s->reliable[rows[count]] != 0;
    }
    const double share = interpolated(s, hertz, rows, count);
    const bool is_sampled =
        is_exact || (count > 1 && fabs(share - interpolated(s, hertz, rows, count - 1)) <=
                                      LARGEST_DOUBT * fabs(share));
    const size_t used = is_sampled ? count : 1;
    double incident = 0;
    for (size_t n = 0; n < used; n++) {
        incident += row_weight(s, hertz, rows, used, n) * s->incident[rows[n]];
    }
    return (Accepted){fmax(interpolated(s, hertz, rows, used), LEAST_ACCEPTED),
                      fmax(incident, LEAST_ACCEPTED), is_sampled, is_reliable};
}

static void fill_rows(const Result *result, RowRange rows, Accepted accepted) {
    const Column *own = result_column(result, "gain_db");
    const double *directivity = result_column(result, "value")->values;
    double *reliable = result_column(result, "reliable")->values;
    for (size_t row = rows.first; row < rows.first + rows.count; row++) {
        const double power = own[EFFICIENCY].values[row] / accepted.incident;
        own[EFFICIENCY].values[row] = power / accepted.share;
        own[GAIN].values[row] = decibels(directivity[row] * power / accepted.share);
        own[REALIZED_GAIN].values[row] = decibels(directivity[row] * power);
        reliable[row] *= accepted.is_sampled && accepted.is_reliable;
    }
}

static void warn_of_doubts(const Spectra *spectra, size_t unsampled, size_t excessive,
                           Report *report) {
    const Section *section = &spectra->monitor->section;
    if (unsampled > 0) {
        report_warning(report, section->origin,
                       "monitor '%s' needs the port's reflection for 'gain_db' and 'efficiency', "
                       "but %zu of its %zu frequencies, which have reliable = 0, lie too far from "
                       "those of [ports]; give both the same",
                       section->name, unsampled, spectra->count);
    }
    if (excessive > 0) {
        report_warning(report, section->origin,
                       "monitor '%s' has an 'efficiency' over %g at %zu of %zu frequencies, so "
                       "'gain_db' is too high there; errors grow where the port reflects nearly "
                       "all, and where a feed crosses the domain's side close to the antenna",
                       section->name, MOST_EFFICIENCY, excessive, spectra->count);
    }
}

// At the largest realised gain, since the others are least certain where the antenna is unmatched.
static const char *gain_text(const Result *result, Pool *pool) {
    const Column *own = result_column(result, "gain_db");
    const size_t peak = far_peak_row(result, own[REALIZED_GAIN].values);
    return table_text(pool,
                      "largest realised gain %.2f dB %s, with gain %.2f dB, directivity %.2f dB "
                      "and efficiency %.3g",
                      own[REALIZED_GAIN].values[peak], far_row_text(result, peak, pool),
                      own[GAIN].values[peak], result_column(result, "value_db")->values[peak],
                      own[EFFICIENCY].values[peak]);
}

Status gain_measure(const Spectra *spectra, const Result *network, Pool *pool, Result *result,
                    Report *report) {
    const Reflection reflection = reflection_of(network, spectra->model->scenario);
    const size_t rows = far_direction_count(spectra->monitor);
    size_t unsampled = 0, excessive = 0;
    for (size_t k = 0; k < spectra->count; k++) {
        const Accepted accepted = accepted_at(&reflection, spectra->bins[k].hertz);
        fill_rows(result, (RowRange){k * rows, rows}, accepted);
        unsampled += !accepted.is_sampled;
        excessive += result_column(result, "reliable")->values[k * rows] != 0 &&
                     result_column(result, "efficiency")->values[k * rows] > MOST_EFFICIENCY;
    }
    warn_of_doubts(spectra, unsampled, excessive, report);
    if (spectra->info->stack.has_layers) {
        report_note(report,
                    "monitor '%s': the layers have no end, so 'efficiency' and the gains count "
                    "their surface waves as lost",
                    spectra->monitor->section.name);
    }
    result->summary = gain_text(result, pool);
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}
