#include "plan/state_locator.h"

uint32_t problem_most_poles(const Problem *problem) {
    int64_t most = 0;
    for (size_t k = 0; k < problem->run_count; k++) {
        most = index_max(most, problem->media[problem->runs[k].medium].pole_count);
    }
    return (uint32_t)most;
}

typedef struct {
    const StateLocator *locator;
    VariableVisitor *visit;
    void *context;
    Real **addresses;
    size_t count;
} Visit;

static void visit_variable(const Visit *visit, StateBox cells) {
    memset((void *)visit->addresses, 0, visit->count * sizeof(Real *));
    visit->locator->locate(visit->locator->context, &cells, visit->addresses);
    visit->visit(visit->context, &cells, visit->addresses);
}

static void visit_slot(const Visit *visit, uint32_t most_poles, Slot slot, const Box *box) {
    const Problem *problem = visit->locator->problem;
    visit_variable(visit, (StateBox){VARIABLE_FIELD, slot, .box = *box});
    for (Axis axis = AXIS_X; axis < lattice_axes(&problem->lattice); axis++) {
        const CpmlAxis *cpml = &problem->cpml[axis];
        if (axis != slot_axis(slot) &&
            (box->from[axis] < cpml->low || box->to[axis] > cpml->high)) {
            visit_variable(visit, (StateBox){VARIABLE_PSI, slot, axis, .box = *box});
        }
    }
    const bool may_have_poles = !lattice_is_3d(&problem->lattice) || slot_phase(slot) == PHASE_E;
    for (uint32_t index = 0; may_have_poles && index < 2 * most_poles; index++) {
        visit_variable(visit, (StateBox){VARIABLE_POLE, slot, .index = index, .box = *box});
    }
}

bool locator_visit(const StateLocator *locator, uint32_t most_poles, const Box *box,
                   VariableVisitor *visit, void *context) {
    const Lattice *lattice = &locator->problem->lattice;
    const size_t count = (size_t)box_cell_count(lattice, box);
    Real **addresses = (Real **)malloc((count + 1) * sizeof(Real *));
    const bool had_memory = addresses != NULL;
    for (Slot slot = SLOT_HX; had_memory && count > 0 && slot < lattice_slots(lattice); slot++) {
        visit_slot(&(Visit){locator, visit, context, addresses, count}, most_poles, slot, box);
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
