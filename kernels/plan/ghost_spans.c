#include "plan/ghost_spans.h"

// Indices in a row that stand for such a row of one copy.
typedef struct {
    int64_t first, count;
    BlochIndex source; // of the first
} Segment;

typedef LIST(Segment) Segments;

typedef struct {
    const StateLocator *locator;
    Segments segments[AXES_3D];
    LIST(GhostSpan) spans;
    GhostSpan row; // the one that is growing
    int64_t value_count;
    bool failed;
} GhostLister;

// Those of the imaginary copies are left out.
static bool list_segments(const Problem *problem, Axis axis, Segments *segments) {
    const int64_t count = lattice_box(&problem->lattice).to[axis];
    for (int64_t index = 0; index < count; index++) {
        const BlochIndex source = bloch_index(&problem->bloch, axis, index);
        Segment *last = segments->count > 0 ? &segments->items[segments->count - 1] : NULL;
        if (last && last->source.copy == source.copy && last->source.periods == source.periods &&
            last->first + last->count == index) {
            last->count++;
        } else if (source.copy % 2 == 0 && !LIST_PUSH(segments, (Segment){index, 1, source})) {
            return false;
        }
    }
    return true;
}

// A box of ghosts of a real copy.
typedef struct {
    CellIndex first[GHOST_SPAN_ENDS];
    int64_t extent[AXES_3D];
    Real cosine, sine;
} GhostBox;

// False for the cells of the period itself.
static bool ghost_box_of(const BlochCopies *bloch, const Segment segments[AXES_3D], GhostBox *box) {
    const int64_t copy = segments[bloch->axis].source.copy;
    int64_t periods[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const BlochIndex source = segments[axis].source;
        periods[axis] = source.periods;
        box->extent[axis] = segments[axis].count;
        for (int end = 0; end < GHOST_SPAN_ENDS; end++) {
            const int64_t past = end >= GHOST_REAL ? source.periods * bloch->period[axis] : 0;
            box->first[end].at[axis] =
                bloch_place(bloch, axis, copy + end % 2, source.index + past);
        }
    }
    const double turn = bloch_turn(&bloch->waves[copy / 2], periods);
    box->cosine = (Real)cos(turn);
    box->sine = (Real)sin(turn);
    return periods[AXIS_X] != 0 || periods[AXIS_Y] != 0 || periods[AXIS_Z] != 0;
}

// Whether all ends of `next` lie this far past those of `span`, with the same turn.
static bool lies_past(const GhostSpan *span, const GhostSpan *next, int64_t distance) {
    bool alike = span->cosine == next->cosine && span->sine == next->sine;
    for (int end = 0; end < GHOST_SPAN_ENDS; end++) {
        alike &= span->arrays[end] == next->arrays[end] &&
                 span->first[end] + distance == next->first[end];
    }
    return alike;
}

static void close_row(GhostLister *lister) {
    const GhostSpan *row = &lister->row;
    GhostSpan *last =
        lister->spans.count > 0 ? &lister->spans.items[lister->spans.count - 1] : NULL;
    const int64_t pitch = !last ? 0 : last->rows > 1 ? last->pitch : row->first[0] - last->first[0];
    if (last && last->length == row->length &&
        (last->rows + 1) * last->length <= LARGEST_GHOST_SPAN &&
        lies_past(last, row, last->rows * pitch)) {
        last->pitch = pitch;
        last->rows++;
    } else if (row->length > 0) {
        lister->failed |= !LIST_PUSH(&lister->spans, *row);
    }
}

static void add_value(GhostLister *lister, const GhostSpan *value) {
    GhostSpan *row = &lister->row;
    if (row->length > 0 && row->length < LARGEST_GHOST_SPAN && lies_past(row, value, row->length)) {
        row->length++;
    } else {
        close_row(lister);
        *row = *value;
    }
    lister->value_count++;
}

// `ends` are the addresses of a row's cells, for each end of a span.
static void add_row(GhostLister *lister, const GhostBox *box, bool is_dense,
                    Real *const *const ends[GHOST_SPAN_ENDS]) {
    const State *state = lister->locator->state;
    GhostSpan *row = &lister->row;
    for (int64_t i = 0; i < box->extent[AXIS_X]; i++) {
        if (!ends[0][i]) {
            continue;
        }
        bool follows = is_dense && i > 0 && row->length < LARGEST_GHOST_SPAN;
        for (int end = 0; end < GHOST_SPAN_ENDS && follows; end++) {
            follows = ends[end][i] - 1 == ends[end][i - 1];
        }
        if (follows) {
            row->length++;
            lister->value_count++;
            continue;
        }
        GhostSpan value = {.cosine = box->cosine, .sine = box->sine, .length = 1, .rows = 1};
        for (int end = 0; end < GHOST_SPAN_ENDS; end++) {
            const int array =
                is_dense && end > 0 ? value.arrays[0] : state_array_at(state, ends[end][i]);
            value.arrays[end] = (uint8_t)array;
            value.first[end] = ends[end][i] - state_array(state, array);
        }
        add_value(lister, &value);
    }
}

