#include "sources/incident_line.h"
#include "model/model.h"

#include <math.h>

#include "grid/site.h"

enum { STENCIL = 6, CIRCUIT = 4, PML_NODES = 96 };

static const double PML_LOSS = 46; // 5/2 ln(1e8): a quartic profile that returns 1e-8
static const double NEGLIGIBLE_WEIGHT = 1e-9;

// One of the line's two fields. Node n of G lies halfway between nodes n and n + 1 of Z.
typedef struct {
    double inverse_material, loss_factor;
    const Pole *poles;
    size_t pole_count;
    double pml_decay[PML_NODES];
    size_t first_state; // F at every node, psi in the PML, then p and q of each node's poles
} LineField;

typedef struct {
    LineField fields[PHASE_COUNT]; // G, then Z
    Phase electric;
    size_t used; // nodes before the PML, which are the signals: those of G, then those of Z
    double spacing, dt;
    const Excitation *excitation;
} Line;

double incident_line_distance(const Grid *grid, const PlaneWave *wave, Site site) {
    double point[AXES_3D];
    site_position(grid, site, point);
    double distance = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        distance += (point[axis] - wave->origin[axis]) * wave->direction[axis];
    }
    return distance / grid->cell;
}

// The update of core/problem.h for a cell that one material fills.
static void advance_poles(const LineField *field, double *flux, double *state) {
    double *p = state, *q = state + field->pole_count;
    for (size_t k = 0; k < field->pole_count; k++) {
        *flux -= q[k] + (1 - field->loss_factor) * (p[k] - q[k]);
    }
    for (size_t k = 0; k < field->pole_count; k++) {
        const Pole *pole = &field->poles[k];
        q[k] += pole->strength * *flux - pole->damping * q[k] - pole->spring * p[k];
        p[k] += q[k];
    }
}

// Node 0 of Z is held at the waveform in TM. In TE node 0 of G is, and that of Z is not used.
static void advance_field(const Line *line, Phase phase, double *state) {
    const LineField *field = &line->fields[phase];
    const LineField *other = &line->fields[phase == PHASE_H ? PHASE_E : PHASE_H];
    const size_t count = line->used + PML_NODES, lead = phase == PHASE_H;
    double *flux = state + field->first_state, *psi = flux + count, *poles = psi + PML_NODES;
    const double *after = state + other->first_state + lead;
    const double scale = other->inverse_material / line->spacing, loss_factor = field->loss_factor;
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

static void write_signals(const Line *line, Phase phase, const double *state, Real *signals) {
    const LineField *field = &line->fields[phase];
    for (size_t n = 0; n < line->used; n++) {
        signals[phase * line->used + n] =
            (Real)(field->inverse_material * state[field->first_state + n]);
    }
}

static void fill_line(const Drive *drive, int64_t step, Real *signals) {
    const Line *line = drive->data;
    const LineField *held = &line->fields[line->electric];
    // In TE, G is minus the electric field, and half a step later than Z.
    const bool te = line->electric == PHASE_H;
    const double value = excitation_value(line->excitation, ((double)step + 0.5 * te) * line->dt);
    drive->state[held->first_state] = (te ? -value : value) / held->inverse_material;
    write_signals(line, PHASE_E, drive->state, signals);
    advance_field(line, PHASE_H, drive->state);
    write_signals(line, PHASE_H, drive->state, signals);
    advance_field(line, PHASE_E, drive->state);
}

static void copy_medium(const Model *model, Site site, LineField *field) {
    const Problem *problem = &model->problem;
    const Real *loss_factor = problem->loss_factor[site.slot];
    field->inverse_material =
        site_inverse_material(problem, site) / wall_factor(&model->grid, site);
    field->loss_factor =
        loss_factor == NULL ? 1 : loss_factor[site_element(&problem->lattice, site)];
    for (size_t k = 0; k < problem->run_count; k++) {
        const PoleRun *run = &problem->runs[k];
        if (run->site.slot == site.slot && run->site.j == site.j && run->site.k == site.k &&
            run->site.i <= site.i && site.i < run->site.i + run->length) {
            field->poles = &problem->poles[problem->media[run->medium].first_pole];
            field->pole_count = problem->media[run->medium].pole_count;
        }
    }
}

// Returns the length of the state.
static size_t lay_out(const Model *model, const PlaneWave *wave, double speed, Line *line) {
    size_t state_count = 0;
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        LineField *field = &line->fields[phase];
        copy_medium(model, phase == PHASE_H ? wave->host.vector : wave->host.scalar, field);
        for (int k = 0; k < PML_NODES; k++) {
            const double depth = (k + (phase == PHASE_H ? 0.5 : 0)) / PML_NODES;
            field->pml_decay[k] = exp(-PML_LOSS * speed / PML_NODES * pow(depth, 4));
        }
        field->first_state = state_count;
        state_count += (line->used + PML_NODES) * (1 + 2 * field->pole_count) + PML_NODES;
    }
    return state_count;
}

