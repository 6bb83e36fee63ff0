#include "sources/graded_incident.h"

#include <math.h>

#include "grid/site.h"
#include "sources/incident_fit.h"

enum { PAIRS_A_TASK = 64 };

// A share of a component that is only rounding.
static const double NEGLIGIBLE_SHARE = 1e-9;
// A fit with a larger error gets a warning.
static const double LARGEST_ERROR = 1e-3;

// The current at `site` has `density` times the line's field at the place of `partner`.
typedef struct {
    Site site, partner;
    double density;
} LineCoupling;

// The incident H is the curl of E, whose differences act as the direction's components. Returns how
// many of the two currents are not 0.
static int couplings_of(const PlaneWave *wave, const TfsfPair *pair, LineCoupling couplings[2]) {
    const Axis normal = pair->inward.axis, own = slot_axis(pair->inside.slot);
    const double *d = wave->direction, *e = wave->e_direction;
    const double h = pair->inward.sign * (d[own] * e[normal] - d[normal] * e[own]);
    int count = 0;
    if (fabs(e[own]) > NEGLIGIBLE_SHARE) {
        couplings[count++] =
            (LineCoupling){pair->between, pair->inside, pair->between_density * e[own]};
    }
    if (fabs(h) > NEGLIGIBLE_SHARE) {
        couplings[count++] = (LineCoupling){pair->inside, pair->between, pair->inside_density * h};
    }
    return count;
}

static size_t node_on_axis(const PlaneWave *wave, Site site) {
    const Grid *grid = wave->medium.media->grid;
    const Axis axis = plane_wave_axis(wave);
    const Side entry = wave->direction[axis] > 0 ? SIDE_LOW : SIDE_HIGH;
    const double cells =
        fabs((double)site_index(site, axis) - grid_edge_index(grid, site.slot, axis, entry));
    return (size_t)llround(cells - line_stagger(grid, slot_phase(site.slot)));
}

static LineSignals add_along_axis(const SourceBuilder *builder, const PlaneWave *wave,
                                  const TfsfPairs *pairs) {
    size_t last = 0;
    for (const TfsfPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        last = (size_t)index_max((int64_t)last, (int64_t)node_on_axis(wave, pair->inside));
    }
    const LineSignals signals = auxiliary_line_add(builder, wave, (LineLayout){.nodes = last + 3});
    for (const TfsfPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        LineCoupling couplings[2];
        for (int k = couplings_of(wave, pair, couplings); k-- > 0;) {
            const Phase phase = slot_phase(couplings[k].partner.slot);
            currents_add(
                builder->currents, couplings[k].site, couplings[k].density * signals.unit[phase],
                signals.first_node[phase] + (uint32_t)node_on_axis(wave, couplings[k].partner));
        }
    }
    return signals;
}

// Returns the larger error of the two fits.
static double add_fitted_pair(const IncidentFit *fit, const LineSignals *signals,
                              const TfsfPair *pair, SiteFit *result, Currents *currents) {
    LineCoupling couplings[2];
    double error = 0;
    for (int k = couplings_of(fit->wave, pair, couplings); k-- > 0;) {
        const Site site = couplings[k].site;
        const Phase phase = slot_phase(couplings[k].partner.slot);
        incident_fit_site(fit, couplings[k].partner,
                          grid_relative_width(currents->media->grid, site, pair->inward.axis),
                          result);
        const double density = couplings[k].density * signals->unit[phase];
        const uint32_t node = signals->first_node[phase] + (uint32_t)result->node;
        currents_add(currents, site, density * (1 - result->past), node);
        currents_add(currents, site, density * result->past, node + 1);
        for (size_t n = 0; n < result->bends.count; n++) {
            currents_add(currents, site, density * result->bends.weights[n],
                         signals->first_bend[phase] + (uint32_t)result->bends.chosen[n]);
        }
        error = fmax(error, result->error);
    }
    return error;
}

// Returns the largest error of a fit.
static double add_fitted_pairs(const IncidentFit *fit, const LineSignals *signals,
                               const TfsfPairs *pairs, Currents *all) {
    double error = 0;
#pragma omp parallel reduction(max : error) if (pairs->count > PAIRS_A_TASK)
    {
        Pool pool = {0};
        Currents own = {all->media, all->scaling, .pool = &pool};
        SiteFit result = site_fit_create(fit, &pool);
#pragma omp for schedule(dynamic, PAIRS_A_TASK) nowait
        for (size_t k = 0; k < pairs->count; k++) {
            if (!pool.failed) {
                error = fmax(error, add_fitted_pair(fit, signals, &pairs->items[k], &result, &own));
            }
        }
#pragma omp critical(take_currents)
        currents_take(all, &own);
        pool_free(&pool);
    }
    return error;
}

static Status add_at_slant(const SourceBuilder *builder, PlaneWave *wave, const TfsfPairs *pairs,
                           LineSignals *signals, Report *report) {
    const Section *section = &builder->source->section;
    Pool pool = {0};
    IncidentFit fit;
    const Status status = incident_fit_create(builder, wave, &pool, &fit, report);
    if (status == STATUS_OK) {
        *signals = auxiliary_line_add(builder, wave, fit.layout);
        wave->misfit = add_fitted_pairs(&fit, signals, pairs, builder->currents);
        if (wave->misfit > LARGEST_ERROR) {
            report_warning(
                report, section_origin(section, "angle"),
                "source '%s' crosses so many changes of the cells' size that it may leak "
                "%.0f dB from its box; give it a narrower 'band', or send it along an axis",
                section->name, 20 * log10(wave->misfit));
        }
    }
    pool_free(&pool);
    return status;
}

Status graded_incident_add(SourceBuilder *builder, PlaneWave *wave, const TfsfPairs *pairs,
                           Report *report) {
    LineSignals signals;
    if (fabs(wave->direction[plane_wave_axis(wave)]) == 1) {
        signals = add_along_axis(builder, wave, pairs);
    } else {
        TRY(add_at_slant(builder, wave, pairs, &signals, report));
    }
    double farthest = 0;
    for (size_t k = 0; k < pairs->count; k++) {
        farthest = fmax(farthest, plane_wave_distance(wave, pairs->items[k].inside));
    }
    builder->lag = farthest / signals.speed * builder->media->grid->dt;
    return STATUS_OK;
}
