#include "modes/mode.h"
#include "model/model.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"
#include "core/linear.h"

enum { BISECTIONS = 52, REAL_ITERATIONS = 3, COMPLEX_ITERATIONS = 6 };

static const double LARGEST_K = 2;      // a wavelength of 4 cells; modes beyond are artefacts
static const double NEAR_SHIFT = 1e-11; // keeps the shifted matrix from being singular
// Modes whose K differ by less than this share are degenerate. Their beat is too long to matter.
static const double DEGENERATE = 1e-6;
static const double FIRST_LOBE = 0.1; // of the peak
static const double LONGEST_TAIL = 0.03;

// A - K B, where A is symmetric and B diagonal. coupling[k] joins sites k and k + 1.
typedef struct {
    size_t size;
    double complex *diagonal, *coupling, *b;
    double cladding; // K of a plane wave in the denser of the open ends, or 0
} Pencil;

// A real stand-in, whose modes can be counted. A medium with more loss than ε acts as a metal.
static double complex without_loss(double complex inertia) {
    return fabs(cimag(inertia)) > creal(inertia) ? -cabs(inertia) : creal(inertia);
}

// 1 / m, with the share of a site that a wall cuts.
static double complex mobility(const Model *model, Site site, double frequency, bool lossy) {
    const double complex inertia = site_inertia(model, site, frequency);
    if (isinf(creal(inertia))) {
        return 0;
    }
    return wall_factor(&model->grid, site) / (lossy ? inertia : without_loss(inertia));
}

static Pencil assemble(const Model *model, const Guide *guide, double frequency, bool lossy,
                       double complex *storage) {
    const size_t size = guide->count;
    const Slot along = face_slot(&guide->face), across = link_slot(other_axis(guide->face.normal));
    double complex *const rows[] = {storage, storage + size, storage + 2 * size};
    Pencil pencil = {size, rows[0], rows[1], rows[2], 0};
    double complex before = mobility(model, guide_site(guide, across, -1), frequency, lossy);
    for (int64_t k = 0; k < (int64_t)size; k++) {
        const double complex inertia =
            1 / mobility(model, guide_site(guide, SLOT_EZ, k), frequency, lossy);
        pencil.b[k] = mobility(model, guide_site(guide, along, k), frequency, lossy);
        pencil.coupling[k] = mobility(model, guide_site(guide, across, k), frequency, lossy);
        pencil.diagonal[k] = inertia - before - pencil.coupling[k];
        before = pencil.coupling[k];
        const bool open_end =
            (k == 0 && guide->open[SIDE_LOW]) || (k + 1 == (int64_t)size && guide->open[SIDE_HIGH]);
        if (open_end && pencil.b[k] != 0) {
            pencil.cladding = fmax(pencil.cladding, creal(inertia / pencil.b[k]));
        }
    }
    return pencil;
}

// One step of the elimination of A - shift B, from the site before or after. Returns the pivot.
static double next_pivot(const Pencil *pencil, size_t site, size_t link, double shift,
                         double pivot) {
    const double coupling = link + 1 < pencil->size ? creal(pencil->coupling[link]) : 0;
    return creal(pencil->diagonal[site]) - shift * creal(pencil->b[site]) -
           coupling * coupling / pivot;
}

// By Sylvester's law, a real pencil gains a positive pivot as K falls past each mode that carries
// power forwards. That holds in TE metals too, where B is negative.
static int64_t positive_pivots(const Pencil *pencil, double shift) {
    int64_t count = 0;
    double pivot = 1;
    for (size_t k = 0; k < pencil->size; k++) {
        pivot = next_pivot(pencil, k, k > 0 ? k - 1 : pencil->size, shift, pivot);
        count += pivot >= 0;
    }
    return count;
}

static double bisect(const Pencil *pencil, int64_t pivots_above) {
    double low = pencil->cladding, high = LARGEST_K;
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = (low + high) / 2;
        *(positive_pivots(pencil, middle) > pivots_above ? &low : &high) = middle;
    }
    return low;
}

