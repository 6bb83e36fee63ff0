#include "modes/slab_mode.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"
#include "modes/tridiagonal.h"

// The K of a wavelength of 4 cells, along the guide or across it. Modes beyond are artefacts.
static const double LARGEST_K = 2;

// Modes can be counted only without loss. A medium with more loss than ε then acts as a metal.
static double complex without_loss(double complex immittance) {
    return fabs(cimag(immittance)) > creal(immittance) ? -cabs(immittance) : creal(immittance);
}

static Site site_of(const Guide *guide, GuideField field, int64_t k) {
    return guide_site(guide, field, (GuidePlace){{k}});
}

// The relative width of a site's whole box across the guide.
static double width_across(const Guide *guide, GuideField field, int64_t k) {
    const GuideSpan *span = &guide->across[ACROSS_U];
    return grid_relative_width(guide->media->grid, site_of(guide, field, k), span->axis) *
           cos(span->slant);
}

// 1 / m, times the wall_factor. It is 0 in a conductor.
static double complex inverse_immittance(const Guide *guide, GuideField field, int64_t k,
                                         double frequency, bool lossy) {
    const Grid *grid = guide->media->grid;
    const Site site = site_of(guide, field, k);
    const double complex response = guide_response(guide, field, (GuidePlace){{k}}, frequency);
    if (isinf(creal(response))) {
        return 0;
    }
    const double vacuum =
        slot_is_electric(grid, site.slot) ? 1 / VACUUM_IMPEDANCE : VACUUM_IMPEDANCE;
    return wall_factor(grid, site) / (guide_wave_number(guide, frequency) * vacuum *
                                      (lossy ? response : without_loss(response)));
}

static double complex coupling_after(const Guide *guide, int64_t k, double frequency, bool lossy) {
    return inverse_immittance(guide, H_ALONG, k, frequency, lossy) /
           width_across(guide, H_ALONG, k);
}

// Each row is multiplied by its site's width, which keeps A symmetric on unequal cells. The
// cladding's K is that of a plane wave in the denser of the open ends, or 0.
static Tridiagonal assemble(const Guide *guide, double frequency, bool lossy,
                            double complex *storage) {
    const size_t size = (size_t)guide->across[ACROSS_U].count;
    const double step = guide_step(guide);
    double complex *const rows[] = {storage, storage + size, storage + 2 * size};
    Tridiagonal pencil = {size, rows[0], rows[1], rows[2], .ceiling = 0};
    double complex before = coupling_after(guide, -1, frequency, lossy);
    for (int64_t k = 0; k < (int64_t)size; k++) {
        const double width = width_across(guide, E_V, k);
        const double complex own = width / inverse_immittance(guide, E_V, k, frequency, lossy);
        pencil.b[k] = inverse_immittance(guide, H_V, k, frequency, lossy) * (width / (step * step));
        pencil.coupling[k] = coupling_after(guide, k, frequency, lossy);
        pencil.diagonal[k] = own - before - pencil.coupling[k];
        before = pencil.coupling[k];
        pencil.ceiling = fmax(pencil.ceiling, LARGEST_K * fmin(step * step / (width * width), 1));
        const bool open_end = (k == 0 && guide->across[ACROSS_U].open[SIDE_LOW]) ||
                              (k + 1 == (int64_t)size && guide->across[ACROSS_U].open[SIDE_HIGH]);
        if (open_end && pencil.b[k] != 0) {
            pencil.cladding = fmax(pencil.cladding, creal(own / pencil.b[k]));
        }
    }
    return pencil;
}

// |E| at an open end, as it would be in an endless cladding. The zero past the end lowers it by the
// factor 1 - exp(-2 decay), with the decay in nepers a cell.
static double tail_at(const Guide *guide, const Tridiagonal *pencil, const double complex *e,
                      Side side) {
    const size_t k = side == SIDE_LOW ? 0 : pencil->size - 1;
    const double excess = creal(rayleigh_quotient(pencil, e)) - pencil->cladding;
    const double decay =
        sqrt(fabs(excess)) * width_across(guide, E_V, (int64_t)k) / guide_step(guide);
    const double end = guide->across[ACROSS_U].open[side] * cabs(e[k]);
    return end > 0 ? fmin(end / -expm1(-2 * decay), 1) : 0;
}

// Completes a mode whose E has a peak of 1.
static void complete(const Guide *guide, const Tridiagonal *pencil, double frequency, Mode *mode) {
    const int64_t size = (int64_t)pencil->size, first = guide_element(guide, E_V, (GuidePlace){0});
    const double step = guide_step(guide);
    double complex *e = mode->fields[E_V] + first, lobe = 0;
    mode->kappa = csqrt(rayleigh_quotient(pencil, e)) / step;
    mode->tail = fmax(tail_at(guide, pencil, e, SIDE_LOW), tail_at(guide, pencil, e, SIDE_HIGH));
    for (int64_t k = 0; k < size && lobe == 0; k++) {
        lobe = cabs(e[k]) > FIRST_LOBE ? e[k] : 0;
    }
    const double complex turn = cexp(-I * carg(tridiagonal_norm(pencil, e)) / 2);
    for (int64_t k = 0; k < size; k++) {
        const double width =
            wall_share(guide->media->grid, site_of(guide, E_V, k)) * width_across(guide, E_V, k);
        e[k] *= copysign(1, creal(turn * lobe)) * turn;
        mode->fields[H_V][first + k] = mode->kappa * step * step * pencil->b[k] * e[k] / width;
    }
    for (int64_t k = -1; k < size; k++) {
        const double complex difference = (k + 1 < size ? e[k + 1] : 0) - e[k];
        mode->fields[H_ALONG][first + k] =
            -I * difference * coupling_after(guide, k, frequency, true);
    }
}

Status slab_mode_solve(const Guide *guide, int64_t number, double frequency, Pool *pool, Mode *mode,
                       int64_t *guided, Report *report) {
    const size_t size = (size_t)guide->across[ACROSS_U].count;
    double complex *storage = pool_allocate(pool, 10 * size, sizeof *storage);
    Mode found = *mode = (Mode){0};
    if (storage == NULL || !mode_allocate(guide, pool, &found)) {
        return report_out_of_memory(report);
    }
    const Tridiagonal real = assemble(guide, frequency, false, storage);
    const Tridiagonal lossy = assemble(guide, frequency, true, storage + 3 * size);
    *guided = tridiagonal_mode_count(&real);
    if (number >= *guided) {
        return STATUS_OK;
    }
    double complex *e = found.fields[E_V] + guide_element(guide, E_V, (GuidePlace){0});
    if (!tridiagonal_solve(&real, &lossy, number, guide->media->scenario->run.release > 1, e,
                           storage + 6 * size)) {
        return report_error(report, section_origin(guide->line.section, "mode"),
                            "the mode solver finds no profile for 'mode' %lld of '%s' at %s; draw "
                            "'from' and 'to' across one guide, or change the 'cell' a little",
                            (long long)number, guide->line.section->name,
                            format_quantity(frequency, "Hz", 4).text);
    }
    complete(guide, &lossy, frequency, &found);
    double complex flux = 0;
    for (size_t n = 0; n < guide_size(guide); n++) {
        flux += found.fields[E_V][n] * conj(found.fields[H_V][n]);
    }
    if (creal(found.kappa) > 0 && creal(flux) > 0) {
        *mode = found;
    } else {
        *guided = number;
    }
    return STATUS_OK;
}
