#include "media/marks.h"

#include "core/constants.h"
#include "core/sort.h"
#include "grid/scaling.h"

// The largest m g. At 2, a field that changes sign every step would never decay. At 1, a
// wire's edge follows its current at once.
static const double MOST_SHEET_LOSS = 1.9, MOST_WIRE_LOSS = 1;
// In half cells: corners are not raised this near to a cut cell, which has no room to spare.
enum { CUT_MARGIN = 3 };
static const double LEAST_CUT = 0.002; // a sheet on a plane cuts less
// An edge with this pec_fraction is whole, but is not made a coupled site, which would drop its
// loss.
static const Real UNCOUPLED = (Real)1e-20;

static const double SAME_VALUE = 1e-5;

int place_compare(Place a, Place b) {
    const Axis axis = a.at[AXIS_Z] != b.at[AXIS_Z]   ? AXIS_Z
                      : a.at[AXIS_Y] != b.at[AXIS_Y] ? AXIS_Y
                                                     : AXIS_X;
    return (a.at[axis] > b.at[axis]) - (a.at[axis] < b.at[axis]);
}

bool place_wrap(const Grid *grid, Place *place) {
    bool inside = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        int32_t *at = &place->at[axis];
        if (axis >= grid_axes(grid)) {
            *at &= 1;
        } else if (grid_is_periodic(grid, axis)) {
            *at = (int32_t)index_in_period(*at, 2 * grid->cells[axis]);
        } else {
            const int64_t from_end = *at + 2 * grid->layer[axis][SIDE_LOW];
            inside &= from_end >= 0 && from_end <= 2 * grid->cells[axis];
        }
    }
    return inside;
}

// An edge is odd along its own axis alone, and a face is even along its normal alone.
static Component component_at(Place place) {
    const int x = place.at[AXIS_X] & 1, y = place.at[AXIS_Y] & 1, z = place.at[AXIS_Z] & 1;
    const Axis axis = y == z ? AXIS_X : x == z ? AXIS_Y : AXIS_Z;
    return (Component)((x + y + z == 1 ? COMPONENT_EX : COMPONENT_HX) + axis);
}

bool place_find(const Grid *grid, const Part *part, Place place, Site *site) {
    const Component component = component_at(place);
    if (!component_exists(component, grid->polarization)) {
        *site = (Site){0};
        return false;
    }
    const Slot slot = component_slot(component, grid->polarization);
    Box cell = {.to[AXIS_Z] = 1}, pieces[MOST_STORED_PIECES];
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double index = grid_edge_index(grid, slot, axis, SIDE_LOW) + place.at[axis] / 2.0;
        cell.from[axis] = grid_wrap(grid, axis, (int64_t)index);
        cell.to[axis] = cell.from[axis] + 1;
    }
    const bool stored = part_pieces(part, &cell, pieces) > 0;
    *site = site_at(slot, stored ? pieces[0].from : cell.from);
    return stored;
}

double place_pec_fraction(const MarkedArrays *arrays, Place place) {
    Site site;
    size_t at;
    place_find(arrays->geometry->grid, arrays->part, place, &site);
    return arrays->pec_fraction[site.slot] && part_find(arrays->part, site, &at)
               ? arrays->pec_fraction[site.slot][at]
               : 0;
}

double place_width(const Grid *grid, Place place, Axis axis) {
    const Grid *seen = grid_corrected(grid);
    return axis >= grid_axes(grid) ? 1
                                   : grid_line_position(seen, axis, (place.at[axis] + 1) / 2.0) -
                                         grid_line_position(seen, axis, (place.at[axis] - 1) / 2.0);
}

void place_position(const Grid *grid, Place place, double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        point[axis] =
            axis < grid_axes(grid) ? grid_line_position(grid, axis, place.at[axis] / 2.0) : 0;
    }
}

void marks_add(Marks *marks, Mark mark) {
    marks->failed |= place_wrap(marks->grid, &mark.place) && !LIST_PUSH(&marks->list, mark);
}

static int compare_places(const void *first, const void *second) {
    const Mark *a = first, *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : place_compare(a->place, b->place);
}

// Values decide ties, so that sums have one order.
static int compare_marks(const void *first, const void *second) {
    const Mark *a = first, *b = second;
    const int order = compare_places(a, b);
    return order != 0 ? order : (a->value > b->value) - (a->value < b->value);
}

void marks_merge(Marks *marks) {
    Mark *items = marks->list.items;
    sort_in_parallel(items, marks->list.count, sizeof *items, compare_marks);
    size_t count = 0;
    for (size_t first = 0, end = 0; first < marks->list.count; first = end) {
        double sum = 0;
        for (; end < marks->list.count && compare_places(&items[first], &items[end]) == 0; end++) {
            sum += items[end].value;
        }
        Mark merged = items[end - 1];
        merged.value = merged.kind == MARK_IMPEDANCE ? sum / (double)(end - first)
                       : merged.kind == MARK_SHEET   ? sum
                                                     : merged.value;
        items[count++] = merged;
    }
    marks->list.count = count;
}

double marks_value(const Marks *marks, MarkKind kind, Place place, double absent) {
    Mark key = {kind, .place = place};
    place_wrap(marks->grid, &key.place);
    const Mark *found =
        bsearch(&key, marks->list.items, marks->list.count, sizeof key, compare_places);
    return found ? found->value : absent;
}

const Mark *marks_find_asymmetry(const Marks *marks, Axis axis) {
    for (size_t k = 0; k < marks->list.count; k++) {
        const Mark *mark = &marks->list.items[k];
        Place image = mark->place;
        image.at[axis] = (int32_t)(2 * grid_domain_cells(marks->grid, axis)) - mark->place.at[axis];
        const double other = marks_value(marks, mark->kind, image, 0);
        if (other != mark->value && !(fabs(other / mark->value - 1) < SAME_VALUE)) {
            return mark;
        }
    }
    return NULL;
}