static void add_box(GhostLister *lister, const GhostBox *box, const StateBox *cells,
                    Real *const *addresses) {
    for (int64_t n = 0; n < box->extent[AXIS_Y] * box->extent[AXIS_Z]; n++) {
        const int64_t offset[] = {0, n % box->extent[AXIS_Y], n / box->extent[AXIS_Y]};
        Real *const *ends[GHOST_SPAN_ENDS];
        for (int end = 0; end < GHOST_SPAN_ENDS; end++) {
            int64_t cell = 0;
            for (Axis axis = AXES_3D; axis-- > AXIS_X;) {
                cell = cell * box_extent(&cells->box, axis) + box->first[end].at[axis] +
                       offset[axis] - cells->box.from[axis];
            }
            ends[end] = addresses + cell;
        }
        add_row(lister, box, cells->kind != VARIABLE_POLE, ends);
    }
}

// The box spans the Bloch axes.
static void add_variable(void *context, const StateBox *cells, Real *const *addresses) {
    GhostLister *lister = context;
    const BlochCopies *bloch = &lister->locator->problem->bloch;
    const Segments *x = &lister->segments[AXIS_X], *y = x + 1, *z = x + 2;
    for (size_t n = 0; n < x->count * y->count * z->count; n++) {
        Segment chosen[] = {x->items[n % x->count], y->items[n / x->count % y->count],
                            z->items[n / x->count / y->count]};
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            if (bloch->period[axis] == 0) {
                chosen[axis].source.index = cells->box.from[axis];
                chosen[axis].count = box_extent(&cells->box, axis);
            }
        }
        GhostBox box;
        if (ghost_box_of(bloch, chosen, &box)) {
            add_box(lister, &box, cells, addresses);
        }
    }
}

// In the order of the coupled sites.
static int compare_site_to_coupled(const void *wanted, const void *item) {
    const Site *a = wanted, *b = item;
    return a->slot != b->slot ? (int)a->slot - (int)b->slot
           : a->k != b->k     ? a->k - b->k
           : a->j != b->j     ? a->j - b->j
                              : a->i - b->i;
}

static void add_coupled_site(GhostLister *lister, size_t number) {
    const Problem *problem = lister->locator->problem;
    const Coupling *coupling = &problem->coupling;
    const Site site = coupling->sites[number].site;
    Segment segments[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t index = site_place(site).at[axis];
        segments[axis] = (Segment){index, 1, bloch_index(&problem->bloch, axis, index)};
    }
    GhostBox box;
    if (segments[problem->bloch.axis].source.copy % 2 != 0 ||
        !ghost_box_of(&problem->bloch, segments, &box)) {
        return;
    }
    GhostSpan value = {.cosine = box.cosine, .sine = box.sine, .length = 1, .rows = 1};
    for (int end = 0; end < GHOST_SPAN_ENDS; end++) {
        const int64_t *at = box.first[end].at;
        const Site wanted = {(int32_t)at[AXIS_X], (int32_t)at[AXIS_Y], (int32_t)at[AXIS_Z],
                             site.slot};
        const CoupledSite *found = bsearch(&wanted, coupling->sites, coupling->site_count,
                                           sizeof *found, compare_site_to_coupled);
        value.arrays[end] = STATE_COUPLED;
        value.first[end] = found->first_state;
    }
    for (uint32_t k = 0; k < coupled_state_count(coupling, number); k++) {
        add_value(lister, &value);
        for (int end = 0; end < GHOST_SPAN_ENDS; end++) {
            value.first[end]++;
        }
    }
}

GhostSpans ghost_spans_create(const StateLocator *locator, Pool *pool) {
    const Problem *problem = locator->problem;
    if (problem->bloch.wave_count == 0) {
        return (GhostSpans){0};
    }
    GhostLister lister = {.locator = locator};
    const Box all = lattice_box(&problem->lattice);
    const PoleExtent poles = pole_extent_of(problem);
    bool listed = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        listed &= list_segments(problem, axis, &lister.segments[axis]);
    }
    listed = listed && locator_visit(locator, &poles, &all, add_variable, &lister);
    for (size_t n = 0; n < problem->coupling.site_count; n++) {
        add_coupled_site(&lister, n);
    }
    close_row(&lister);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        LIST_FREE(&lister.segments[axis]);
    }
    pool->failed |= !listed || lister.failed;
    return (GhostSpans){pool_adopt(pool, lister.spans.items), (int64_t)lister.spans.count,
                        lister.value_count};
}