static double peak_of(const double complex *z, size_t size) {
    double peak = 0;
    for (size_t k = 0; k < size; k++) {
        peak = fmax(peak, cabs(z[k]));
    }
    return peak;
}

// z <- (A - shift B)⁻¹ B z, scaled to a peak of 1.
static bool inverse_iteration(const Pencil *pencil, double complex shift, double complex *z,
                              double complex *work) {
    const size_t size = pencil->size;
    for (size_t k = 0; k < size; k++) {
        work[k] = work[2 * size + k] = pencil->coupling[k];
        work[size + k] = pencil->diagonal[k] - shift * (1 + NEAR_SHIFT) * pencil->b[k];
        z[k] *= pencil->b[k];
    }
    const bool solved = linear_solve_tridiagonal(size, work, work + size, work + 2 * size, z);
    const double peak = peak_of(z, size);
    for (size_t k = 0; k < size; k++) {
        z[k] /= peak;
    }
    return solved && isfinite(peak) && peak > 0;
}

// zᵀ B z. Modes are orthogonal under this product, with no conjugate, even where there is loss.
static double complex norm_of(const Pencil *pencil, const double complex *z) {
    double complex sum = 0;
    for (size_t k = 0; k < pencil->size; k++) {
        sum += pencil->b[k] * z[k] * z[k];
    }
    return sum;
}

static double complex rayleigh_quotient(const Pencil *pencil, const double complex *z) {
    double complex sum = 0;
    for (size_t k = 0; k < pencil->size; k++) {
        const double complex next = k + 1 < pencil->size ? z[k + 1] : 0;
        sum += z[k] * (pencil->diagonal[k] * z[k] + 2 * pencil->coupling[k] * next);
    }
    return sum / norm_of(pencil, z);
}

// The lossless mode at `shift` is the first guess for the lossy one.
static bool find_profile(const Pencil *real, const Pencil *lossy, double shift, double complex *z,
                         double complex *work) {
    bool found = true;
    for (size_t k = 0; k < real->size; k++) {
        z[k] = (double)(real->size + k);
    }
    for (int k = 0; found && k < REAL_ITERATIONS; k++) {
        found = inverse_iteration(real, shift, z, work);
    }
    for (int k = 0; found && k < COMPLEX_ITERATIONS; k++) {
        found = inverse_iteration(lossy, rayleigh_quotient(lossy, z), z, work);
    }
    return found;
}

// The modes whose K lie between `low` and `high`.
typedef struct {
    double low, high;
    int64_t first, count; // `first` counts as positive_pivots does
} Cluster;

// Grows from one mode until it has a gap on either side, so that all its modes find the same one.
static Cluster cluster_around(const Pencil *real, int64_t mode) {
    Cluster cluster = {.first = mode, .count = 1};
    for (int64_t known = 0; known < cluster.count;) {
        known = cluster.count;
        cluster.high = bisect(real, cluster.first) * (1 + DEGENERATE);
        cluster.low = bisect(real, cluster.first + known - 1) * (1 - DEGENERATE);
        cluster.first = positive_pivots(real, cluster.high);
        cluster.count = positive_pivots(real, cluster.low) - cluster.first;
    }
    return cluster;
}

// Coming from one end, how many sites it takes to hold this many of the cluster's modes.
static size_t sites_holding(const Pencil *real, Cluster cluster, int64_t modes, Side from) {
    double low = 1, high = 1;
    int64_t held = 0;
    size_t count = 0;
    for (; count < real->size && held < modes; count++) {
        const size_t site = from == SIDE_LOW ? count : real->size - 1 - count;
        const size_t link = count == 0 ? real->size : from == SIDE_LOW ? site - 1 : site;
        low = next_pivot(real, site, link, cluster.low, low);
        high = next_pivot(real, site, link, cluster.high, high);
        held += (low >= 0) - (high >= 0);
    }
    return count;
}

static Pencil part_of(const Pencil *pencil, size_t from, size_t to) {
    return (Pencil){to - from, pencil->diagonal + from, pencil->coupling + from, pencil->b + from,
                    pencil->cladding};
}

