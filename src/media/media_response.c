// The transfer function of the update in problem.h, for fields that vary as zⁿ with z = exp(-iω
// dt).
#include "media/media_response.h"

#include "core/constants.h"
#include "grid/site.h"

// 0 past the stepped cells.
static double coefficient_at(const Media *media, Coefficient kind, Site site) {
    const Problem *problem = &media->coefficients;
    const FoldedSite stored = part_site(&media->part, site);
    if (stored.sign == 0) {
        return 0;
    }
    if (media->index.find) {
        return media->index.find(media->index.context, kind, stored.site);
    }
    const Real *values = media_array(problem, kind, site.slot);
    return values ? values[lattice_element(&problem->lattice, stored.site.i, stored.site.j,
                                           stored.site.k)]
                  : absent_coefficient(kind);
}

double media_inverse_material(const Media *media, Site site) {
    return coefficient_at(media, COEFFICIENT_INVERSE, site);
}

double media_loss(const Media *media, Site site) {
    const double conductance = coefficient_at(media, COEFFICIENT_CONDUCTANCE, site);
    return conductance != 0 ? media_inverse_material(media, site) * conductance : 0;
}

static int compare_site_to_run(const void *key, const void *item) {
    const Site *site = key;
    const PoleRun *run = item;
    Site last = run->site;
    last.i += run->length - 1;
    return site_compare(*site, run->site) < 0 ? -1 : site_compare(*site, last) > 0;
}

const Medium *media_poles(const Media *media, Site site) {
    const Problem *problem = &media->coefficients;
    if (problem->run_count == 0) {
        return NULL;
    }
    const FoldedSite stored = part_site(&media->part, site);
    site = part_global_site(&media->part, stored.site);
    const PoleRun *run = stored.sign == 0 ? NULL
                                          : bsearch(&site, problem->runs, problem->run_count,
                                                    sizeof *run, compare_site_to_run);
    return run ? &problem->media[run->medium] : NULL;
}

static int compare_site_to_coupled(const void *key, const void *item) {
    return site_compare(*(const Site *)key, ((const CoupledSite *)item)->site);
}

const CoupledSite *media_coupled_site(const Media *media, Site site) {
    const Coupling *coupling = &media->coefficients.coupling;
    if (coupling->site_count == 0) {
        return NULL;
    }
    const FoldedSite stored = part_site(&media->part, site);
    const CoupledSite *found = bsearch(&stored.site, coupling->sites, coupling->site_count,
                                       sizeof *found, compare_site_to_coupled);
    return stored.sign != 0 ? found : NULL;
}

static const DiagonalSite *find_diagonal(const Media *media, Site site) {
    const CoupledSite *found = media_coupled_site(media, site);
    return found ? &media->diagonals[found - media->coefficients.coupling.sites] : NULL;
}

bool media_is_coupled(const Media *media, Site site) {
    return find_diagonal(media, grid_locate(media->grid, site).site) != NULL;
}

// f / (f + C): the share of D that is not the poles' polarisation C.
static double complex free_share(const Problem *problem, const Medium *medium, double complex z) {
    const Pole *pole = &problem->poles[medium->first_pole];
    double complex share = 1;
    for (uint32_t b = 0; b < medium->branch_count; b++) {
        const Branch *branch = &problem->branches[medium->first_branch + b];
        double complex response = 0; // P / u
        for (uint32_t k = 0; k < branch->pole_count; k++, pole++) {
            response +=
                pole->strength / (z - 1 - (1.0 - pole->damping) * (1 - 1 / z) + pole->spring);
        }
        share -= response / (1 + branch->inverse_share * response);
    }
    return share;
}

SiteCoefficients media_coefficients(const Media *media, Site site) {
    const double wall = wall_factor(media->grid, site);
    site = grid_locate(media->grid, site).site;
    const DiagonalSite *own = find_diagonal(media, site);
    if (own) {
        const Medium *poles =
            own->medium == NO_POLES ? NULL : &media->coefficients.media[own->medium];
        return (SiteCoefficients){wall, own->inverse_material, own->loss, poles, true};
    }
    return (SiteCoefficients){wall, media_inverse_material(media, site), media_loss(media, site),
                              media_poles(media, site), false};
}

// What loss and poles multiply ε by.
static double complex dispersion(const Media *media, double loss, const Medium *poles,
                                 double frequency) {
    const double half_turn = PI * frequency * media->grid->dt;
    const double complex own = loss == 0 ? 1 : 1 - loss / 2 + I * loss / (2 * tan(half_turn));
    const Problem *problem = &media->coefficients;
    const double complex total =
        poles ? 1 / free_share(problem, poles, cexp(-2 * I * half_turn)) : 1;
    return problem->loss_acts_on_poles ? own * total : own + total - 1;
}

double complex media_response(const Media *media, Site site, double frequency) {
    const SiteCoefficients at = media_coefficients(media, site);
    if (at.inverse_material == 0 || at.wall == 0) {
        return INFINITY;
    }
    const double vacuum = scaling_of(media->scenario, media->grid).vacuum_inverse[site.slot];
    return vacuum * at.wall / at.inverse_material * dispersion(media, at.loss, at.poles, frequency);
}

double complex media_flux_response(const Media *media, const Flux *flux, double frequency) {
    return dispersion(media, flux->loss,
                      flux->medium == NO_POLES ? NULL : &media->coefficients.media[flux->medium],
                      frequency);
}

double complex media_immittance(const Media *media, Site site, double frequency) {
    const Grid *grid = media->grid;
    const double omega = 2 / grid->dt * sin(PI * frequency * grid->dt);
    const double vacuum =
        slot_is_electric(grid, site.slot) ? VACUUM_PERMITTIVITY : VACUUM_PERMEABILITY;
    return omega * grid_reference_length(grid) * vacuum * media_response(media, site, frequency);
}
