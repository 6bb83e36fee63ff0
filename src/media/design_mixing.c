#include "media/design_mixing.h"

#include "grid/locate.h"
#include "grid/site.h"

static const double GRAZING_SHARE = 0.05; // of a site

bool design_geometry_create(const Geometry *given, Pool *pool, DesignGeometry *designs) {
    const Scenario *scenario = given->scenario;
    const size_t count = scenario_design_count(scenario), first = scenario->material_count;
    *designs = (DesignGeometry){given, *given, *scenario, NULL};
    if (count == 0) {
        return true;
    }
    Shape *shapes = pool_copy(pool, scenario->shapes, scenario->shape_count, sizeof *shapes);
    Material *materials = pool_allocate(pool, first + count, sizeof *materials);
    bool *conductor = pool_allocate(pool, first + count, sizeof *conductor);
    size_t *patterns = pool_allocate(pool, count, sizeof *patterns);
    if (!shapes || !materials || !conductor || !patterns) {
        return false;
    }
    memcpy(materials, scenario->materials, first * sizeof *materials);
    memcpy(conductor, given->conductor, first * sizeof *conductor);
    for (size_t k = 0, found = 0; k < scenario->shape_count; k++) {
        if (shapes[k].design.role == DESIGN_PATTERN) {
            materials[first + found] = materials[shapes[k].material];
            memset(materials[first + found].along, 0, sizeof materials->along);
            shapes[k].material = first + found;
            patterns[found++] = k;
        }
    }
    designs->scenario.shapes = shapes;
    designs->scenario.materials = materials;
    designs->scenario.material_count = first + count;
    designs->geometry.scenario = &designs->scenario;
    designs->geometry.conductor = conductor;
    designs->patterns = patterns;
    return true;
}

// NULL for a real material.
static const Shape *pattern_of(const DesignGeometry *designs, uint32_t material) {
    const Scenario *scenario = designs->given->scenario;
    return material < scenario->material_count
               ? NULL
               : &scenario->shapes[designs->patterns[material - scenario->material_count]];
}

bool mixture_has_design(const DesignGeometry *designs, const Mixture *mixture) {
    bool has = false;
    for (uint32_t k = 0; k < mixture->count; k++) {
        has |= pattern_of(designs, mixture->parts[k].material) != NULL;
    }
    return has;
}

DesignCell design_cell(const Grid *grid, const Shape *pattern, Site site) {
    DesignCell cell = {.is_in_plane = slot_axis(site.slot) != AXIS_Z};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const int64_t index = grid_wrap(grid, axis, site_index(site, axis));
        const double at =
            grid_position(grid, site.slot, axis, (double)index) - pattern->center[axis];
        cell.at[axis] =
            grid_is_periodic(grid, axis) ? remainder(at, grid->to[axis] - grid->from[axis]) : at;
        cell.width[axis] =
            grid_width(grid, site_moved(site, axis, index - site_index(site, axis)), axis);
    }
    return cell;
}

Box design_sites(const Grid *grid, const Shape *pattern, Slot slot) {
    Box box = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double half = pattern->size[axis] / 2, count = (double)grid_indices(grid, axis);
        const double from = floor(grid_index(grid, slot, axis, pattern->center[axis] - half));
        const double to = ceil(grid_index(grid, slot, axis, pattern->center[axis] + half)) + 1;
        const bool may_wrap = grid_is_periodic(grid, axis) && to - from < count;
        const bool fills = grid_is_periodic(grid, axis) && !may_wrap;
        box.from[axis] = (int64_t)(may_wrap ? from : fills ? 0 : fmin(fmax(from, 0), count - 1));
        box.to[axis] = (int64_t)(may_wrap ? to : fills ? count : fmax(fmin(to, count), 1));
    }
    return box;
}

