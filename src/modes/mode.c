#include "modes/mode.h"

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

// The matrix pencil A - K B, where A is symmetric and tridiagonal, and B is diagonal. coupling[k]
// is A's element between sites k and k + 1.
typedef struct {
    size_t size;
    double complex *diagonal, *coupling, *b;
    double cladding; // K of a plane wave in the denser of the open ends, or 0
} Pencil;

// Modes can be counted only without loss. A medium with more loss than ε then acts as a metal.
static double complex without_loss(double complex immittance) {
    return fabs(cimag(immittance)) > creal(immittance) ? -cabs(immittance) : creal(immittance);
}

// The relative width of the cells along the guide.
static double step_along(const Guide *guide) {
    const Site site = guide_site(guide, face_h_slot(&guide->face), 0);
    return grid_relative_width(guide->media->grid, site, guide->face.normal);
}

// The relative width of a site's box across the guide.
static double width_across(const Guide *guide, Slot slot, int64_t k) {
    return grid_relative_width(guide->media->grid, guide_site(guide, slot, k),
                               other_axis(guide->face.normal));
}

// 1 / m, times the wall_factor. It is 0 in a conductor.
static double complex inverse_immittance(const Guide *guide, Slot slot, int64_t k, double frequency,
                                         bool lossy) {
    const Site site = guide_site(guide, slot, k);
    const double complex immittance = media_immittance(guide->media, site, frequency);
    if (isinf(creal(immittance))) {
        return 0;
    }
    return wall_factor(guide->media->grid, site) / (lossy ? immittance : without_loss(immittance));
}

static double complex coupling_after(const Guide *guide, int64_t k, double frequency, bool lossy) {
    const Slot slot = guide_longitudinal_slot(guide);
    return inverse_immittance(guide, slot, k, frequency, lossy) / width_across(guide, slot, k);
}

// Each row is multiplied by its site's width, which keeps A symmetric on unequal cells.
static Pencil assemble(const Guide *guide, double frequency, bool lossy, double complex *storage) {
    const size_t size = guide->count;
    const double step = step_along(guide);
    double complex *const rows[] = {storage, storage + size, storage + 2 * size};
    Pencil pencil = {size, rows[0], rows[1], rows[2], 0};
    double complex before = coupling_after(guide, -1, frequency, lossy);
    for (int64_t k = 0; k < (int64_t)size; k++) {
        const double width = width_across(guide, SLOT_EZ, k);
        const double complex own = width / inverse_immittance(guide, SLOT_EZ, k, frequency, lossy);
        pencil.b[k] = inverse_immittance(guide, face_h_slot(&guide->face), k, frequency, lossy) *
                      (width / (step * step));
        pencil.coupling[k] = coupling_after(guide, k, frequency, lossy);
        pencil.diagonal[k] = own - before - pencil.coupling[k];
        before = pencil.coupling[k];
        const bool open_end =
            (k == 0 && guide->open[SIDE_LOW]) || (k + 1 == (int64_t)size && guide->open[SIDE_HIGH]);
        if (open_end && pencil.b[k] != 0) {
            pencil.cladding = fmax(pencil.cladding, creal(own / pencil.b[k]));
        }
    }
    return pencil;
}

// One step of Gaussian elimination on A - shift B: the pivot at `site`, from that of its neighbour.
// `edge` indexes the coupling between them, and is the pencil's size at the first step.
static double next_pivot(const Pencil *pencil, size_t site, size_t edge, double shift,
                         double pivot) {
    const double coupling = edge + 1 < pencil->size ? creal(pencil->coupling[edge]) : 0;
    return creal(pencil->diagonal[site]) - shift * creal(pencil->b[site]) -
           coupling * coupling / pivot;
}

// By Sylvester's law of inertia, a real pencil has one more positive pivot each time K falls past a
// mode that carries power forwards. That holds in TE metals too, where B is negative.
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

static double peak_of(const double complex *e, size_t size) {
    double peak = 0;
    for (size_t k = 0; k < size; k++) {
        peak = fmax(peak, cabs(e[k]));
    }
    return peak;
}

// e <- (A - shift B)⁻¹ B e, scaled to a peak of 1.
static bool inverse_iteration(const Pencil *pencil, double complex shift, double complex *e,
                              double complex *work) {
    const size_t size = pencil->size;
    for (size_t k = 0; k < size; k++) {
        work[k] = work[2 * size + k] = pencil->coupling[k];
        work[size + k] = pencil->diagonal[k] - shift * (1 + NEAR_SHIFT) * pencil->b[k];
        e[k] *= pencil->b[k];
    }
    const bool solved = linear_solve_tridiagonal(size, work, work + size, work + 2 * size, e);
    const double peak = peak_of(e, size);
    for (size_t k = 0; k < size; k++) {
        e[k] /= peak;
    }
    return solved && isfinite(peak) && peak > 0;
}