// The sign of the first or last lobe of a profile whose peak is 1.
static double lobe_sign(const double complex *z, size_t size, Side side) {
    size_t k = 0;
    while (k + 1 < size && cabs(z[side == SIDE_LOW ? k : size - 1 - k]) < FIRST_LOBE) {
        k++;
    }
    return copysign(1, creal(z[side == SIDE_LOW ? k : size - 1 - k]));
}

static double complex scale_profile(const Pencil *pencil, double complex factor,
                                    double complex *z) {
    for (size_t k = 0; k < pencil->size; k++) {
        z[k] *= factor;
    }
    return rayleigh_quotient(pencil, z);
}

// Degenerate modes lie in guides that are too far apart to couple, so each guide is solved alone.
// They are then combined as weak coupling would, mode m of n having sin(π m g / (n + 1)) in guide
// g, which makes them orthogonal. Guides that differ in loss keep a mode each.
static bool find_degenerate_profile(const Pencil *real, const Pencil *lossy, Cluster cluster,
                                    int64_t mode, double complex *z, double complex *work) {
    const int64_t count = cluster.count, own = mode - cluster.first;
    size_t from = 0, own_from = 0, own_to = 0;
    double complex first_k = 0;
    double sign = 1;
    bool alike = true;
    for (int64_t g = 0; g < count; g++) {
        const size_t to = g + 1 == count
                              ? real->size
                              : (sites_holding(real, cluster, g + 1, SIDE_LOW) + real->size -
                                 sites_holding(real, cluster, count - g - 1, SIDE_HIGH)) /
                                    2;
        const Pencil real_part = part_of(real, from, to), part = part_of(lossy, from, to);
        if (to <= from || !find_profile(&real_part, &part, cluster.high, z + from, work)) {
            return false;
        }
        const double complex norm = csqrt(norm_of(&part, z + from));
        scale_profile(&part, cabs(norm) / norm, z + from);
        sign *= lobe_sign(z + from, part.size, SIDE_LOW);
        const double last_sign = lobe_sign(z + from, part.size, SIDE_HIGH);
        const double share = sin(PI * (double)((own + 1) * (g + 1)) / (double)(count + 1));
        const double complex k = scale_profile(&part, sign / cabs(norm), z + from);
        first_k = g == 0 ? k : first_k;
        alike &= fabs(cimag(k - first_k)) < DEGENERATE * cabs(k);
        own_from = g == own ? from : own_from;
        own_to = g == own ? to : own_to;
        for (size_t n = from; n < to; n++) {
            work[3 * real->size + n] = share * z[n];
        }
        sign *= last_sign;
        from = to;
    }
    for (size_t n = 0; n < real->size; n++) {
        z[n] = alike ? work[3 * real->size + n] : n >= own_from && n < own_to ? z[n] : 0;
    }
    scale_profile(lossy, 1 / peak_of(z, real->size), z);
    return true;
}

// The zero past an open end pulls Z down by 1 - exp(-2 decay), which is undone here.
static double tail_of(const Guide *guide, const Pencil *pencil, const Mode *mode) {
    const double excess = creal(rayleigh_quotient(pencil, mode->z)) - pencil->cladding;
    const double end = fmax(guide->open[SIDE_LOW] * cabs(mode->z[0]),
                            guide->open[SIDE_HIGH] * cabs(mode->z[pencil->size - 1]));
    return end > 0 ? fmin(end / -expm1(-2 * sqrt(fabs(excess))), 1) : 0;
}

