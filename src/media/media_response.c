// The update of problem.h for fields that vary as z^n, with z = exp(-iω dt).
#include "core/constants.h"
#include "grid/site.h"
#include "media/media.h"

static int compare_site_to_run(const void *key, const void *item) {
    const Site *site = key;
    const PoleRun *run = item;
    Site last = run->site;
    last.i += run->length - 1;
    return site_compare(*site, run->site) < 0 ? -1 : site_compare(*site, last) > 0;
}

// F / (F + C): what the poles leave of the flux.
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

double complex media_response(const Problem *problem, const Scaling *scaling, const Grid *grid,
                              Site site, double frequency) {
    const size_t at = site_element(&problem->lattice, site);
    const double inverse_material = site_inverse_material(problem, site);
    const double loss_factor =
        problem->loss_factor[site.slot] ? problem->loss_factor[site.slot][at] : 1;
    const double wall = wall_factor(grid, site), half_turn = PI * frequency * grid->dt;
    if (inverse_material == 0 || wall == 0) {
        return INFINITY;
    }
    const double complex loss =
        loss_factor == 1 ? 1 : (1 + loss_factor + I * (1 - loss_factor) / tan(half_turn)) / 2;
    const double complex response =
        scaling->vacuum_inverse[site.slot] * wall / inverse_material * loss;
    const PoleRun *run = problem->run_count == 0 ? NULL
                                                 : bsearch(&site, problem->runs, problem->run_count,
                                                           sizeof *run, compare_site_to_run);
    if (!run) {
        return response;
    }
    return response / free_share(problem, &problem->media[run->medium], cexp(-2 * I * half_turn));
}