// eᵀ B e. Modes are orthogonal under this product, with no conjugate, even where there is loss.
static double complex norm_of(const Pencil *pencil, const double complex *e) {
    double complex sum = 0;
    for (size_t k = 0; k < pencil->size; k++) {
        sum += pencil->b[k] * e[k] * e[k];
    }
    return sum;
}

static double complex rayleigh_quotient(const Pencil *pencil, const double complex *e) {
    double complex sum = 0;
    for (size_t k = 0; k < pencil->size; k++) {
        const double complex next = k + 1 < pencil->size ? e[k + 1] : 0;
        sum += e[k] * (pencil->diagonal[k] * e[k] + 2 * pencil->coupling[k] * next);
    }
    return sum / norm_of(pencil, e);
}

// The lossless mode at `shift` is the first guess for the lossy one.
static bool find_profile(const Pencil *real, const Pencil *lossy, double shift, double complex *e,
                         double complex *work) {
    bool found = true;
    for (size_t k = 0; k < real->size; k++) {
        e[k] = (double)(real->size + k);
    }
    for (int k = 0; found && k < REAL_ITERATIONS; k++) {
        found = inverse_iteration(real, shift, e, work);
    }
    for (int k = 0; found && k < COMPLEX_ITERATIONS; k++) {
        found = inverse_iteration(lossy, rayleigh_quotient(lossy, e), e, work);
    }
    return found;
}

// The modes whose K lie between `low` and `high`.
typedef struct {
    double low, high;
    int64_t first, count; // `first` counts as positive_pivots does
} ModeCluster;

// The modes that are degenerate with this one. The range of K grows until it has a gap on either
// side, so every member gives the same cluster.
static ModeCluster cluster_around(const Pencil *real, int64_t mode) {
    ModeCluster cluster = {.first = mode, .count = 1};
    for (int64_t known = 0; known < cluster.count;) {
        known = cluster.count;
        cluster.high = bisect(real, cluster.first) * (1 + DEGENERATE);
        cluster.low = bisect(real, cluster.first + known - 1) * (1 - DEGENERATE);
        cluster.first = positive_pivots(real, cluster.high);
        cluster.count = positive_pivots(real, cluster.low) - cluster.first;
    }
    return cluster;
}

// The fewest sites, counted from one end of the line, that hold this many of the cluster's modes.
static size_t sites_holding(const Pencil *real, ModeCluster cluster, int64_t modes, Side from) {
    double low = 1, high = 1;
    int64_t held = 0;
    size_t count = 0;
    for (; count < real->size && held < modes; count++) {
        const size_t site = from == SIDE_LOW ? count : real->size - 1 - count;
        const size_t edge = count == 0 ? real->size : from == SIDE_LOW ? site - 1 : site;
        low = next_pivot(real, site, edge, cluster.low, low);
        high = next_pivot(real, site, edge, cluster.high, high);
        held += (low >= 0) - (high >= 0);
    }
    return count;
}

static Pencil sub_pencil(const Pencil *pencil, size_t from, size_t to) {
    return (Pencil){to - from, pencil->diagonal + from, pencil->coupling + from, pencil->b + from,
                    pencil->cladding};
}

// The sign of the first or last lobe of a profile whose peak is 1.
static double lobe_sign(const double complex *e, size_t size, Side side) {
    size_t k = 0;
    while (k + 1 < size && cabs(e[side == SIDE_LOW ? k : size - 1 - k]) < FIRST_LOBE) {
        k++;
    }
    return copysign(1, creal(e[side == SIDE_LOW ? k : size - 1 - k]));
}

static double complex scale_profile(const Pencil *pencil, double complex factor,
                                    double complex *e) {
    for (size_t k = 0; k < pencil->size; k++) {
        e[k] *= factor;
    }
    return rayleigh_quotient(pencil, e);
}

// Degenerate modes lie in guides that are too far apart to couple, so each guide is solved alone.
// They are then combined as weak coupling would, mode m of n having sin(π m g / (n + 1)) in guide
// g, which makes them orthogonal. Guides that differ in loss keep a mode each.
static bool find_degenerate_profile(const Pencil *real, const Pencil *lossy, ModeCluster cluster,
                                    int64_t mode, double complex *e, double complex *work) {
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
        const Pencil real_part = sub_pencil(real, from, to), part = sub_pencil(lossy, from, to);
        if (to <= from || !find_profile(&real_part, &part, cluster.high, e + from, work)) {
            return false;
        }
        const double complex norm = csqrt(norm_of(&part, e + from));
        scale_profile(&part, cabs(norm) / norm, e + from);
        sign *= lobe_sign(e + from, part.size, SIDE_LOW);
        const double last_sign = lobe_sign(e + from, part.size, SIDE_HIGH);
        const double share = sin(PI * (double)((own + 1) * (g + 1)) / (double)(count + 1));
        const double complex k = scale_profile(&part, sign / cabs(norm), e + from);
        first_k = g == 0 ? k : first_k;
        alike &= fabs(cimag(k - first_k)) < DEGENERATE * cabs(k);
        own_from = g == own ? from : own_from;
        own_to = g == own ? to : own_to;
        for (size_t n = from; n < to; n++) {
            work[3 * real->size + n] = share * e[n];
        }
        sign *= last_sign;
        from = to;
    }
    for (size_t n = 0; n < real->size; n++) {
        e[n] = alike ? work[3 * real->size + n] : n >= own_from && n < own_to ? e[n] : 0;
    }
    scale_profile(lossy, 1 / peak_of(e, real->size), e);
    return true;
}

