#include "sources/incident_line.h"

#include <math.h>

#include "grid/site.h"
#include "sources/auxiliary_line.h"

enum { STENCIL = 6, CURL_SITES = 4 };

static const double NEGLIGIBLE_WEIGHT = 1e-9;

typedef struct {
    const PlaneWave *wave;
    double spacing; // over the grid's reference length
    LineSignals signals;
} IncidentLine;

// The incident E at a site, as weights on the line's nodes around it.
typedef struct {
    int64_t first;
    double weights[STENCIL];
} LineWeights;

// The Lagrange polynomial that is 1 at node k and 0 at the stencil's others.
static double lagrange(int k, double node) {
    double weight = 1;
    for (int other = 0; other < STENCIL; other++) {
        weight *= other == k ? 1 : (node - other) / (k - other);
    }
    return weight;
}

// On the grid, E is normal to the vector of the 2 sin(k d w / 2) / w, with d the direction and w
// the cell's widths. That tilts it from its nominal direction p by k² d Σ p d³ w² / 24. This is one
// component of the tilt, for k = 1.
static double tilt(const PlaneWave *wave, Axis component) {
    double sum = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double d = wave->direction[axis], width = launch_medium_cell(wave->medium, axis);
        sum += wave->e_direction[axis] * d * d * d * width * width;
    }
    return wave->direction[component] * sum / 24;
}

// As a fractional node of E.
static double place_on_line(const IncidentLine *line, Site site) {
    return plane_wave_distance(line->wave, site) / line->spacing -
           line_stagger(line->wave->medium.media->grid, PHASE_E);
}

static int64_t first_node(double place) {
    return index_max(1, (int64_t)place - STENCIL / 2 + 1);
}

// The tilt's k² is minus the second difference along the line.
static LineWeights interpolate(const IncidentLine *line, Site site) {
    const Axis axis = slot_axis(site.slot);
    const double place = place_on_line(line, site);
    const double bend = tilt(line->wave, axis) / (line->spacing * line->spacing);
    LineWeights result = {.first = first_node(place)};
    const double node = place - (double)result.first;
    for (int k = 0; k < STENCIL; k++) {
        const double weight = lagrange(k, node);
        result.weights[k] = line->wave->e_direction[axis] * weight;
        if (bend != 0) {
            result.weights[k] -=
                bend * (lagrange(k, node - 1) - 2 * weight + lagrange(k, node + 1));
        }
    }
    return result;
}

// The sum of the weights on the nodes after this one.
static double weight_after(const LineWeights *weights, int64_t node) {
    double sum = 0;
    for (int k = 0; k < STENCIL; k++) {
        sum += weights->first + k > node ? weights->weights[k] : 0;
    }
    return sum;
}

// The current on a site of E takes the line's H, and the other way round.
static void add_term(const LineSignals *signals, Currents *currents, Site site, double density,
                     int64_t node, double weight) {
    const Phase phase = slot_phase(site.slot) == PHASE_E ? PHASE_H : PHASE_E;
    if (fabs(weight) > NEGLIGIBLE_WEIGHT) {
        currents_add(currents, site, density * signals->unit[phase] * weight,
                     signals->first_node[phase] + (uint32_t)node);
    }
}

// The sites of E in the curl that updates a pair's H. The curl is the difference sites[0] -
// sites[1] along the normal, plus in 3-D the difference sites[2] - sites[3] along the tangential E.
// Returns the number of sites.
static int curl_sites(const Grid *grid, const TfsfPair *pair, Site sites[CURL_SITES]) {
    sites[0] = pair->inside;
    sites[1] = pair->outside;
    if (!grid_is_3d(grid)) {
        return 2;
    }
    Site normal_e = pair->between;
    normal_e.slot = slot_of(PHASE_E, pair->inward.axis);
    sites[2] = site_moved(normal_e, slot_axis(pair->inside.slot), pair->inward.sign < 0);
    sites[3] = site_moved(normal_e, slot_axis(pair->inside.slot), pair->inward.sign > 0);
    return CURL_SITES;
}

// The incident H is not interpolated, but taken as the curl of the interpolated E, so that the
// grid's equation for it holds exactly. Summation by parts turns that curl into weights on the
// differences of the line's E, which are the line's H.
static void add_pair(const IncidentLine *line, const TfsfPair *pair, Currents *currents) {
    const Grid *grid = line->wave->medium.media->grid;
    Site sites[CURL_SITES];
    LineWeights around[CURL_SITES];
    const int count = curl_sites(grid, pair, sites);
    int64_t first = INT64_MAX, last = 0;
    for (int s = 0; s < count; s++) {
        around[s] = interpolate(line, sites[s]);
        first = index_min(first, around[s].first);
        last = index_max(last, around[s].first + STENCIL - 1);
    }
    for (int k = 0; k < STENCIL; k++) {
        add_term(&line->signals, currents, pair->between, pair->between_density,
                 around[0].first + k, around[0].weights[k]);
    }
    const double widths[] = {
        grid_relative_width(grid, pair->between, pair->inward.axis),
        grid_relative_width(grid, pair->between, slot_axis(pair->inside.slot))};
    for (int64_t node = first; node < last; node++) {
        double curl = 0;
        for (int s = 0; s < count; s += 2) {
            curl += (weight_after(&around[s], node) - weight_after(&around[s + 1], node)) /
                    widths[s / 2];
        }
        add_term(&line->signals, currents, pair->inside, pair->inside_density, node,
                 -curl * line->spacing);
    }
}

static size_t nodes_in_use(const IncidentLine *line, const TfsfPairs *pairs) {
    double farthest = 0;
#pragma omp parallel for reduction(max : farthest) if (pairs->count > MANY_PAIRS)
    for (size_t k = 0; k < pairs->count; k++) {
        Site sites[CURL_SITES];
        const int count = curl_sites(line->wave->medium.media->grid, &pairs->items[k], sites);
        for (int s = 0; s < count; s++) {
            farthest = fmax(farthest, place_on_line(line, sites[s]));
        }
    }
    return (size_t)first_node(farthest) + STENCIL;
}

// Returns the greatest plane_wave_distance of a pair.
static double add_pairs(const IncidentLine *line, const TfsfPairs *pairs, Currents *all) {
    double farthest = 0;
#pragma omp parallel reduction(max : farthest) if (pairs->count > MANY_PAIRS)
    {
        Pool pool = {0};
        Currents own = {all->media, all->scaling, .pool = &pool};
#pragma omp for nowait
        for (size_t k = 0; k < pairs->count; k++) {
            add_pair(line, &pairs->items[k], &own);
            farthest = fmax(farthest, plane_wave_distance(line->wave, pairs->items[k].inside));
        }
#pragma omp critical(take_currents)
        currents_take(all, &own);
    }
    return farthest;
}

void incident_line_add(SourceBuilder *builder, const PlaneWave *wave, const TfsfPairs *pairs) {
    IncidentLine line = {wave, .spacing = matched_spacing(wave->medium, wave->direction)};
    line.signals = auxiliary_line_add(
        builder, wave, (LineLayout){nodes_in_use(&line, pairs), .spacing = line.spacing});
    builder->lag =
        add_pairs(&line, pairs, builder->currents) / line.signals.speed * builder->media->grid->dt;
}
