#include "sources/incident_line.h"

#include <math.h>

#include "core/constants.h"
#include "grid/site.h"

enum { STENCIL = 6, CURL_SITES = 4, PML_NODES = 96 };

static const double PML_LOSS = 46; // 5/2 ln(1e8): a quartic profile that returns 1e-8
static const double NEGLIGIBLE_WEIGHT = 1e-9;

// One of the line's two fields, which are like Ez and Hy of a wave along +x. Node n of H lies
// halfway between nodes n and n + 1 of E.
typedef struct {
    double inverse_material, loss, pole_loss; // m, m g, and m g where it acts on the poles
    const Pole *poles;
    size_t pole_count;
    double pml_decay[PML_NODES];
    size_t first_state; // f / m at every node, psi in the PML, then p and q of each node's poles
} LineField;

typedef struct {
    const PlaneWave *wave;
    const Excitation *excitation;
    LineField fields[PHASE_COUNT];
    Phase electric;
    size_t used;    // nodes before the PML, which are the signals: those of H, then those of E
    double spacing; // over the grid's reference length
    double dt;
} IncidentLine;

// The ADE update of core/problem.h, in double precision, for a cell that one material fills.
static void advance_poles(const LineField *field, double *flux, double *state) {
    double *p = state, *q = state + field->pole_count;
    for (size_t k = 0; k < field->pole_count; k++) {
        *flux -= q[k] + field->pole_loss * (p[k] - q[k]);
    }
    for (size_t k = 0; k < field->pole_count; k++) {
        const Pole *pole = &field->poles[k];
        q[k] += pole->strength * *flux - pole->damping * q[k] - pole->spring * p[k];
        p[k] += q[k];
    }
}

// It skips the driven node, which is node 0 of E. In TE that is node 0 of H, and E has no node 0.
static void advance_field(const IncidentLine *line, Phase phase, double *state) {
    const LineField *field = &line->fields[phase];
    const LineField *other = &line->fields[phase == PHASE_H ? PHASE_E : PHASE_H];
    const size_t count = line->used + PML_NODES, lead = phase == PHASE_H;
    double *flux = state + field->first_state, *psi = flux + count, *poles = psi + PML_NODES;
    const double *after = state + other->first_state + lead;
    const double scale = other->inverse_material / line->spacing, loss_factor = 1 - field->loss;
    for (size_t n = phase == line->electric || phase == PHASE_E; n + 1 < count; n++) {
        flux[n] = loss_factor * flux[n] + scale * (after[n] - *(after + n - 1));
    }
    for (size_t k = 0, n = line->used; n + 1 < count; k++, n++) {
        const double decay = field->pml_decay[k];
        psi[k] = decay * psi[k] + (decay - 1) * scale * (after[n] - after[n - 1]);
        flux[n] += psi[k];
    }
    for (size_t n = 1; field->pole_count > 0 && n + 1 < count; n++) {
        advance_poles(field, &flux[n], poles + 2 * field->pole_count * n);
    }
}

static void write_signals(const IncidentLine *line, Phase phase, const double *state,
                          Real *signals) {
    const LineField *field = &line->fields[phase];
    for (size_t n = 0; n < line->used; n++) {
        signals[phase * line->used + n] =
            (Real)(field->inverse_material * state[field->first_state + n]);
    }
}

static void step_line(const SignalGenerator *generator, int64_t step, double *state,
                      Real *signals) {
    const IncidentLine *line = generator->data;
    const LineField *driven = &line->fields[line->electric];
    // In TE, the line's H is minus the electric field, and half a step later than its E.
    const bool te = line->electric == PHASE_H;
    const double value = excitation_value(line->excitation, ((double)step + 0.5 * te) * line->dt);
    state[driven->first_state] = (te ? -value : value) / driven->inverse_material;
    write_signals(line, PHASE_E, state, signals);
    advance_field(line, PHASE_H, state);
    write_signals(line, PHASE_H, state, signals);
    advance_field(line, PHASE_E, state);
}

static LineField field_like(const Media *media, Site site) {
    const Medium *poles = media_poles(media, site);
    return (LineField){
        .inverse_material = media_inverse_material(media, site) / wall_factor(media->grid, site),
        .loss = media_loss(media, site),
        .pole_loss = media->coefficients.loss_acts_on_poles ? media_loss(media, site) : 0,
        .poles = poles ? &media->coefficients.poles[poles->first_pole] : NULL,
        .pole_count = poles ? poles->pole_count : 0};
}

