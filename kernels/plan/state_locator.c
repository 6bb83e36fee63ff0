#include "plan/state_locator.h"

PoleExtent pole_extent_of(const Problem *problem) {
    const Box all = lattice_box(&problem->lattice);
    PoleExtent poles = {.bounds.from = {INT32_MAX, INT32_MAX, INT32_MAX}};
    for (size_t k = 0; k < problem->run_count; k++) {
        const PoleRun *run = &problem->runs[k];
        poles.most = (uint32_t)index_max(poles.most, problem->media[run->medium].pole_count);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const bool is_bloch = problem->bloch.period[axis] > 0;
            const int64_t from = is_bloch ? 0 : site_place(run->site).at[axis];
            const int64_t to = is_bloch ? all.to[axis] : from + (axis == AXIS_X ? run->length : 1);
            poles.bounds.from[axis] = index_min(poles.bounds.from[axis], from);
            poles.bounds.to[axis] = index_max(poles.bounds.to[axis], to);
        }
    }
    return poles;
}

typedef struct {
    const StateLocator *locator;
    VariableVisitor *visit;
    void *context;
    Real **addresses;
} Visit;

static void visit_variable(const Visit *visit, StateBox cells) {
    const int64_t count = box_cell_count(&visit->locator->problem->lattice, &cells.box);
    if (!box_is_empty(&cells.box)) {
        memset((void *)visit->addresses, 0, (size_t)count * sizeof(Real *));
        visit->locator->locate(visit->locator->context, &cells, visit->addresses);
        visit->visit(visit->context, &cells, visit->addresses);
    }
}

static void visit_slot(const Visit *visit, const PoleExtent *poles, Slot slot, const Box *box) {
    const Problem *problem = visit->locator->problem;
    visit_variable(visit, (StateBox){VARIABLE_FIELD, slot, .box = *box});
    for (Axis axis = AXIS_X; axis < lattice_axes(&problem->lattice); axis++) {
        Box layers[] = {*box, *box};
        layers[0].to[axis] = problem->cpml[axis].low;
        layers[1].from[axis] = problem->cpml[axis].high;
        for (size_t n = 0; n < COUNT_OF(layers) && axis != slot_axis(slot); n++) {
            visit_variable(
                visit, (StateBox){VARIABLE_PSI, slot, axis, .box = box_overlap(box, &layers[n])});
        }
    }
    const bool may_have_poles = !lattice_is_3d(&problem->lattice) || slot_phase(slot) == PHASE_E;
    for (uint32_t index = 0; may_have_poles && index < 2 * poles->most; index++) {
        visit_variable(visit, (StateBox){VARIABLE_POLE, slot, .index = index,
                                         .box = box_overlap(box, &poles->bounds)});
    }
}

bool locator_visit(const StateLocator *locator, const PoleExtent *poles, const Box *box,
                   VariableVisitor *visit, void *context) {
    const Lattice *lattice = &locator->problem->lattice;
    Real **addresses = (Real **)malloc((size_t)(box_cell_count(lattice, box) + 1) * sizeof(Real *));
    const bool had_memory = addresses != NULL;
    for (Slot slot = SLOT_HX; had_memory && slot < lattice_slots(lattice); slot++) {
        visit_slot(&(Visit){locator, visit, context, addresses}, poles, slot, box);
    }
    free((void *)addresses);
    return had_memory;
}

// It is the last one that starts at the address or before it.
int state_array_at(const State *state, const Real *address) {
    int found = 0;
    uintptr_t start = 0;
    for (int number = 0; number < STATE_ARRAYS; number++) {
        const uintptr_t own = (uintptr_t)state_array(state, number);
        if (own > start && own <= (uintptr_t)address) {
            start = own;
            found = number;
        }
    }
    return found;
}
