#include "sources/auxiliary_line.h"

#include <math.h>

#include "core/constants.h"

enum { PML_NODES = 96 };

static const double PML_LOSS = 46; // 5/2 ln(1e8): a quartic profile that returns 1e-8

typedef struct {
    double inverse_material, loss, pole_loss; // m, m g, and m g where it acts on the poles
    const Pole *poles;
    size_t pole_count;
    double *scale; // at each node: the other field's m, over the width of the node's cell
    double pml_decay[SIDE_COUNT][PML_NODES];
    // f / m at every node, psi in the PML ahead and in any behind, then p and q of each node's
    // poles
    size_t first_state;
} LineField;

// Equal cells send nothing back, so there a hard source drives the first electric node. Graded
// cells do, so there the source is a soft one, with a second PML behind it.
typedef struct {
    const Excitation *excitation;
    LineField fields[PHASE_COUNT];
    Phase electric;
    LineLayout layout;
    size_t origin; // the nodes behind the source
    double dt;
} Line;

static size_t node_count(const Line *line) {
    return line->origin + line->layout.nodes + PML_NODES;
}

static size_t psi_count(const Line *line) {
    return (size_t)PML_NODES * (line->origin > 0 ? 2 : 1);
}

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

// It skips node 0 of the electric field, and that of E. `drive` is the electric f / m at the
// origin. As a soft source it acts on the two magnetic nodes beside that.
static void advance_field(const Line *line, Phase phase, double drive, double *state) {
    const LineField *field = &line->fields[phase];
    const LineField *other = &line->fields[phase == PHASE_H ? PHASE_E : PHASE_H];
    const size_t count = node_count(line), lead = phase == PHASE_H;
    double *flux = state + field->first_state, *psi = flux + count, *poles = psi + psi_count(line);
    const double *after = state + other->first_state + lead, *scale = field->scale;
    const double loss_factor = 1 - field->loss;
    for (size_t n = phase == line->electric || phase == PHASE_E; n + 1 < count; n++) {
        flux[n] = loss_factor * flux[n] + scale[n] * (after[n] - *(after + n - 1));
    }
    for (size_t k = 0; k + 1 < psi_count(line); k++) {
        const bool ahead = k + 1 < PML_NODES;
        const size_t n = ahead ? count - PML_NODES + k : k + 2 - PML_NODES;
        const double decay = field->pml_decay[ahead][ahead ? k : n - 1];
        psi[k] = decay * psi[k] + (decay - 1) * scale[n] * (after[n] - after[n - 1]);
        flux[n] += psi[k];
    }
    for (size_t k = 0; k < 2 && line->origin > 0 && phase != line->electric; k++) {
        const size_t n = line->origin - lead + k;
        flux[n] -= scale[n] * drive;
    }
    for (size_t n = 1; field->pole_count > 0 && n + 1 < count; n++) {
        advance_poles(field, &flux[n], poles + 2 * field->pole_count * n);
    }
}

static void write_signals(const Line *line, Phase phase, const double *state, Real *signals) {
    const LineField *field = &line->fields[phase];
    const size_t nodes = line->layout.nodes;
    const BendNodes bends = line->layout.bends;
    const double *flux = state + field->first_state + line->origin;
    for (size_t n = 0; n < nodes; n++) {
        signals[phase * nodes + n] = (Real)(field->inverse_material * flux[n]);
    }
    for (size_t k = 0, n = bends.first; k < bends.count; k++, n += bends.stride) {
        signals[PHASE_COUNT * nodes + phase * bends.count + k] =
            (Real)(field->inverse_material * (flux[n - 1] - 2 * flux[n] + flux[n + 1]));
    }
}

