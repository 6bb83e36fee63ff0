#include "modes/line_impedance.h"

// A site with a larger |ε| belongs to a conductor.
static const double CONDUCTING = 1e4;
// A later conductor is the signal's only if its current is this much denser.
static const double CLEARLY_LARGER = 1.01;

typedef struct {
    const Guide *guide;
    double frequency;
    int32_t *node;
    bool *is_edge;
    int32_t *sizes;
    size_t *stack;
} Labelling;

static bool conducts(const Labelling *labelling, GuideField field, GuidePlace place) {
    return cabs(guide_response(labelling->guide, field, place, labelling->frequency)) > CONDUCTING;
}

static bool is_unlabelled(const Labelling *labelling, GuidePlace place) {
    const int64_t element = guide_element(labelling->guide, E_ALONG, place);
    return element >= 0 && labelling->node[element] == 0 && conducts(labelling, E_ALONG, place);
}

// Gives a number to all the nodes that conducting edges join to one.
static void label(const Labelling *labelling, size_t first, int32_t number) {
    const Guide *guide = labelling->guide;
    size_t pending = 1;
    labelling->stack[0] = first;
    labelling->node[first] = number;
    while (pending > 0) {
        const GuidePlace place = guide_place(guide, labelling->stack[--pending]);
        labelling->sizes[number]++;
        for (int n = 0; n < SIDE_COUNT * ACROSS_AXES; n++) {
            const Across across = (Across)(n / SIDE_COUNT);
            const bool is_low = n % SIDE_COUNT == SIDE_LOW;
            const GuidePlace next = place_moved(place, across, is_low ? -1 : 1);
            const int64_t element = guide_element(guide, E_ALONG, next);
            labelling->is_edge[number] |= element < 0;
            if (is_unlabelled(labelling, next) &&
                conducts(labelling, (GuideField)across, is_low ? next : place)) {
                labelling->node[element] = number;
                labelling->stack[pending++] = (size_t)element;
            }
        }
    }
}

// Whether waves can leave the rectangle anywhere. An outermost conductor closes it too.
static bool is_open(const Labelling *labelling) {
    const Guide *guide = labelling->guide;
    const bool is_3d = grid_is_3d(guide->media->grid);
    bool open = false;
    for (size_t n = 0; n < guide_size(guide); n++) {
        const GuidePlace place = guide_place(guide, n);
        for (Across across = ACROSS_U; across <= (is_3d ? ACROSS_V : ACROSS_U); across++) {
            const GuideSpan *span = &guide->across[across];
            open |= labelling->node[n] == 0 && guide_element(guide, E_ALONG, place) >= 0 &&
                    ((place.at[across] == 0 && span->open[SIDE_LOW]) ||
                     (place.at[across] == span->count - 1 && span->open[SIDE_HIGH]));
        }
    }
    return open;
}

bool conductors_find(const Guide *guide, double frequency, Pool *pool, Conductors *conductors) {
    const size_t size = guide_size(guide);
    const Labelling labelling = {guide,
                                 frequency,
                                 pool_allocate(pool, size, sizeof(int32_t)),
                                 pool_allocate(pool, size + 1, sizeof(bool)),
                                 pool_allocate(pool, size + 1, sizeof(int32_t)),
                                 pool_allocate(pool, size, sizeof(size_t))};
    *conductors = (Conductors){.node = labelling.node, labelling.is_edge, labelling.sizes};
    if (pool->failed) {
        return false;
    }
    if (!grid_is_3d(guide->media->grid)) {
        const bool *open = guide->across[ACROSS_U].open;
        conductors->kind = open[SIDE_LOW] || open[SIDE_HIGH] ? GUIDE_DIELECTRIC : GUIDE_HOLLOW;
        return true;
    }
    for (size_t n = 0; n < size; n++) {
        const GuidePlace place = guide_place(guide, n);
        if (guide_element(guide, E_ALONG, place) == (int64_t)n &&
            is_unlabelled(&labelling, place)) {
            label(&labelling, n, ++conductors->count);
        }
    }
    conductors->kind = conductors->count > 1 || (conductors->count == 1 && !labelling.is_edge[1])
                           ? GUIDE_LINE
                       : conductors->count > 0 && !is_open(&labelling) ? GUIDE_HOLLOW
                                                                       : GUIDE_DIELECTRIC;
    return true;
}

