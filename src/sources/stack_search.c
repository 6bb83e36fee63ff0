#include "sources/stack_search.h"

#include "grid/nodes.h"
#include "grid/site.h"

// The largest relative difference in ε or μ within one layer.
static const double SAME_LAYER = 1e-5;

// A site that a wall holds at 0 is like any other.
static bool sites_alike(const Media *media, Site a, Site b) {
    const SiteCoefficients first = media_coefficients(media, a),
                           second = media_coefficients(media, b);
    if (first.is_coupled || second.is_coupled) {
        return false;
    }
    if (first.wall == 0 || second.wall == 0 ||
        (first.wall == second.wall && first.inverse_material == second.inverse_material &&
         first.loss == second.loss && first.poles == second.poles)) {
        return true;
    }
    return first.inverse_material != 0 && second.inverse_material != 0 &&
           cabs(media_response(media, a, media->frequency) /
                    media_response(media, b, media->frequency) -
                1) < SAME_LAYER;
}

static bool cells_alike(const Media *media, Site a, Site b) {
    bool alike = true;
    for (Slot slot = SLOT_HX; alike && slot < grid_slots(media->grid); slot++) {
        a.slot = b.slot = slot;
        alike = sites_alike(media, a, b);
    }
    return alike;
}

static Site at_index(Site site, Axis axis, int64_t index) {
    return site_moved(site, axis, index - site_index(site, axis));
}

static bool is_bounded(const PlaneWave *wave, Axis axis) {
    return wave->face[axis][SIDE_LOW] || wave->face[axis][SIDE_HIGH];
}

// Whether it answers alike to both tangential fields. In a crystal, E need not.
static bool is_flat_layer(const Media *media, Axis normal, Site cell) {
    const Scenario *scenario = media->scenario;
    bool flat = true;
    for (Phase phase = PHASE_H; phase < PHASE_COUNT && flat; phase++) {
        Site first = cell, second = cell;
        first.slot = slot_of(phase, next_axis(normal));
        second.slot = slot_of(phase, next_axis(next_axis(normal)));
        flat = sites_alike(media, first, second);
        for (size_t k = 0; k < scenario->material_count && !flat && phase == PHASE_E; k++) {
            flat = material_is_crystal(&scenario->materials[k]);
        }
    }
    return flat;
}

// Whether the cells of this one's layer are like it at the corners and the middles of the domain's
// sides.
static bool layer_is_endless(const Media *media, const PlaneWave *wave, Axis normal, Site cell) {
    const Box domain = nodes_of_domain(media->grid);
    const Axis axes[] = {next_axis(normal), next_axis(next_axis(normal))};
    bool endless = true;
    for (int place = 0; endless && place < 9; place++) {
        const int halves[] = {place % 3, place / 3};
        Site other = cell;
        bool on_side = false;
        for (int k = 0; k < 2; k++) {
            if (is_bounded(wave, axes[k])) {
                const int64_t way = (box_extent(&domain, axes[k]) - 3) * halves[k] / 2;
                other = at_index(other, axes[k], domain.from[axes[k]] + 1 + way);
                on_side |= halves[k] != 1;
            }
        }
        endless = !on_side || cells_alike(media, cell, other);
    }
    return endless && (!grid_is_3d(media->grid) || is_flat_layer(media, normal, cell));
}

// The cell at the corner by which the wave enters its box, but one cell from the domain's side.
static Site entry_cell(const Grid *grid, const PlaneWave *wave, Axis normal) {
    const Box domain = nodes_of_domain(grid);
    const bool forward = wave->direction[normal] > 0;
    return at_index(wave->medium.e, normal,
                    forward ? domain.from[normal] + 1 : domain.to[normal] - 2);
}

// Whether the other axes have no wall that the wave does not fill.
static bool is_open_across(const Grid *grid, const PlaneWave *wave, Axis normal) {
    bool open = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        open &= axis == normal || !is_bounded(wave, axis) ||
                !(side_is_wall(grid, axis, SIDE_LOW) || side_is_wall(grid, axis, SIDE_HIGH));
    }
    return open;
}

static void stand_on_wall(const Box *domain, Axis normal, int64_t margin, PlaneWave *wave) {
    if (wave->direction[normal] > 0 && wave->box.to[normal] + margin >= domain->to[normal]) {
        wave->box.to[normal] = domain->to[normal];
        wave->face[normal][SIDE_HIGH] = false;
    }
    if (wave->direction[normal] < 0 && wave->box.from[normal] - margin <= domain->from[normal]) {
        wave->box.from[normal] = domain->from[normal];
        wave->face[normal][SIDE_LOW] = false;
    }
}

bool stack_find(const Media *media, Axis normal, int64_t margin, PlaneWave *wave) {
    const Grid *grid = media->grid;
    const bool forward = wave->direction[normal] > 0;
    if (wave->direction[normal] == 0 ||
        side_is_wall(grid, normal, forward ? SIDE_LOW : SIDE_HIGH) ||
        !(is_bounded(wave, next_axis(normal)) || is_bounded(wave, next_axis(next_axis(normal))))) {
        return false;
    }
    const Box domain = nodes_of_domain(grid);
    const Site entry = entry_cell(grid, wave, normal);
    bool layered = false;
    for (int64_t index = domain.from[normal] + 1; index < domain.to[normal] - 1; index++) {
        const Site cell = at_index(entry, normal, index);
        if (!layer_is_endless(media, wave, normal, cell)) {
            return false;
        }
        layered |= !cells_alike(media, cell, entry);
    }
    const bool walled = side_is_wall(grid, normal, forward ? SIDE_HIGH : SIDE_LOW);
    if (!layered && !(walled && is_open_across(grid, wave, normal))) {
        return false;
    }
    if (walled) {
        stand_on_wall(&domain, normal, margin, wave);
    }
    wave->on_stack = true;
    wave->normal = normal;
    wave->medium = launch_medium_at(media, entry, wave->direction);
    return true;
}

static bool lies_in_stack(const PlaneWave *wave, Axis normal, Site cell) {
    const Site column = at_index(wave->medium.e, normal, site_index(cell, normal));
    return cells_alike(wave->medium.media, cell, column);
}

Strays stack_strays(const PlaneWave *wave, Axis normal, const TfsfPairs *pairs) {
    size_t first = pairs->count, count = 0;
#pragma omp parallel for reduction(min : first) reduction(+ : count) if (pairs->count > MANY_PAIRS)
    for (size_t k = 0; k < pairs->count; k++) {
        if (!(lies_in_stack(wave, normal, pairs->items[k].inside) &&
              lies_in_stack(wave, normal, pairs->items[k].outside))) {
            first = k < first ? k : first;
            count++;
        }
    }
    if (count == 0) {
        return (Strays){0};
    }
    const TfsfPair *pair = &pairs->items[first];
    return (Strays){count,
                    lies_in_stack(wave, normal, pair->inside) ? pair->outside : pair->inside};
}