static void step_line(const SignalGenerator *generator, int64_t step, double *state,
                      Real *signals) {
    const Line *line = generator->data;
    const LineField *driven = &line->fields[line->electric];
    // In TE, the line's H is minus the electric field, and half a step later than its E.
    const bool te = line->electric == PHASE_H;
    const double value = excitation_value(line->excitation, ((double)step + 0.5 * te) * line->dt);
    const double drive = (te ? -value : value) / driven->inverse_material;
    if (line->origin == 0) {
        state[driven->first_state] = drive;
    }
    write_signals(line, PHASE_E, state, signals);
    advance_field(line, PHASE_H, drive, state);
    write_signals(line, PHASE_H, state, signals);
    advance_field(line, PHASE_E, drive, state);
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

// The width, over L, of the box around the place so many cells past the origin. The grid's cells
// stay as they are before the origin and past the line's last node.
static double width_at(const PlaneWave *wave, const LineLayout *layout, double cells) {
    if (layout->spacing > 0) {
        return layout->spacing;
    }
    const Grid *grid = grid_corrected(wave->medium.media->grid);
    const Axis axis = plane_wave_axis(wave);
    const double held = fmin(fmax(cells, 0.5), (double)layout->nodes - 1.5);
    const double line =
        wave->direction[axis] > 0 ? held : (double)grid_domain_cells(grid, axis) - held;
    return (grid_line_position(grid, axis, line + 0.5) -
            grid_line_position(grid, axis, line - 0.5)) /
           grid_reference_length(grid);
}

// `speed` is the wave's, in reference lengths a step.
static void lay_out_field(const PlaneWave *wave, double speed, Phase phase, Line *line) {
    LineField *field = &line->fields[phase];
    const LineField *other = &line->fields[phase == PHASE_H ? PHASE_E : PHASE_H];
    const double first = line_stagger(wave->medium.media->grid, phase) - (double)line->origin;
    for (size_t n = 0; n < node_count(line); n++) {
        field->scale[n] =
            other->inverse_material / width_at(wave, &line->layout, first + (double)n);
    }
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const double width = width_at(wave, &line->layout, side == SIDE_LOW ? -INFINITY : INFINITY);
        for (int k = 0; k < PML_NODES; k++) {
            const double along = (k + (phase == PHASE_H ? 0.5 : 0)) / PML_NODES;
            const double depth = side == SIDE_HIGH ? along : 1 - along;
            field->pml_decay[side][k] =
                exp(-PML_LOSS * (speed / fmax(width, 1)) / PML_NODES * pow(depth, 4));
        }
    }
}

LineSignals auxiliary_line_add(const SourceBuilder *builder, const PlaneWave *wave,
                               LineLayout layout) {
    const Grid *grid = builder->media->grid;
    Currents *currents = builder->currents;
    Line line = {.excitation = builder->excitation,
                 .electric = slot_is_electric(grid, SLOT_EZ) ? PHASE_E : PHASE_H,
                 .layout = layout,
                 .origin = layout.spacing > 0 ? 0 : PML_NODES + 2,
                 .dt = grid->dt};
    size_t state_count = 0;
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        LineField *field = &line.fields[phase];
        *field = field_like(builder->media, phase == PHASE_H ? wave->medium.h : wave->medium.e);
        field->scale = pool_allocate(currents->pool, node_count(&line), sizeof *field->scale);
        field->first_state = state_count;
        state_count += node_count(&line) * (1 + 2 * field->pole_count) + psi_count(&line);
    }
    const double frequency = builder->excitation->frequency;
    LineSignals signals = {
        .speed = 2 * PI * frequency * grid->dt /
                 creal(matched_wave_number(wave->medium, wave->direction, frequency))};
    for (Phase phase = PHASE_H; phase < PHASE_COUNT && !currents->pool->failed; phase++) {
        lay_out_field(wave, signals.speed, phase, &line);
    }
    const uint32_t first = currents_add_generator(
        currents,
        (SignalGenerator){step_line, pool_copy(currents->pool, &line, 1, sizeof line),
                          PHASE_COUNT * (layout.nodes + layout.bends.count), state_count});
    const double units[PHASE_COUNT] = {fabs(currents->scaling.field_unit[SLOT_HX]),
                                       currents->scaling.field_unit[SLOT_EZ]};
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        signals.first_node[phase] = first + (uint32_t)(phase * layout.nodes);
        signals.first_bend[phase] =
            first + (uint32_t)(PHASE_COUNT * layout.nodes + phase * layout.bends.count);
        signals.unit[phase] = wave->amplitude / units[line.electric] * units[phase];
    }
    return signals;
}