// The circulation of H around a node, over L.
static double complex current_at(const Guide *guide, const Mode *mode, GuidePlace node) {
    double complex current = 0;
    for (int n = 0; n < SIDE_COUNT * ACROSS_AXES; n++) {
        const Across across = (Across)(n / SIDE_COUNT), other = (Across)(ACROSS_V - across);
        const bool is_low = n % SIDE_COUNT == SIDE_LOW;
        const GuideField field = (GuideField)(H_U + across);
        const int64_t element = guide_element(guide, field, place_moved(node, across, -is_low));
        current += element < 0 ? 0
                               : (is_low ? -1 : 1) * mode->fields[field][element] *
                                     guide_width(guide, field, other, node.at[other]);
    }
    return current;
}

// The conductor at a node or next to it, or 0. A node very near to a curved face carries a part of
// its current.
static int32_t conductor_near(const Guide *guide, const Conductors *conductors, size_t element) {
    const GuidePlace place = guide_place(guide, element);
    const bool is_node = guide_element(guide, E_ALONG, place) == (int64_t)element;
    int32_t owner = conductors->node[element];
    for (int n = 0; n < SIDE_COUNT * ACROSS_AXES && owner == 0 && is_node; n++) {
        const int64_t next = guide_element(
            guide, E_ALONG, place_moved(place, (Across)(n / SIDE_COUNT), n % SIDE_COUNT ? 1 : -1));
        owner = next >= 0 ? conductors->node[next] : 0;
    }
    return owner;
}

// The one with the densest current. A ground's current differs from it by the displacement current
// along the line. Any that lies within the rectangle comes before one that reaches its edge.
static int32_t signal_conductor(const Conductors *conductors, const double complex *currents) {
    int32_t signal = 1;
    for (int32_t k = 2; k <= conductors->count; k++) {
        const bool is_denser = cabs(currents[k]) * conductors->sizes[signal] >
                               CLEARLY_LARGER * cabs(currents[signal]) * conductors->sizes[k];
        const bool *is_edge = conductors->is_edge;
        signal = (is_edge[k] == is_edge[signal] ? is_denser : is_edge[signal]) ? k : signal;
    }
    return signal;
}

// That of the signal conductor, and of the others like it that carry current the same way.
static double line_current(const Conductors *conductors, const double complex *currents,
                           int *sign) {
    const int32_t signal = signal_conductor(conductors, currents);
    double complex sum = 0;
    for (int32_t k = 1; k <= conductors->count; k++) {
        const bool goes_along = creal(currents[k] * conj(currents[signal])) > 0;
        sum +=
            goes_along && conductors->is_edge[k] == conductors->is_edge[signal] ? currents[k] : 0;
    }
    *sign = !conductors->is_edge[signal] && creal(sum) < 0 ? -1 : 1;
    return cabs(sum);
}

bool line_impedance(const Guide *guide, const Conductors *conductors, const Mode *mode,
                    LineImpedance *impedance) {
    Pool pool = {0};
    double complex *currents =
        pool_allocate(&pool, (size_t)conductors->count + 1, sizeof *currents);
    double complex power = 0;
    double magnetic = 0;
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        const double *areas = guide_areas(guide, (GuideField)across, &pool);
        for (size_t n = 0; !pool.failed && n < guide_size(guide); n++) {
            const double complex h = mode->fields[H_U + across][n];
            power += areas[n] * mode->fields[across][n] * conj(h);
            magnetic += areas[n] * creal(h * conj(h));
        }
    }
    // In TE the mode's fields are the duals of E and H.
    const bool is_dual = guide->media->grid->polarization == POLARIZATION_TE;
    *impedance = (LineImpedance){is_dual ? magnetic / power : power / magnetic, 1};
    if (conductors->kind == GUIDE_LINE && !pool.failed) {
        for (size_t n = 0; n < guide_size(guide); n++) {
            const int32_t owner = conductor_near(guide, conductors, n);
            currents[owner] += owner > 0 ? current_at(guide, mode, guide_place(guide, n)) : 0;
        }
        impedance->ohms = power / pow(line_current(conductors, currents, &impedance->sign), 2);
    }
    const bool had_memory = !pool.failed;
    pool_free(&pool);
    return had_memory;
}
