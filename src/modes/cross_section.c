#include "modes/cross_section.h"

#include "grid/nodes.h"
#include "modes/coupling_links.h"

// The ceiling lies this much above the densest material, and further where a metal may slow a mode.
static const double HEADROOM = 1.02, PLASMON_HEADROOM = 6;
// A field that does not decay is taken to fall by this many nepers across the rectangle.
static const double LEAST_DECAY = 4;

static bool conducts(const Guide *guide, GuideField field, GuidePlace place) {
    return isinf(creal(guide_response(guide, field, place, guide->media->frequency)));
}

static bool is_past_wall(const Guide *guide, GuideField field, GuidePlace place) {
    return wall_share(guide->media->grid, guide_site(guide, field, place)) == 0;
}

int64_t cross_section_find(const CrossSection *section, GuideField field, GuidePlace place) {
    const int64_t element = guide_element(section->guide, field, place);
    return element >= 0 && section->unknowns[field][element] != NO_UNKNOWN ? element : -1;
}

double cross_section_width(const CrossSection *section, Across across, bool staggered,
                           int64_t index) {
    const GuideSpan *span = &section->guide->across[across];
    return section
        ->widths[across][staggered][index_in_period(index, span->wraps ? span->count : 0) + 1];
}

// The cell nearest to the middle that has an edge outside the conductors, or -1.
static int64_t middle_cell(const Guide *guide, const bool *const is_free[ACROSS_AXES]) {
    int64_t nearest = -1;
    double least = INFINITY;
    double middle[ACROSS_AXES];
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        const GuideSpan *span = &guide->across[across];
        const double position = (guide->line.from[span->axis] + guide->line.to[span->axis]) / 2;
        middle[across] =
            node_index(guide->media->grid, span->axis, position) - (double)span->first - 0.5;
    }
    for (size_t n = 0; n < guide_size(guide); n++) {
        const GuidePlace place = guide_place(guide, n);
        const double distance = hypot((double)place.at[ACROSS_U] - middle[ACROSS_U],
                                      (double)place.at[ACROSS_V] - middle[ACROSS_V]);
        if ((is_free[ACROSS_U][n] || is_free[ACROSS_V][n]) && distance < least) {
            least = distance;
            nearest = (int64_t)n;
        }
    }
    return nearest;
}

// Marks the edges that can be reached from a cell without crossing a conductor.
static void flood(CrossSection *section, const bool *const is_free[ACROSS_AXES], int64_t start,
                  Pool *pool) {
    const Guide *guide = section->guide;
    int64_t *stack = pool_allocate(pool, ACROSS_AXES * guide_size(guide) + 1, sizeof *stack);
    size_t count = 0;
    if (stack && start >= 0) {
        stack[count++] = start;
    }
    while (count > 0) {
        const GuidePlace cell = guide_place(guide, (size_t)stack[--count]);
        for (int n = 0; n < ACROSS_AXES * SIDE_COUNT; n++) {
            const Across field = (Across)(n / SIDE_COUNT), step = (Across)!field;
            const int side = n % SIDE_COUNT;
            const int64_t edge =
                guide_element(guide, (GuideField)field, place_moved(cell, step, side));
            if (edge >= 0 && is_free[field][edge] && section->unknowns[field][edge] == NO_UNKNOWN) {
                section->unknowns[field][edge] = 0;
                stack[count++] =
                    guide_element(guide, H_ALONG, place_moved(cell, step, 2 * side - 1));
            }
        }
    }
}

// Gauss's law gives E along the guide, and holds only where no edge beside it carries a charge.
static bool node_has_field(const CrossSection *section, GuidePlace place) {
    bool has = !conducts(section->guide, E_ALONG, place);
    for (int n = 0; n < ACROSS_AXES * SIDE_COUNT && has; n++) {
        const GuideField field = (GuideField)(n / SIDE_COUNT);
        const GuidePlace edge = place_moved(place, (Across)field, n % SIDE_COUNT - 1);
        has = cross_section_find(section, field, edge) >= 0 ||
              is_past_wall(section->guide, field, edge);
    }
    return has;
}

static void number_unknowns(CrossSection *section, Pool *pool) {
    const Guide *guide = section->guide;
    const size_t size = guide_size(guide);
    bool *is_free = pool_allocate(pool, ACROSS_AXES * size, sizeof *is_free);
    if (!is_free) {
        return;
    }
#pragma omp parallel for
    for (size_t n = 0; n < ACROSS_AXES * size; n++) {
        is_free[n] = section->areas[n / size][n % size] > 0 &&
                     !conducts(guide, (GuideField)(n / size), guide_place(guide, n % size));
    }
    const bool *const by_field[] = {is_free, is_free + size};
    flood(section, by_field, middle_cell(guide, by_field), pool);
    for (size_t n = 0; n < ACROSS_AXES * size; n++) {
        int32_t *unknown = &section->unknowns[n % ACROSS_AXES][n / ACROSS_AXES];
        *unknown = *unknown == NO_UNKNOWN ? NO_UNKNOWN : (int32_t)section->unknown_count++;
    }
#pragma omp parallel for
    for (size_t n = 0; n < size; n++) {
        const GuidePlace place = guide_place(guide, n);
        if (guide_element(guide, E_ALONG, place) == (int64_t)n && node_has_field(section, place)) {
            section->unknowns[E_ALONG][n] = 0;
        }
    }
}

static const double *list_widths(const Guide *guide, Across across, bool staggered, Pool *pool) {
    const int64_t count = guide->across[across].count;
    double *widths = pool_allocate(pool, (size_t)count + 1, sizeof *widths);
    for (int64_t k = -1; widths && k < count; k++) {
        widths[k + 1] = guide_width(guide, staggered ? H_ALONG : E_ALONG, across, k);
    }
    return widths;
}