// |E| at an open end, as it would be in an endless cladding. The zero past the end lowers it by the
// factor 1 - exp(-2 decay), with the decay in nepers a cell.
static double tail_at(const Guide *guide, const Pencil *pencil, const Mode *mode, Side side) {
    const size_t k = side == SIDE_LOW ? 0 : pencil->size - 1;
    const double excess = creal(rayleigh_quotient(pencil, mode->e)) - pencil->cladding;
    const double decay =
        sqrt(fabs(excess)) * width_across(guide, SLOT_EZ, (int64_t)k) / step_along(guide);
    const double end = guide->open[side] * cabs(mode->e[k]);
    return end > 0 ? fmin(end / -expm1(-2 * decay), 1) : 0;
}

// Completes a mode whose E has a peak of 1. The power that the grid conserves is Re(E conj(H)) / 2,
// with E the mean of the two sites beside the face.
static void normalise(const Guide *guide, const Pencil *pencil, Mode *mode) {
    const Grid *grid = guide->media->grid;
    const size_t size = pencil->size;
    mode->beta = 2 * casin(csqrt(rayleigh_quotient(pencil, mode->e)) / 2);
    mode->tail =
        fmax(tail_at(guide, pencil, mode, SIDE_LOW), tail_at(guide, pencil, mode, SIDE_HIGH));
    const double complex difference = 2 * csin(mode->beta / 2) * step_along(guide);
    const double complex mean = ccos(mode->beta / 2);
    double power = 0;
    double complex lobe = 0;
    for (size_t k = 0; k < size; k++) {
        const double complex e = mode->e[k];
        power +=
            creal(mean * e * conj(difference * pencil->b[k] * e)) * grid_reference_area(grid) / 2;
        lobe = lobe == 0 && cabs(e) > FIRST_LOBE ? e : lobe;
    }
    const double complex turn = cexp(-I * carg(norm_of(pencil, mode->e)) / 2);
    const double complex scale = copysign(1 / sqrt(power), creal(turn * lobe)) * turn;
    for (int64_t k = 0; k < (int64_t)size; k++) {
        const double width =
            wall_share(grid, guide_site(guide, SLOT_EZ, k)) * width_across(guide, SLOT_EZ, k);
        mode->e[k] *= scale;
        mode->h[k] = difference * pencil->b[k] * mode->e[k] / width;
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

Status mode_solve(const Guide *guide, double frequency, Pool *pool, Mode *mode, Report *report) {
    const size_t size = guide->count;
    double complex *storage = pool_allocate(pool, 12 * size, sizeof *storage);
    if (storage == NULL) {
        return report_out_of_memory(report);
    }
    *mode = (Mode){.e = storage, .h = storage + size};
    const Pencil real = assemble(guide, frequency, false, storage + 2 * size);
    const Pencil lossy = assemble(guide, frequency, true, storage + 5 * size);
    const int64_t artefacts = positive_pivots(&real, LARGEST_K);
    const int64_t guided = index_max(positive_pivots(&real, real.cladding) - artefacts, 0);
    if (guide->line.mode >= guided) {
        return report_unguided(guide, frequency, guided, report);
    }
    const int64_t number = artefacts + guide->line.mode;
    const ModeCluster cluster = cluster_around(&real, number);
    double complex *work = storage + 8 * size;
    const bool degenerate = cluster.count > 1 && guide->media->scenario->run.release > 1;
    if (degenerate ? !find_degenerate_profile(&real, &lossy, cluster, number, mode->e, work)
                   : !find_profile(&real, &lossy, bisect(&real, number), mode->e, work)) {
        return report_error(report, section_origin(guide->line.section, "mode"),
                            "the mode solver finds no profile for 'mode' %lld of '%s' at %s; draw "
                            "'from' and 'to' across one guide, or change the 'cell' a little",
                            (long long)guide->line.mode, guide->line.section->name,
                            format_quantity(frequency, "Hz", 4).text);
    }
    normalise(guide, &lossy, mode);
    const bool travels = creal(mode->beta) > 0 && isfinite(cabs(mode->e[0]));
    return travels ? STATUS_OK : report_unguided(guide, frequency, guide->line.mode, report);
}

Status mode_check(const Guide *guide, Band band, Report *report) {
    Pool pool = {0};
    Mode low = {0}, high = {0};
    Status status = mode_solve(guide, band.low, &pool, &low, report);
    if (status == STATUS_OK) {
        status = mode_solve(guide, band.high, &pool, &high, report);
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