// n² of the faces of the designs' boxes. It would put a pattern's two materials in series too, so
// it fades as such a face leaves the site.
static double box_normal_squared(const DesignGeometry *designs, const Mixture *painted) {
    double largest = 0;
    for (const MixturePart *part = painted->parts; part < painted->parts + painted->count; part++) {
        largest = pattern_of(designs, part->material) ? fmax(largest, part->fill) : largest;
    }
    return painted->normal_squared * fmin((1 - largest) / GRAZING_SHARE, 1);
}

// The faces of a pattern count by its share of the site, where those of its box leave room.
static double normal_weight(double of_boxes, const MixturePart *part, Slot slot) {
    return slot_axis(slot) == AXIS_Z ? 0 : (1 - of_boxes) * part->fill;
}

Mixture design_mixture(const DesignGeometry *designs, const Mixture *painted, Site site) {
    Mixture mixture = {.pec_fraction = painted->pec_fraction};
    const double of_boxes = box_normal_squared(designs, painted);
    double normal_squared = of_boxes;
    for (const MixturePart *part = painted->parts; part < painted->parts + painted->count; part++) {
        const Shape *pattern = pattern_of(designs, part->material);
        if (!pattern) {
            mixture_add(&mixture, part->material, part->fill);
            continue;
        }
        const DesignCell cell = design_cell(designs->given->grid, pattern, site);
        const DesignSample sample = design_sample(&pattern->design, &cell);
        mixture_add(&mixture, (uint32_t)pattern[-1].material, part->fill * (1 - sample.fill));
        mixture_add(&mixture, (uint32_t)pattern->material, part->fill * sample.fill);
        normal_squared += normal_weight(of_boxes, part, site.slot) *
                          sample.normal_squared[slot_axis(site.slot) == AXIS_Y];
    }
    mixture.normal_squared = normal_squared < NEGLIGIBLE ? 0 : (float)fmin(normal_squared, 1);
    mixture_normalise(&mixture);
    return mixture;
}

DesignSite design_site(const DesignGeometry *designs, const Mixture *painted, Site site,
                       size_t pattern) {
    const Scenario *scenario = designs->given->scenario;
    const Material *materials = scenario->materials;
    const Axis axis = slot_axis(site.slot);
    const size_t from = scenario->shapes[pattern - 1].material,
                 to = scenario->shapes[pattern].material;
    DesignSite found = {mixture_along(materials, design_mixture(designs, painted, site), axis),
                        (uint32_t)(from + materials[from].along[axis]),
                        .to = (uint32_t)(to + materials[to].along[axis])};
    for (const MixturePart *part = painted->parts; part < painted->parts + painted->count; part++) {
        if (pattern_of(designs, part->material) == &scenario->shapes[pattern]) {
            found.share = part->fill;
            found.normal_weight =
                normal_weight(box_normal_squared(designs, painted), part, site.slot);
        }
    }
    return found;
}

// From 1/ε = n² <1/ε> + (1 - n²) / <ε>.
EpsilonSlopes design_slopes(const DesignSite *site, const double complex *epsilons) {
    const Mixture *mixture = &site->mixture;
    double complex mean = 0, mean_inverse = 0;
    for (const MixturePart *part = mixture->parts; part < mixture->parts + mixture->count; part++) {
        mean += part->fill * epsilons[part->material];
        mean_inverse += part->fill / epsilons[part->material];
    }
    const double normal = mixture->normal_squared;
    const double complex from = epsilons[site->from], to = epsilons[site->to];
    const double complex epsilon = 1 / (normal * mean_inverse + (1 - normal) / mean);
    const double complex by_inverse = -epsilon * epsilon;
    return (EpsilonSlopes){by_inverse * site->share * (from - to) *
                               (normal / (from * to) + (1 - normal) / (mean * mean)),
                           by_inverse * site->normal_weight * (mean_inverse - 1 / mean)};
}

bool region_has_design(const Geometry *geometry, const Region *region) {
    const Shape *shapes = geometry->scenario->shapes;
    bool has = region->background != NO_SHAPE && shapes[region->background].design.role;
    for (size_t k = 0; k < region->count; k++) {
        has |= shapes[region->solids[k].shape].design.role != DESIGN_NONE;
    }
    return has;
}