// A site's component of Z, as weights on the line's nodes around it.
typedef struct {
    int64_t first;
    double weights[STENCIL];
} Interpolation;

// The polynomial that is 1 at node k and 0 at the stencil's others.
static double lagrange(int k, double node) {
    double weight = 1;
    for (int other = 0; other < STENCIL; other++) {
        weight *= other == k ? 1 : (node - other) / (k - other);
    }
    return weight;
}

// On the lattice, E lies across the vector of the 2 sin(k d / 2), and not quite across the
// direction d. That tilts it from its pointing p by k² d Σ p d³ / 24. This is the tilt for k = 1.
static double tilt(const PlaneWave *wave, Axis component) {
    double sum = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double d = wave->direction[axis];
        sum += wave->pointing[axis] * d * d * d;
    }
    return wave->direction[component] * sum / 24;
}

// In nodes of Z.
static double place_on_line(const Grid *grid, const PlaneWave *wave, Site site) {
    return incident_line_distance(grid, wave, site) / matched_spacing(wave->direction) +
           (grid->polarization == POLARIZATION_TE ? 0.5 : 0);
}

static int64_t first_node(double place) {
    return index_max(1, (int64_t)place - STENCIL / 2 + 1);
}

// k² is minus the second difference along the line.
static Interpolation interpolate(const Grid *grid, const PlaneWave *wave, Site site) {
    const Axis axis = slot_axis(site.slot);
    const double place = place_on_line(grid, wave, site);
    const double spacing = matched_spacing(wave->direction);
    const double bend = tilt(wave, axis) / (spacing * spacing);
    Interpolation result = {.first = first_node(place)};
    const double node = place - (double)result.first;
    for (int k = 0; k < STENCIL; k++) {
        const double weight = lagrange(k, node);
        result.weights[k] = wave->pointing[axis] * weight;
        if (bend != 0) {
            result.weights[k] -=
                bend * (lagrange(k, node - 1) - 2 * weight + lagrange(k, node + 1));
        }
    }
    return result;
}

// The sum of the weights on the nodes after this one.
static double weight_after(const Interpolation *interpolation, int64_t node) {
    double sum = 0;
    for (int k = 0; k < STENCIL; k++) {
        sum += interpolation->first + k > node ? interpolation->weights[k] : 0;
    }
    return sum;
}

typedef struct {
    uint32_t first_signal[PHASE_COUNT];
    double unit[PHASE_COUNT]; // V/m or A/m for a signal of 1
} LineSignals;

static void add_term(Model *model, Site site, double density, const LineSignals *signals,
                     int64_t node, double weight) {
    const Phase phase = slot_phase(site.slot) == PHASE_E ? PHASE_H : PHASE_E;
    if (fabs(weight) > NEGLIGIBLE_WEIGHT) {
        currents_add(&model->sources.currents, site, density * signals->unit[phase] * weight,
                     signals->first_signal[phase] + (uint32_t)node);
    }
}

