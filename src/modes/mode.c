#include "modes/mode.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"
#include "modes/tridiagonal.h"

// A larger `tail` gets a warning.
static const double LONGEST_TAIL = 0.03;

// A graded grid does not foresee a slow mode, so one with fewer cells a wavelength gets a warning.
static const double FEWEST_CELLS = 10;
// The K of a wavelength of 4 cells, along the guide or across it. Modes beyond are artefacts.
static const double LARGEST_K = 2;

// Modes can be counted only without loss. A medium with more loss than ε then acts as a metal.
static double complex without_loss(double complex immittance) {
    return fabs(cimag(immittance)) > creal(immittance) ? -cabs(immittance) : creal(immittance);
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

// Each row is multiplied by its site's width, which keeps A symmetric on unequal cells. The
// cladding's K is that of a plane wave in the denser of the open ends, or 0.
static Tridiagonal assemble(const Guide *guide, double frequency, bool lossy,
                            double complex *storage) {
    const size_t size = guide->count;
    const double step = guide_step(guide);
    double complex *const rows[] = {storage, storage + size, storage + 2 * size};
    Tridiagonal pencil = {size, rows[0], rows[1], rows[2], .ceiling = 0};
    double complex before = coupling_after(guide, -1, frequency, lossy);
    for (int64_t k = 0; k < (int64_t)size; k++) {
        const double width = width_across(guide, SLOT_EZ, k);
        const double complex own = width / inverse_immittance(guide, SLOT_EZ, k, frequency, lossy);
        pencil.b[k] = inverse_immittance(guide, face_h_slot(&guide->face), k, frequency, lossy) *
                      (width / (step * step));
        pencil.coupling[k] = coupling_after(guide, k, frequency, lossy);
        pencil.diagonal[k] = own - before - pencil.coupling[k];
        before = pencil.coupling[k];
        pencil.ceiling = fmax(pencil.ceiling, LARGEST_K * fmin(step * step / (width * width), 1));
        const bool open_end =
            (k == 0 && guide->open[SIDE_LOW]) || (k + 1 == (int64_t)size && guide->open[SIDE_HIGH]);
        if (open_end && pencil.b[k] != 0) {
            pencil.cladding = fmax(pencil.cladding, creal(own / pencil.b[k]));
        }
    }
    return pencil;
}

// |E| at an open end, as it would be in an endless cladding. The zero past the end lowers it by the
// factor 1 - exp(-2 decay), with the decay in nepers a cell.
static double tail_at(const Guide *guide, const Tridiagonal *pencil, const Mode *mode, Side side) {
    const size_t k = side == SIDE_LOW ? 0 : pencil->size - 1;
    const double excess = creal(rayleigh_quotient(pencil, mode->e)) - pencil->cladding;
    const double decay =
        sqrt(fabs(excess)) * width_across(guide, SLOT_EZ, (int64_t)k) / guide_step(guide);
    const double end = guide->open[side] * cabs(mode->e[k]);
    return end > 0 ? fmin(end / -expm1(-2 * decay), 1) : 0;
}

// Completes a mode whose E has a peak of 1. The power that the grid conserves is Re(E conj(H)) / 2,
// with E the mean of the two sites beside the face.
static void normalise(const Guide *guide, const Tridiagonal *pencil, Mode *mode) {
    const Grid *grid = guide->media->grid;
    const size_t size = pencil->size;
    mode->beta = 2 * casin(csqrt(rayleigh_quotient(pencil, mode->e)) / 2);
    mode->tail =
        fmax(tail_at(guide, pencil, mode, SIDE_LOW), tail_at(guide, pencil, mode, SIDE_HIGH));
    const double complex difference = 2 * csin(mode->beta / 2) * guide_step(guide);
    const double complex mean = ccos(mode->beta / 2);
    double power = 0;
    double complex lobe = 0;
    for (size_t k = 0; k < size; k++) {
        const double complex e = mode->e[k];
        power +=
            creal(mean * e * conj(difference * pencil->b[k] * e)) * grid_reference_area(grid) / 2;
        lobe = lobe == 0 && cabs(e) > FIRST_LOBE ? e : lobe;
    }
    const double complex turn = cexp(-I * carg(tridiagonal_norm(pencil, mode->e)) / 2);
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
    const Tridiagonal real = assemble(guide, frequency, false, storage + 2 * size);
    const Tridiagonal lossy = assemble(guide, frequency, true, storage + 5 * size);
    const int64_t guided = tridiagonal_mode_count(&real);
    if (guide->line.mode >= guided) {
        return report_unguided(guide, frequency, guided, report);
    }
    if (!tridiagonal_solve(&real, &lossy, guide->line.mode, guide->media->scenario->run.release > 1,
                           mode->e, storage + 8 * size)) {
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

static void warn_of_long_cells(const Guide *guide, const Mode *mode, Report *report) {
    const Media *media = guide->media;
    const double cells = 2 * PI / creal(mode->beta);
    const double wavelength = cells * guide_step(guide) * grid_reference_length(media->grid);
    if (media->scenario->domain.graded && cells < FEWEST_CELLS) {
        report_warning(
            report, section_origin(guide->line.section, "from"),
            "the mode of '%s' has only %g cells per wavelength along its guide, so it "
            "travels too slowly; give the guide a [refine] with a 'cell' under %s along %c",
            guide->line.section->name, floor(10 * cells) / 10,
            format_quantity(wavelength / FEWEST_CELLS, "m", 3).text, "xy"[guide->face.normal]);
    }
}

Status mode_check(const Guide *guide, Band band, Report *report) {
    Pool pool = {0};
    Mode low = {0}, high = {0};
    Status status = mode_solve(guide, band.low, &pool, &low, report);
    if (status == STATUS_OK) {
        status = mode_solve(guide, band.high, &pool, &high, report);
    }
    pool_free(&pool);
    if (status == STATUS_OK) {
        warn_of_long_cells(guide, &high, report);
    }
    const double tail = fmax(low.tail, high.tail);
    if (status == STATUS_OK && tail > LONGEST_TAIL) {
        report_warning(report, section_origin(guide->line.section, "from"),
                       "the line of '%s' ends where the mode's field is still about %.0f%% of its "
                       "peak; move 'from' and 'to' further into the cladding",
                       guide->line.section->name, 100 * tail);
    }
    return status;
}
