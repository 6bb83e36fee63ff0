#include "plan/halo_spans.h"

typedef struct {
    const StateLocator *locator;
    uint32_t most_poles;
    LIST(HaloSpan) spans;
    int64_t length;
    bool failed;
} SpanLister;

static void add_value(SpanLister *lister, int array, int64_t element) {
    HaloSpan *last = lister->spans.count > 0 ? &lister->spans.items[lister->spans.count - 1] : NULL;
    if (last && last->array == array && last->stored + last->length == element &&
        last->length < LONGEST_HALO_SPAN) {
        last->length++;
    } else {
        lister->failed |= !LIST_PUSH(&lister->spans, (HaloSpan){element, lister->length, array, 1});
    }
    lister->length++;
}

// The last array that starts at the address or before it.
static int array_at(const State *state, const Real *address) {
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

static void add_variable(SpanLister *lister, StateBox cells) {
    const StateLocator *locator = lister->locator;
    const size_t count = (size_t)box_cell_count(&locator->problem->lattice, &cells.box);
    Real **addresses = calloc(count + 1, sizeof(Real *));
    lister->failed |= !addresses;
    if (addresses && count > 0) {
        locator->locate(locator->context, &cells, addresses);
    }
    const Real *last = NULL;
    int array = 0;
    for (size_t k = 0; addresses && k < count; k++) {
        if (addresses[k]) {
            const bool follows = last && addresses[k] == last + 1 && cells.kind != VARIABLE_POLE;
            array = follows ? array : array_at(locator->state, addresses[k]);
            last = addresses[k];
            add_value(lister, array, addresses[k] - state_array(locator->state, array));
        }
    }
    free((void *)addresses);
}

static void add_slot(SpanLister *lister, Slot slot, const Box *box) {
    const Problem *problem = lister->locator->problem;
    add_variable(lister, (StateBox){VARIABLE_FIELD, slot, .box = *box});
    for (Axis axis = AXIS_X; axis < lattice_axes(&problem->lattice); axis++) {
        const CpmlAxis *cpml = &problem->cpml[axis];
        if (axis != slot_axis(slot) &&
            (box->from[axis] < cpml->low || box->to[axis] > cpml->high)) {
            add_variable(lister, (StateBox){VARIABLE_PSI, slot, axis, .box = *box});
        }
    }
    const bool may_have_poles = !lattice_is_3d(&problem->lattice) || slot_phase(slot) == PHASE_E;
    for (uint32_t index = 0; may_have_poles && index < 2 * lister->most_poles; index++) {
        add_variable(lister, (StateBox){VARIABLE_POLE, slot, .index = index, .box = *box});
    }
}

static void add_box(SpanLister *lister, const Box *box) {
    const Problem *problem = lister->locator->problem;
    for (Slot slot = SLOT_HX; slot < lattice_slots(&problem->lattice); slot++) {
        add_slot(lister, slot, box);
    }
    const Coupling *coupling = &problem->coupling;
    for (size_t n = 0; n < coupling->site_count; n++) {
        const bool is_held = box_holds(box, site_place(coupling->sites[n].site).at);
        for (uint32_t k = 0; is_held && k < coupled_state_count(coupling, n); k++) {
            add_value(lister, STATE_COUPLED, coupling->sites[n].first_state + k);
        }
    }
}

HaloSpans halo_spans_create(Halo *halo, HaloWay way, const StateLocator *locator, Pool *pool) {
    const Problem *problem = locator->problem;
    SpanLister lister = {.locator = locator};
    for (size_t k = 0; k < problem->run_count; k++) {
        lister.most_poles = (uint32_t)index_max(lister.most_poles,
                                                problem->media[problem->runs[k].medium].pole_count);
    }
    Transfer *transfers = pool_allocate(pool, halo->link_count, sizeof *transfers);
    for (size_t n = 0; transfers && n < halo->link_count; n++) {
        const HaloLink *link = &halo->links[n];
        const int64_t before = lister.length;
        for (size_t k = 0; k < link->cells[way].count; k++) {
            add_box(&lister, &link->cells[way].boxes[k]);
        }
        transfers[n] =
            (Transfer){link->peer, NULL, (size_t)(lister.length - before) * sizeof(Real)};
    }
    pool->failed |= lister.failed;
    halo->sent_bytes = way == HALO_SENT ? (size_t)lister.length * sizeof(Real) : halo->sent_bytes;
    return (HaloSpans){pool_adopt(pool, lister.spans.items), lister.spans.count,
                       (size_t)lister.length, transfers};
}

void halo_spans_place(const Halo *halo, HaloSpans *spans, Real *buffer) {
    for (size_t n = 0; buffer && spans->transfers && n < halo->link_count; n++) {
        spans->transfers[n].bytes = buffer;
        buffer += spans->transfers[n].size / sizeof(Real);
    }
}

bool halo_exchange(const Halo *halo, const Transfer *sent, const Transfer *received) {
    const Exchange exchange = {sent, received, halo->link_count, halo->link_count};
    return halo->team->exchange(halo->team, &exchange);
}

// An exchange comes after as many whole stretches between DFT samples as the halo allows.
int pass_depth(PassClock *clock, const Batch *batch, const Halo *halo, int depth) {
    if (!halo) {
        return depth;
    }
    for (bool grows = clock->exchange_at == clock->done; grows;) {
        const int steps = next_pass(batch, clock->exchange_at, halo->steps).steps;
        grows = steps > 0 && clock->exchange_at + steps <= clock->done + halo->steps;
        clock->exchange_at += grows ? steps : 0;
    }
    return (int)index_min(depth, clock->exchange_at - clock->done);
}

Box halo_interior(const Halo *halo) {
    Box box = halo->inside;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        box.from[axis]++;
        box.to[axis]--;
    }
    return box;
}

// E needs H of the cell before, and a coupled site the fluxes of one more cell on either side.
Box halo_needed(const Halo *halo, const Problem *problem, int64_t later) {
    const int64_t reach = later + (problem->coupling.site_count > 0);
    Box box = halo->owned;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        box.from[axis] -= reach + 1;
        box.to[axis] += reach;
    }
    return box;
}