// The lattice conserves the power Re(mean of Z beside a face x conj(-G)) / 2. Z has a peak of 1.
static void normalise(const Model *model, const Guide *guide, const Pencil *pencil, Mode *mode) {
    const size_t size = pencil->size;
    mode->beta = 2 * casin(csqrt(rayleigh_quotient(pencil, mode->z)) / 2);
    mode->tail = tail_of(guide, pencil, mode);
    const double complex difference = 2 * csin(mode->beta / 2), mean = ccos(mode->beta / 2);
    double power = 0;
    double complex lobe = 0;
    for (size_t k = 0; k < size; k++) {
        const double complex z = mode->z[k];
        power += creal(mean * z * conj(difference * pencil->b[k] * z)) * model->grid.cell / 2;
        lobe = lobe == 0 && cabs(z) > FIRST_LOBE ? z : lobe;
    }
    const double complex turn = cexp(-I * carg(norm_of(pencil, mode->z)) / 2);
    const double complex scale = copysign(1 / sqrt(power), creal(turn * lobe)) * turn;
    for (size_t k = 0; k < size; k++) {
        const Site site = guide_site(guide, SLOT_EZ, (int64_t)k);
        mode->z[k] *= scale;
        mode->g[k] = difference * pencil->b[k] * mode->z[k] / wall_share(&model->grid, site);
    }
}

static Status report_unguided(const Guide *guide, double frequency, int64_t guided,
                              Report *report) {
    const GuideLine *line = &guide->line;
    const bool closed = !guide->open[SIDE_LOW] && !guide->open[SIDE_HIGH];
    return report_error(
        report, section_origin(line->section, "mode"),
        "'mode' %lld of '%s' is not guided at %s (%s), where its line finds %lld mode%s, counted "
        "from 0; %s%s",
        (long long)line->mode, line->section->name, format_quantity(frequency, "Hz", 4).text,
        format_quantity(SPEED_OF_LIGHT / frequency, "m", 4).text, (long long)guided,
        guided == 1 ? "" : "s", guided > 0 ? "take a lower mode, or " : "",
        closed ? "keep the band above the cut-off"
               : "keep the band to higher frequencies, with the line across the core and far into "
                 "the cladding");
}

Status mode_solve(const Model *model, const Guide *guide, double frequency, Pool *pool, Mode *mode,
                  Report *report) {
    const size_t size = guide->count;
    double complex *storage = pool_allocate(pool, 12 * size, sizeof *storage);
    if (storage == NULL) {
        return report_out_of_memory(report);
    }
    *mode = (Mode){.z = storage, .g = storage + size};
    const Pencil real = assemble(model, guide, frequency, false, storage + 2 * size);
    const Pencil lossy = assemble(model, guide, frequency, true, storage + 5 * size);
    const int64_t artefacts = positive_pivots(&real, LARGEST_K);
    const int64_t guided = index_max(positive_pivots(&real, real.cladding) - artefacts, 0);
    if (guide->line.mode >= guided) {
        return report_unguided(guide, frequency, guided, report);
    }
    const int64_t number = artefacts + guide->line.mode;
    const Cluster cluster = cluster_around(&real, number);
    double complex *work = storage + 8 * size;
    const bool degenerate = cluster.count > 1 && model->scenario->run.release > 1;
    if (degenerate ? find_degenerate_profile(&real, &lossy, cluster, number, mode->z, work)
                   : find_profile(&real, &lossy, bisect(&real, number), mode->z, work)) {
        normalise(model, guide, &lossy, mode);
    }
    const bool travels = creal(mode->beta) > 0 && isfinite(cabs(mode->z[0]));
    return travels ? STATUS_OK : report_unguided(guide, frequency, guide->line.mode, report);
}

Status mode_check(const Model *model, const Guide *guide, Band band, Report *report) {
    Pool pool = {0};
    Mode low = {0}, high = {0};
    Status status = mode_solve(model, guide, band.low, &pool, &low, report);
    if (status == STATUS_OK) {
        status = mode_solve(model, guide, band.high, &pool, &high, report);
    }
    pool_free(&pool);
    const double tail = fmax(low.tail, high.tail);
    if (status == STATUS_OK && tail > LONGEST_TAIL) {
        report_warning(report, section_origin(guide->line.section, "from"),
                       "the line of '%s' ends where the mode's field is still about %.0f%% of its "
                       "peak; move 'from' and 'to' further into the cladding",
                       guide->line.section->name, 100 * tail);
    }
    return status;
}