bool cross_section_build(const Guide *guide, Pool *pool, CrossSection *section) {
    const size_t size = guide_size(guide);
    *section = (CrossSection){.guide = guide};
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        section->areas[across] = guide_areas(guide, (GuideField)across, pool);
        section->widths[across][false] = list_widths(guide, across, false, pool);
        section->widths[across][true] = list_widths(guide, across, true, pool);
    }
    for (int field = E_U; field < ELECTRIC_FIELDS; field++) {
        section->unknowns[field] = pool_allocate(pool, size, sizeof(int32_t));
        section->couplings[field] = pool_allocate(pool, size, sizeof(SiteCoupling *));
        for (size_t n = 0; section->unknowns[field] && n < size; n++) {
            section->unknowns[field][n] = NO_UNKNOWN;
        }
    }
    if (!pool->failed) {
        number_unknowns(section, pool);
    }
    return !pool->failed && (guide_is_slanted(guide) || coupling_links_add(section, pool));
}

// Whether the node at an end has a field, and more of its material lies beyond it.
static bool end_is_open(const CrossSection *section, GuidePlace node, Across across, Side side) {
    return section->guide->across[across].open[side] &&
           cross_section_find(section, E_ALONG, node) >= 0 &&
           !conducts(section->guide, E_ALONG, place_moved(node, across, side == SIDE_LOW ? -1 : 1));
}

static double complex index_squared(const Guide *guide, GuideField field, GuidePlace place,
                                    double frequency) {
    const double complex mu = guide_response(guide, field == E_V ? H_V : H_U, place, frequency);
    return guide_response(guide, field, place, frequency) * (isinf(creal(mu)) ? 1 : mu);
}

// A corner's material reaches to infinity, unless a conductor lies beside it.
double cross_section_cladding(const CrossSection *section, double frequency) {
    const Guide *guide = section->guide;
    double cladding = 0;
    for (int corner = 0; corner < 1 << ACROSS_AXES; corner++) {
        const Side sides[ACROSS_AXES] = {(Side)(corner & 1), (Side)(corner >> 1)};
        const GuidePlace node = {{sides[ACROSS_U] * (guide->across[ACROSS_U].count - 1),
                                  sides[ACROSS_V] * (guide->across[ACROSS_V].count - 1)}};
        int open = 0, closed = 0;
        for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
            const bool is_open = end_is_open(section, node, across, sides[across]);
            open += is_open;
            closed += !is_open && guide->across[across].open[sides[across]];
        }
        if (open > 0 && closed == 0) {
            cladding = fmax(cladding, creal(index_squared(guide, E_ALONG, node, frequency)));
        }
    }
    return cladding;
}

// Cut cells have coefficients of no material, so only a value that the next site shares counts.
double cross_section_ceiling(const CrossSection *section, double frequency) {
    const Guide *guide = section->guide;
    const size_t size = guide_size(guide);
    double bulk = 0, along = 0;
    bool has_metal = false;
#pragma omp parallel for reduction(max : bulk, along) reduction(|| : has_metal)
    for (size_t n = 0; n < ELECTRIC_FIELDS * size; n++) {
        const GuideField field = (GuideField)(n / size);
        const GuidePlace place = guide_place(guide, n % size);
        if (section->unknowns[field][n % size] == NO_UNKNOWN) {
            continue;
        }
        const double complex own = index_squared(guide, field, place, frequency);
        if (field == E_ALONG) {
            along = fmax(along, creal(own));
            has_metal = has_metal || cimag(own) > creal(own);
        } else if (own ==
                   index_squared(guide, field, place_moved(place, (Across)field, 1), frequency)) {
            bulk = fmax(bulk, creal(own));
        }
    }
    return fmax(fmax(bulk, along), 1e-3) * (has_metal ? PLASMON_HEADROOM : HEADROOM);
}

// The zero past an open side doubles the normal E, and lowers the tangential E by the factor
// 1 - exp(-2 decay).
static double tail_at(const CrossSection *section, double complex *const e[ACROSS_AXES],
                      GuidePlace node, Across across, Side side, double decay) {
    const Guide *guide = section->guide;
    const double width = cross_section_width(section, across, false, node.at[across]);
    const double nepers = fmax(decay * width, LEAST_DECAY / (double)guide->across[across].count);
    const int64_t normal = guide_element(guide, (GuideField)across,
                                         place_moved(node, across, side == SIDE_LOW ? -1 : 0));
    const int64_t tangential = guide_element(guide, (GuideField)!across, node);
    return hypot(cabs(e[across][normal]) / 2, cabs(e[!across][tangential]) / -expm1(-2 * nepers));
}

double cross_section_tail(const CrossSection *section, double complex *const e[ACROSS_AXES],
                          double decay) {
    const Guide *guide = section->guide;
    double peak = 0, tail = 0;
    for (size_t n = 0; n < ACROSS_AXES * guide_size(guide); n++) {
        peak = fmax(peak, cabs(e[n % ACROSS_AXES][n / ACROSS_AXES]));
    }
    for (int n = 0; n < ACROSS_AXES * SIDE_COUNT; n++) {
        const Across across = (Across)(n / SIDE_COUNT);
        const Side side = (Side)(n % SIDE_COUNT);
        GuidePlace node =
            place_moved((GuidePlace){0}, across, side * (guide->across[across].count - 1));
        for (; node.at[!across] < guide->across[!across].count; node.at[!across]++) {
            if (end_is_open(section, node, across, side)) {
                tail = fmax(tail, tail_at(section, e, node, across, side, decay));
            }
        }
    }
    return fmin(tail / peak, 1);
}
