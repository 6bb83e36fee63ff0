// Harmonic inversion finds each frequency once. So a point at which modes may be degenerate is
// stepped with several sets of currents, and the rank of the amplitudes that they give at the
// probes is the number of modes.
#include "analysis/band_modes.h"

#include "core/constants.h"
#include "core/linear.h"
#include "monitors/band_probes.h"

// Modes a little above the top are fitted too, so that they do not leak into the others.
static const double SEARCHED_SHARE = 1.1;
// In units of one over the record's length: frequencies that count as one, and as a cluster, whose
// amplitudes cannot be told apart.
static const double SAME_BINS = 0.02, CLUSTER_BINS = 0.5;
// The least singular value that counts, as a share of the largest.
static const double LEAST_SINGULAR = 0.01;
enum { SAMPLES_A_PERIOD = 4 };

// The free ringing at one point.
typedef struct {
    double *values; // [wave][probe][row]
    size_t waves, rows;
    double dt;
} Ringing;

static Ringing read_ringing(const Record *record, size_t point, Pool *pool) {
    const Model *model = record->model;
    const BlochWaves *all = &model->bloch;
    const double end = (model->excitations.end + model->sources.items[0].lag) / model->grid.dt;
    Traces traces = record->traces;
    const int64_t skipped =
        index_min(index_max((int64_t)ceil(end) - traces.first_step, 0), traces.rows);
    traces.values =
        traces.values ? traces.values + (size_t)skipped * traces.probe_site_count : NULL;
    traces.rows -= skipped;
    Ringing ringing = {
        pool_allocate(pool, (size_t)traces.rows * AXES_3D * BAND_PROBES, sizeof(double)),
        .rows = (size_t)traces.rows, model->grid.dt};
    for (size_t wave = 0; ringing.values && wave < all->count; wave++) {
        for (size_t probe = 0; all->points[wave] == point && probe < BAND_PROBES; probe++) {
            band_probe_read(&model->media, all, &traces, wave, probe,
                            ringing.values + (ringing.waves * BAND_PROBES + probe) * ringing.rows);
        }
        ringing.waves += all->points[wave] == point;
    }
    return ringing;
}

static double bin_of(const Ringing *ringing) {
    return 1 / ((double)ringing->rows * ringing->dt);
}

static size_t count_near(const Resonances *modes, double frequency, double distance) {
    size_t count = 0;
    for (size_t n = 0; n < modes->found.count; n++) {
        count += fabs(modes->found.items[n].frequency - frequency) < distance;
    }
    return count;
}

// Each set of currents is read with other weights on the probes, so that no mode cancels in all.
static bool add_modes_of_wave(const Ringing *ringing, size_t wave, double top, Resonances *modes,
                              Pool *pool) {
    double *sum = pool_allocate(pool, ringing->rows, sizeof *sum), peak = 0;
    for (size_t row = 0; sum && row < ringing->rows; row++) {
        for (size_t probe = 0, n = wave * BAND_PROBES; probe < BAND_PROBES; probe++, n++) {
            sum[row] += sin(1.0 + (double)(n * n)) * ringing->values[n * ringing->rows + row];
        }
        peak = fmax(peak, fabs(sum[row]));
    }
    Resonances own = {0};
    Report ignored = {0};
    const Ringdown record = {sum, ringing->rows, ringing->dt, FLT_EPSILON * peak};
    bool added = sum && ringdown_analyse(record, (Band){0, SEARCHED_SHARE * top}, &own, &ignored) ==
                            STATUS_OK;
    const Resonances earlier = *modes;
    size_t kept = 0;
    for (size_t n = 0; n < own.found.count; n++) {
        const Resonance mode = own.found.items[n];
        const double same = SAME_BINS * bin_of(ringing) + 3 * mode.error + mode.width / 5;
        own.found.items[kept] = mode;
        kept +=
            count_near(&earlier, mode.frequency, same) == 0 && mode.frequency > bin_of(ringing) / 2;
    }
    own.found.count = kept;
    added = added && LIST_APPEND(&modes->found, &own.found);
    modes->unresolved = (own.unresolved || own.fit_failed) && (wave == 0 || modes->unresolved);
    LIST_FREE(&own.found);
    report_free(&ignored);
    return added;
}

