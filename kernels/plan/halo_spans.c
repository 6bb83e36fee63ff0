#include "plan/halo_spans.h"

typedef struct {
    const StateLocator *locator;
    PoleExtent poles;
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

static void add_variable(void *context, const StateBox *cells, Real *const *addresses) {
    SpanLister *lister = context;
    const State *state = lister->locator->state;
    const int64_t count = box_cell_count(&lister->locator->problem->lattice, &cells->box);
    const Real *last = NULL;
    int array = 0;
    for (int64_t k = 0; k < count; k++) {
        if (addresses[k]) {
            const bool follows = last && addresses[k] == last + 1 && cells->kind != VARIABLE_POLE;
            array = follows ? array : state_array_at(state, addresses[k]);
            last = addresses[k];
            add_value(lister, array, addresses[k] - state_array(state, array));
        }
    }
}

static void add_box(SpanLister *lister, const Box *box) {
    const Problem *problem = lister->locator->problem;
    lister->failed |= !locator_visit(lister->locator, &lister->poles, box, add_variable, lister);
    const Coupling *coupling = &problem->coupling;
    for (size_t n = 0; n < coupling->site_count; n++) {
        const bool is_held = box_holds(box, site_place(coupling->sites[n].site).at);
        for (uint32_t k = 0; is_held && k < coupled_state_count(coupling, n); k++) {
            add_value(lister, STATE_COUPLED, coupling->sites[n].first_state + k);
        }
    }
}

HaloSpans halo_spans_create(Halo *halo, HaloWay way, const StateLocator *locator, Pool *pool) {
    SpanLister lister = {locator, .poles = pole_extent_of(locator->problem)};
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