// The sites of Z whose differences give a link's G, counted inwards: each at an even place less the
// one after it. Returns their number.
static int circuit_of(const Grid *grid, const TfsfPair *link, Site sites[CIRCUIT]) {
    sites[0] = link->inside;
    sites[1] = link->outside;
    if (!grid_is_3d(grid)) {
        return 2;
    }
    const Axis along = slot_axis(link->inside.slot);
    const Axis normal = third_axis(along, slot_axis(link->between.slot));
    const bool rising = site_index(link->inside, normal) > site_index(link->outside, normal);
    Site side = link->between;
    side.slot = slot_of(PHASE_E, normal);
    sites[2] = site_moved(side, along, !rising);
    sites[3] = site_moved(side, along, rising);
    return CIRCUIT;
}

// G follows from the differences of Z on the grid as on the line. Summed by parts, the
// interpolations of Z so become weights on the line's G, and the link's equation holds exactly.
static void feed_link(Model *model, const PlaneWave *wave, const TfsfPair *link,
                      const LineSignals *signals) {
    Site sites[CIRCUIT];
    Interpolation around[CIRCUIT];
    const int count = circuit_of(&model->grid, link, sites);
    int64_t first = INT64_MAX, last = 0;
    for (int s = 0; s < count; s++) {
        around[s] = interpolate(&model->grid, wave, sites[s]);
        first = index_min(first, around[s].first);
        last = index_max(last, around[s].first + STENCIL - 1);
    }
    for (int k = 0; k < STENCIL; k++) {
        add_term(model, link->between, link->between_density, signals, around[0].first + k,
                 around[0].weights[k]);
    }
    const double spacing = matched_spacing(wave->direction);
    for (int64_t node = first; node < last; node++) {
        double share = 0;
        for (int s = 0; s < count; s += 2) {
            share += weight_after(&around[s], node) - weight_after(&around[s + 1], node);
        }
        add_term(model, link->inside, link->inside_density, signals, node, share * spacing);
    }
}

static size_t nodes_in_use(const Grid *grid, const PlaneWave *wave, const TfsfPairs *links) {
    double farthest = 0;
    for (size_t k = 0; k < links->count; k++) {
        Site sites[CIRCUIT];
        const int count = circuit_of(grid, &links->items[k], sites);
        for (int s = 0; s < count; s++) {
            farthest = fmax(farthest, place_on_line(grid, wave, sites[s]));
        }
    }
    return (size_t)first_node(farthest) + STENCIL;
}

void incident_line_feed(Model *model, const Excitation *excitation, const PlaneWave *wave,
                        const TfsfPairs *links, double speed) {
    const Grid *grid = &model->grid;
    Line *line = pool_allocate(&model->pool, 1, sizeof *line);
    if (line == NULL) {
        return;
    }
    *line = (Line){.electric = slot_is_electric(grid, SLOT_EZ) ? PHASE_E : PHASE_H,
                   .used = nodes_in_use(grid, wave, links),
                   .spacing = matched_spacing(wave->direction),
                   .dt = grid->dt,
                   .excitation = excitation};
    const Drive drive = {.fill = fill_line,
                         .data = line,
                         .signal_count = PHASE_COUNT * line->used,
                         .state_count = lay_out(model, wave, speed, line)};
    const uint32_t first = currents_add_drive(&model->sources.currents, drive);
    const double units[PHASE_COUNT] = {fabs(model->sources.scaling.field_unit[SLOT_HX]),
                                       model->sources.scaling.field_unit[SLOT_EZ]};
    const double scale = wave->amplitude / units[line->electric];
    const LineSignals signals = {{first, first + (uint32_t)line->used},
                                 {scale * units[PHASE_H], scale * units[PHASE_E]}};
    for (size_t k = 0; k < links->count; k++) {
        feed_link(model, wave, &links->items[k], &signals);
    }
}