// Returns the length of the state. `speed` is the wave's, in reference lengths a step.
static size_t lay_out(LaunchMedium medium, double speed, IncidentLine *line) {
    size_t state_count = 0;
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        LineField *field = &line->fields[phase];
        *field = field_like(medium.media, phase == PHASE_H ? medium.h : medium.e);
        for (int k = 0; k < PML_NODES; k++) {
            const double depth = (k + (phase == PHASE_H ? 0.5 : 0)) / PML_NODES;
            field->pml_decay[k] = exp(-PML_LOSS * speed / PML_NODES * pow(depth, 4));
        }
        field->first_state = state_count;
        state_count += (line->used + PML_NODES) * (1 + 2 * field->pole_count) + PML_NODES;
    }
    return state_count;
}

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
    return plane_wave_distance(line->wave, site) / line->spacing +
           (line->electric == PHASE_H ? 0.5 : 0);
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

typedef struct {
    Currents *currents;
    uint32_t first_signal[PHASE_COUNT];
    double unit[PHASE_COUNT]; // V/m or A/m for a signal of 1
} LineSignals;

// The current on a site of E takes the line's H, and the other way round.
static void add_term(const LineSignals *signals, Site site, double density, int64_t node,
                     double weight) {
    const Phase phase = slot_phase(site.slot) == PHASE_E ? PHASE_H : PHASE_E;
    if (fabs(weight) > NEGLIGIBLE_WEIGHT) {
        currents_add(signals->currents, site, density * signals->unit[phase] * weight,
                     signals->first_signal[phase] + (uint32_t)node);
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
static void add_pair(const IncidentLine *line, const TfsfPair *pair, const LineSignals *signals) {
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
        add_term(signals, pair->between, pair->between_density, around[0].first + k,
                 around[0].weights[k]);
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
        add_term(signals, pair->inside, pair->inside_density, node, -curl * line->spacing);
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
static double add_pairs(const IncidentLine *line, const TfsfPairs *pairs, LineSignals signals) {
    Currents *all = signals.currents;
    double farthest = 0;
#pragma omp parallel firstprivate(signals) reduction(max : farthest) if (pairs->count > MANY_PAIRS)
    {
        Pool pool = {0};
        Currents own = {all->media, all->scaling, .pool = &pool};
        signals.currents = &own;
#pragma omp for nowait
        for (size_t k = 0; k < pairs->count; k++) {
            add_pair(line, &pairs->items[k], &signals);
            farthest = fmax(farthest, plane_wave_distance(line->wave, pairs->items[k].inside));
        }
#pragma omp critical(take_currents)
        currents_take(all, &own);
    }
    return farthest;
}

void incident_line_add(SourceBuilder *builder, const PlaneWave *wave, const TfsfPairs *pairs) {
    const Grid *grid = builder->media->grid;
    Currents *currents = builder->currents;
    IncidentLine *line = pool_allocate(currents->pool, 1, sizeof *line);
    if (line == NULL) {
        return;
    }
    *line = (IncidentLine){.wave = wave,
                           .excitation = builder->excitation,
                           .electric = slot_is_electric(grid, SLOT_EZ) ? PHASE_E : PHASE_H,
                           .spacing = matched_spacing(wave->medium, wave->direction),
                           .dt = grid->dt};
    line->used = nodes_in_use(line, pairs);
    const double frequency = builder->excitation->frequency;
    const double speed = 2 * PI * frequency * grid->dt /
                         creal(matched_wave_number(wave->medium, wave->direction, frequency));
    const uint32_t first = currents_add_generator(
        currents, (SignalGenerator){step_line, line, PHASE_COUNT * line->used,
                                    lay_out(wave->medium, speed, line)});
    const double units[PHASE_COUNT] = {fabs(currents->scaling.field_unit[SLOT_HX]),
                                       currents->scaling.field_unit[SLOT_EZ]};
    const double scale = wave->amplitude / units[line->electric];
    const LineSignals signals = {currents,
                                 {first, first + (uint32_t)line->used},
                                 {scale * units[PHASE_H], scale * units[PHASE_E]}};
    builder->lag = fmax(builder->lag, add_pairs(line, pairs, signals) / speed * grid->dt);
}