// [wave][probe][mode], fitted under a window. NULL if that failed.
static const double complex *fit_amplitudes(const Ringing *ringing, const Resonances *modes,
                                            double top, Pool *pool) {
    const size_t stride = (size_t)fmax(1 / (SAMPLES_A_PERIOD * top * ringing->dt), 1);
    const size_t samples = ringing->rows / stride, count = modes->found.count,
                 records = ringing->waves * BAND_PROBES;
    const Matrix terms = {pool_allocate(pool, samples * 2 * count, sizeof(double complex)), samples,
                          2 * count};
    const Matrix values = {pool_allocate(pool, samples * records, sizeof(double complex)), samples,
                           records};
    double complex *amplitudes = pool_allocate(pool, records * count, sizeof *amplitudes);
    for (size_t s = 0; !pool->failed && s < samples; s++) {
        const double window = pow(sin(PI * (double)s / (double)samples), 2),
                     time = (double)(s * stride) * ringing->dt;
        for (size_t n = 0; n < count; n++) {
            const Resonance mode = modes->found.items[n];
            terms.values[n * samples + s] =
                window * cexp(-2 * PI * (mode.width + I * mode.frequency) * time);
            terms.values[(count + n) * samples + s] = conj(terms.values[n * samples + s]);
        }
        for (size_t n = 0; n < records; n++) {
            values.values[n * samples + s] =
                window * ringing->values[n * ringing->rows + s * stride];
        }
    }
    if (pool->failed || samples < 2 * count || !linear_least_squares(terms, values)) {
        return NULL;
    }
    for (size_t n = 0; n < records * count; n++) {
        amplitudes[n] = values.values[n / count * samples + n % count];
    }
    return amplitudes;
}

// Of the cluster of the modes from `first` up to `end`, among `count`.
static size_t rank_of(const Ringing *ringing, const double complex *amplitudes, size_t count,
                      size_t first, size_t end) {
    double complex values[AXES_3D * BAND_PROBES] = {0};
    for (size_t n = 0; n < ringing->waves * BAND_PROBES; n++) {
        for (size_t mode = first; mode < end; mode++) {
            values[n] += amplitudes[n * count + mode];
        }
    }
    double singular[AXES_3D] = {0};
    size_t rank = 1;
    const bool is_known =
        linear_singular_vectors((Matrix){values, BAND_PROBES, ringing->waves}, singular);
    while (is_known && rank < ringing->waves && singular[rank] > LEAST_SINGULAR * singular[0]) {
        rank++;
    }
    return rank;
}

// A mode that dies within the record has too little under the window.
static bool add_degenerate(const Ringing *ringing, double top, Resonances *modes, Pool *pool) {
    const size_t count = modes->found.count;
    const double complex *amplitudes =
        ringing->waves > 1 && count > 0 ? fit_amplitudes(ringing, modes, top, pool) : NULL;
    for (size_t first = 0, end = 1; amplitudes && first < count; first = end++) {
        const Resonance mode = modes->found.items[first];
        while (end < count &&
               modes->found.items[end].frequency - modes->found.items[end - 1].frequency <
                   CLUSTER_BINS * bin_of(ringing)) {
            end++;
        }
        const size_t rank =
            mode.width < 2 * bin_of(ringing) ? rank_of(ringing, amplitudes, count, first, end) : 1;
        for (size_t n = end - first; n < rank; n++) {
            pool->failed |= !LIST_PUSH(&modes->found, mode);
        }
    }
    return !pool->failed;
}

bool band_modes_find(const Record *record, size_t point, double top, Resonances *modes) {
    Pool pool = {0};
    const Ringing ringing = read_ringing(record, point, &pool);
    bool found = !pool.failed;
    for (size_t wave = 0; found && wave < ringing.waves; wave++) {
        found = add_modes_of_wave(&ringing, wave, top, modes, &pool);
    }
    resonances_sort(modes);
    found = found && add_degenerate(&ringing, top, modes, &pool);
    resonances_sort(modes);
    pool_free(&pool);
    return found;
}