// E's coefficient is 1/ε, and H's is 1/μ.
static void scale_site(const MarkedArrays *arrays, Site site, double factor) {
    Real *inverse = &arrays->inverse_material[site.slot][part_element(arrays->part, site)];
    const bool electric = slot_is_electric(arrays->geometry->grid, site.slot);
    *inverse = (Real)(electric ? *inverse / factor : *inverse * factor);
}

// Corner n of the four or two sites of a component around a cell. False if there is no such site.
// `share` is the part of that site's box that lies in the cell.
static bool site_of_cell(const MarkedArrays *arrays, Place cell, Component component, int n,
                         Site *site, double *share) {
    const Grid *grid = arrays->geometry->grid;
    const bool electric = component_is_electric(component);
    const Axis own = (Axis)(component - (electric ? COMPONENT_EX : COMPONENT_HX));
    Place place = cell;
    *share = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if ((axis != own) == electric) {
            place.at[axis] += n & 1 ? 1 : -1;
            *share *= place_width(grid, cell, axis) / (2 * place_width(grid, place, axis));
            n >>= 1;
        }
    }
    if (n > 0 || !place_find(grid, arrays->part, place, site)) {
        return false;
    }
    *share /= grid_locate(grid, *site).share;
    return true;
}

// The first pass sums the changes of the cells about each site, and the second applies them.
static void scale_cells(const MarkedArrays *arrays, const Mark *cells, size_t count,
                        Component component, Real *changes) {
    for (int pass = 0; pass < 2; pass++) {
        for (size_t k = 0; k < 4 * count; k++) {
            Site site;
            double share;
            if (!site_of_cell(arrays, cells[k / 4].place, component, (int)(k % 4), &site, &share)) {
                continue;
            }
            Real *change = &changes[part_element(arrays->part, site)];
            if (pass == 0) {
                *change += (Real)(share * (1 / cells[k / 4].value - 1));
            } else {
                scale_site(arrays, site, 1 + *change);
                *change = 0;
            }
        }
    }
}

// By the trapezoidal rule, 1/m grows by g / 2.
static void add_conductance(const MarkedArrays *arrays, const Scaling *scaling, const Mark *mark,
                            Site site) {
    const Grid *grid = arrays->geometry->grid;
    const size_t at = part_element(arrays->part, site);
    Real *inverse = &arrays->inverse_material[site.slot][at];
    Real *fractions = arrays->pec_fraction[site.slot];
    const double open = fractions ? 1 - fractions[at] : 1;
    if (isinf(mark->value) || *inverse == 0 || open <= 0) {
        *inverse = 0;
    } else {
        double conductivity = mark->value / open;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            conductivity *=
                pow(place_width(grid, mark->place, axis), mark->place.at[axis] & 1 ? 1 : -1);
        }
        Real *loss = &arrays->conductance[site.slot][at];
        const double added =
            conductivity * grid->dt / (VACUUM_PERMITTIVITY * scaling->vacuum_inverse[site.slot]);
        const double total = (double)*loss / *inverse + added;
        const double most = mark->kind == MARK_WIRE ? MOST_WIRE_LOSS : MOST_SHEET_LOSS;
        *inverse = (Real)(1 / fmax(1.0 / *inverse + added / 2, total / most));
        *loss = (Real)(*inverse * total);
    }
    if (fractions && fractions[at] == 0) {
        fractions[at] = UNCOUPLED;
    }
}

static bool is_near_cut(const MarkedArrays *arrays, Place face) {
    enum { SPAN = 2 * CUT_MARGIN + 1 };
    bool near = false;
    for (int n = 0; n < SPAN * SPAN * SPAN && !near; n++) {
        Place place = face;
        int odd = 0;
        for (int axis = AXIS_X, rest = n; axis < AXES_3D; axis++, rest /= SPAN) {
            place.at[axis] += rest % SPAN - CUT_MARGIN;
            odd += place.at[axis] & 1;
        }
        const double fraction = odd == 2 ? place_pec_fraction(arrays, place) : 0;
        near = fraction > LEAST_CUT && fraction < 1;
    }
    return near;
}

bool marks_apply(const Marks *marks, double corner_share, const MarkedArrays *arrays) {
    const Grid *grid = marks->grid;
    const Mark *items = marks->list.items;
    size_t cells = 0;
    while (cells < marks->list.count && items[cells].kind == MARK_IMPEDANCE) {
        cells++;
    }
    Real *changes =
        calloc(cells > 0 ? (size_t)lattice_length(&arrays->part->lattice) : 1, sizeof(Real));
    if (!changes) {
        return false;
    }
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        scale_cells(arrays, items, cells, slot_component(slot, grid->polarization), changes);
    }
    free(changes);
    const Scaling scaling = scaling_of(arrays->geometry->scenario, grid);
    for (size_t k = cells; k < marks->list.count; k++) {
        Site site;
        if (!place_find(grid, arrays->part, items[k].place, &site)) {
            continue;
        }
        if (items[k].kind == MARK_FACTOR) {
            scale_site(arrays, site, items[k].value);
        } else if (items[k].kind == MARK_CORNER) {
            const double share = is_near_cut(arrays, items[k].place) ? 0 : corner_share;
            scale_site(arrays, site, 1 + share * (items[k].value - 1));
        } else {
            add_conductance(arrays, &scaling, &items[k], site);
        }
    }
    return true;
}
