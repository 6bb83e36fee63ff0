#include "adjoint/weights.h"

#include "adjoint/reciprocity.h"
#include "model/design_monitors.h"

// One site of a DFT region, folded onto the stepped side of the mirror planes.
typedef struct {
    const DftRegion *region;
    size_t cell;
    Site site;
    int sign;
} WeightedSite;

typedef LIST(WeightedSite) WeightedSites;

static const MonitorInfo *first_design(const Model *model) {
    return &model->monitors.items[design_monitors_first(model->scenario)];
}

size_t weights_sum_count(const Model *model) {
    return model->whole.dft_regions[first_design(model)->first_region].first_sum;
}

static Site site_of_cell(const Problem *problem, const DftRegion *region, int64_t cell) {
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < lattice_axes(&problem->lattice); axis++) {
        const int64_t extent = dft_extent(problem, region, axis);
        index[axis] = dft_index(problem, region, axis, cell % extent);
        cell /= extent;
    }
    return site_at(region->slot, index);
}

// `places` gives each of the problem's frequencies its place among the designs'.
static bool list_region(const Model *model, const DftRegion *region, const double complex *by_sums,
                        const size_t *places, bool *is_used, WeightedSites *sites) {
    const Part *part = &model->media.part;
    const size_t count = dft_site_count(&model->whole, region);
    for (size_t cell = 0; cell < count; cell++) {
        const FoldedSite folded =
            part_site(part, site_of_cell(&model->whole, region, (int64_t)cell));
        const Site site = part_global_site(part, folded.site);
        const bool has_field = folded.sign != 0 && part_carries_field(part, site) &&
                               media_inverse_material(&model->media, site) != 0;
        bool matters = false;
        for (size_t k = 0; k < region->frequency_count && has_field; k++) {
            if (by_sums[region->first_sum + k * count + cell] != 0) {
                matters = is_used[places[region->first_frequency + k]] = true;
            }
        }
        if (matters && !LIST_PUSH(sites, (WeightedSite){region, cell, site, folded.sign})) {
            return false;
        }
    }
    return true;
}

static void add_site(const Model *model, const WeightedSite *own, const double complex *by_sums,
                     size_t number, const AdjointWeights *weights) {
    const DftRegion *region = own->region;
    const size_t count = dft_site_count(&model->whole, region);
    const double share = own->sign / signed_volume(&model->media, own->site);
    for (size_t k = 0; k < region->frequency_count; k++) {
        const double hertz = model->monitors.frequencies[region->first_frequency + k];
        weights->weights[nearest_frequency(weights->frequencies, hertz) * weights->site_count +
                         number] += share * by_sums[region->first_sum + k * count + own->cell] *
                                    conj(sum_lag(&model->grid, region->slot, hertz));
    }
}

static Numbers used_frequencies(Numbers all, const bool *is_used, Pool *pool) {
    double *used = pool_allocate(pool, all.count, sizeof *used);
    size_t count = 0;
    for (size_t k = 0; used && k < all.count; k++) {
        used[count] = all.values[k];
        count += is_used[k];
    }
    return (Numbers){used, count};
}

bool weights_gather(const Model *model, const double complex *by_sums, Pool *pool,
                    AdjointWeights *weights) {
    const MonitorInfo *design = first_design(model);
    size_t *places = pool_allocate(pool, model->monitors.frequency_count, sizeof *places);
    bool *is_used = pool_allocate(pool, design->frequencies.count, sizeof *is_used);
    if (!places || !is_used) {
        return false;
    }
    for (size_t k = 0; k < model->monitors.frequency_count; k++) {
        places[k] = nearest_frequency(design->frequencies, model->monitors.frequencies[k]);
    }
    WeightedSites listed = {0};
    for (size_t r = 0; r < design->first_region && !pool->failed; r++) {
        pool->failed =
            !list_region(model, &model->whole.dft_regions[r], by_sums, places, is_used, &listed);
    }
    Site *sites = pool_allocate(pool, listed.count, sizeof *sites);
    *weights = (AdjointWeights){.sites = sites, .site_count = listed.count};
    if (!pool->failed) {
        weights->frequencies = used_frequencies(design->frequencies, is_used, pool);
        weights->weights =
            pool_allocate(pool, weights->frequencies.count * listed.count, sizeof(double complex));
    }
    for (size_t n = 0; n < listed.count && !pool->failed; n++) {
        sites[n] = listed.items[n].site;
        add_site(model, &listed.items[n], by_sums, n, weights);
    }
    LIST_FREE(&listed);
    return !pool->failed;
}
