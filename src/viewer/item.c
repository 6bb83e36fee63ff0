#include "viewer/item.h"

#include <strings.h>

#include "core/constants.h"
#include "geometry/geometry.h"
#include "sources/beam.h"

// A plane wave's marker lies this share of the way from the domain's middle to its side.
static const double WAVE_MARKER_SHARE = 0.94;

Point item_to_scene(const Item *item, Point own) {
    return point_sum(item->center, point_turned(own, item->angle));
}

Point item_from_scene(const Item *item, Point point) {
    return point_turned(point_difference(point, item->center), -item->angle);
}

static bool has_type(const Section *section, SectionKind kind, const char *type) {
    const Key *key = key_find(kind, "type", NULL);
    return key_word(key, section_value(section, "type")) == key_word(key, type);
}

static ItemForm form_of_shape(const Shape *shape) {
    const Section *section = &shape->section;
    return has_type(section, SECTION_SHAPE, "layer")                      ? FORM_FIXED
           : section_has(section, "radius")                               ? FORM_DISC
           : section_has(section, "outer_radius")                         ? FORM_RING
           : section_has(section, "points")                               ? FORM_POLYGON
           : section_has(section, "size") || section_has(section, "from") ? FORM_BOX
                                                                          : FORM_PLACED;
}

Item item_of_shape(const Shape *shape) {
    Item item = {form_of_shape(shape),
                 SECTION_SHAPE,
                 &shape->section,
                 shape,
                 point_of(shape->center),
                 .size = point_of(shape->size),
                 shape->angle};
    if (item.form == FORM_DISC) {
        item.size.x = section_numbers(item.section, "radius")[0];
    } else if (section_has(item.section, "size")) {
        item.size = point_of(section_numbers(item.section, "size")); // a sheet's is 0
    }
    item.turns = item.form != FORM_FIXED && item.form != FORM_DISC &&
                 !has_type(item.section, SECTION_SHAPE, "design");
    return item;
}

// Whatever has its place in `position`, or in `from` and `to`.
static Item item_by_keys(SectionKind kind, const Section *section) {
    Item item = {.form = FORM_FIXED, .kind = kind, .section = section};
    if (section_has(section, "position")) {
        item.form = FORM_POINT;
        item.from = item.to = point_of(section_numbers(section, "position"));
    } else if (section_has(section, "from")) {
        item.form = FORM_LINE;
        item.from = point_of(section_numbers(section, "from"));
        item.to = point_of(section_numbers(section, "to"));
    }
    item.center = point_middle(item.from, item.to);
    return item;
}

static Point wave_marker(const Domain *domain, const Source *source) {
    const bool boxed = source->size[AXIS_X] > 0;
    const double *size = boxed ? source->size : domain->size;
    const double reach =
        (boxed ? 1 : WAVE_MARKER_SHARE) / 2 *
        fmin(size[AXIS_X] / fabs(cos(source->angle)), size[AXIS_Y] / fabs(sin(source->angle)));
    return point_difference(point_of(boxed ? source->center : domain->center),
                            point_turned((Point){reach, 0}, source->angle));
}

static Item item_of_source(const Scenario *scenario, const Source *source) {
    Item item = item_by_keys(SECTION_SOURCE, &source->section);
    item.turns = source->kind == SOURCE_BEAM || source->kind == SOURCE_PLANE;
    item.angle = item.turns ? source->angle : 0;
    if (source->kind == SOURCE_BEAM) {
        double half[AXES_3D];
        beam_half_span(source, half);
        item.form = FORM_BEAM;
        item.size.x = source->waist;
        item.from = point_difference(item.center, point_of(half));
        item.to = point_sum(item.center, point_of(half));
    } else if (source->kind == SOURCE_PLANE) {
        item.form = FORM_WAVE;
        item.center = item.from = item.to = wave_marker(&scenario->domain, source);
    } else if (source->kind == SOURCE_BANDS || source->kind == SOURCE_SILENT ||
               scenario->port_count > 0) {
        return (Item){0};
    }
    return item;
}

static Item item_of_monitor(const Monitor *monitor) {
    const bool is_port = monitor->is_port_section || monitor->kind == MONITOR_LUMPED;
    Item item = item_by_keys(is_port ? SECTION_PORT : SECTION_MONITOR, &monitor->section);
    const bool has_area = monitor->size[AXIS_X] > 0 && monitor->size[AXIS_Y] > 0;
    if (item.form != FORM_POINT && (has_area || section_has(item.section, "size"))) {
        item.form = FORM_BOX;
        item.center = point_of(monitor->center);
        item.size = point_of(monitor->size);
    }
    return item;
}

static size_t marker_count(const Scenario *scenario) {
    return scenario->source_count + scenario->monitor_count + scenario->element_count;
}

static Item marker(const Scenario *scenario, size_t index) {
    if (index < scenario->source_count) {
        return item_of_source(scenario, &scenario->sources[index]);
    }
    index -= scenario->source_count;
    if (index < scenario->monitor_count) {
        return item_of_monitor(&scenario->monitors[index]);
    }
    const LumpedElement *element = &scenario->elements[index - scenario->monitor_count];
    return item_by_keys(element->is_port ? SECTION_PORT : SECTION_SHAPE, &element->section);
}

Item item_named(const Scenario *scenario, const SectionId *id) {
    for (size_t k = 0; *id->name && k < scenario->shape_count && id->kind == SECTION_SHAPE; k++) {
        if (strcasecmp(scenario->shapes[k].section.name, id->name) == 0) {
            return item_of_shape(&scenario->shapes[k]);
        }
    }
    for (size_t k = 0; *id->name && k < marker_count(scenario); k++) {
        const Item item = marker(scenario, k);
        if (item.form && item.kind == id->kind && strcasecmp(item.section->name, id->name) == 0) {
            return item;
        }
    }
    return (Item){0};
}

// A box is held by its rim, so that what lies within it can be reached.
static double distance_to(const Item *item, Point point) {
    if (item->form == FORM_NONE || item->form == FORM_FIXED) {
        return INFINITY;
    }
    if (item->form == FORM_BOX) {
        const Point own = item_from_scene(item, point);
        return fabs(fmax(fabs(own.x) - item->size.x / 2, fabs(own.y) - item->size.y / 2));
    }
    const Point along = point_difference(item->to, item->from);
    const Point off = point_difference(point, item->from);
    const double length = along.x * along.x + along.y * along.y;
    const double share =
        length > 0 ? fmin(fmax((along.x * off.x + along.y * off.y) / length, 0), 1) : 0;
    const double distance = hypot(off.x - share * along.x, off.y - share * along.y);
    return item->form == FORM_WAVE ? distance / 2.5 : distance; // its arrows spread that far
}

// Searches in rings, so that a thin wall need not be hit exactly.
static size_t shape_near(const Scenario *scenario, const Grid *grid, Point point, double reach) {
    enum { RINGS = 3, SPOKES = 4 };
    size_t shape = NO_SHAPE;
    for (int k = SPOKES - 1; k < SPOKES * (RINGS + 1) && shape == NO_SHAPE; k++) {
        const int ring = k / SPOKES;
        const Point at =
            point_sum(point, point_turned((Point){reach * ring / RINGS, 0}, 2 * PI * k / SPOKES));
        if (!shape_at_point(scenario, grid, (const double[]){at.x, at.y, 0}, &shape)) {
            return NO_SHAPE;
        }
    }
    return shape;
}

Item item_at(const Scenario *scenario, const Grid *grid, Point point, double reach) {
    Item nearest = {0};
    double least = reach;
    for (size_t k = 0; k < marker_count(scenario); k++) {
        const Item item = marker(scenario, k);
        const double distance = distance_to(&item, point);
        if (distance < least) {
            nearest = item;
            least = distance;
        }
    }
    const size_t shape = nearest.form ? NO_SHAPE : shape_near(scenario, grid, point, reach / 2);
    return shape == NO_SHAPE ? nearest : item_of_shape(&scenario->shapes[shape]);
}
