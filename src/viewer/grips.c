#include "viewer/grips.h"

#include "core/constants.h"

static const double TURN_STEP = 5 * PI / 180;
// In units.
static const double TURN_ARM = 30, LEAST_SIDE = 26;

static void add(Grips *grips, Grip grip) {
    if (grips->count < MOST_GRIPS) {
        grips->items[grips->count++] = grip;
    }
}

// A side that is too short for three grips has only its middle one. Grips stand off from a thin
// box, so that it can still be held by its body.
static void add_corners(Grips *grips, const Item *item, double unit) {
    const Point half = {fmax(item->size.x, LEAST_SIDE * unit) / 2,
                        fmax(item->size.y, LEAST_SIDE * unit) / 2};
    const bool roomy = fmin(item->size.x, item->size.y) >= LEAST_SIDE * unit;
    for (int x = -1; x <= 1; x++) {
        for (int y = -1; y <= 1; y++) {
            if ((x != 0) != (y != 0) || (x != 0 && roomy)) {
                const Point at = item_to_scene(item, (Point){x * half.x, y * half.y});
                add(grips, (Grip){GRIP_CORNER, at, .side = {x, y}});
            }
        }
    }
}

static void add_length(Grips *grips, const Item *item, const char *key, double direction) {
    const Point own = point_turned((Point){section_numbers(item->section, key)[0], 0}, direction);
    add(grips, (Grip){GRIP_LENGTH, item_to_scene(item, own), .key = key});
}

static void add_vertices(Grips *grips, const Item *item) {
    const Numbers points = item->shape->points;
    for (size_t k = 0; k < points.count / 2 && points.count / 2 < MOST_GRIPS; k++) {
        const Point at = item_to_scene(item, point_of(points.values + 2 * k));
        add(grips, (Grip){GRIP_VERTEX, at, .vertex = k});
    }
}

// Beyond the other grips: ahead of a source, beside a box's longer side, and above all else.
static void add_turn(Grips *grips, const Item *item, double unit) {
    const bool ahead = !item->shape || (item->form == FORM_BOX && item->size.x < item->size.y);
    double farthest = item->shape ? 0 : TURN_ARM * unit;
    for (size_t k = 0; k < grips->count; k++) {
        const Point own = item_from_scene(item, grips->items[k].at);
        farthest = fmax(farthest, ahead ? own.x : own.y);
    }
    const double arm = farthest + TURN_ARM * unit;
    add(grips, (Grip){.role = GRIP_TURN,
                      .at = item_to_scene(item, ahead ? (Point){arm, 0} : (Point){0, arm})});
}

Grips grips_of(const Item *item, double unit) {
    Grips grips = {0};
    switch (item->form) {
    case FORM_LINE:
        add(&grips, (Grip){GRIP_END, item->from, .key = "from"});
        add(&grips, (Grip){GRIP_END, item->to, .key = "to"});
        break;
    case FORM_BOX:
        add_corners(&grips, item, unit);
        break;
    case FORM_DISC:
        for (int quarter = 0; quarter < 4; quarter++) {
            add_length(&grips, item, "radius", quarter * PI / 2);
        }
        break;
    case FORM_RING:
        add_length(&grips, item, "outer_radius", PI / 2);
        add_length(&grips, item, "inner_radius", 0);
        break;
    case FORM_POLYGON:
        add_vertices(&grips, item);
        break;
    case FORM_BEAM:
        add_length(&grips, item, "waist", PI / 2);
        add_length(&grips, item, "waist", -PI / 2);
        break;
    default:
        break;
    }
    if (item->turns) {
        add_turn(&grips, item, unit);
    }
    return grips;
}

// An edit of one item that is being made.
typedef struct {
    Edit edit;
    const Scenario *scenario;
    const Item *item;
    Drag drag;
} Change;

static void change_lengths(Change *change, LengthChange lengths) {
    edit_change_lengths(&change->edit, change->scenario, change->item->kind, change->item->section,
                        lengths);
}

static void shift_key(Change *change, const char *key, Point old, Point shift) {
    change_lengths(change, (LengthChange){key, (const double[]){old.x, old.y},
                                          (const double[]){old.x + shift.x, old.y + shift.y}, 2});
}

static Point key_point(const Change *change, const char *key) {
    return point_of(section_numbers(change->item->section, key));
}

// In whole steps, along axes that are turned by `angle`.
static Point travel(Drag drag, double angle) {
    const Point way = point_turned(point_difference(drag.end, drag.start), -angle);
    return (Point){snapped_to(way.x, drag.step), snapped_to(way.y, drag.step)};
}

static void move_body(Change *change) {
    const Item *item = change->item;
    const Point shift = travel(change->drag, 0);
    if (item->form == FORM_FIXED || item->form == FORM_WAVE) {
        return;
    }
    if (section_has(item->section, "from")) {
        shift_key(change, "from", key_point(change, "from"), shift);
        shift_key(change, "to", key_point(change, "to"), shift);
    } else {
        shift_key(change, section_has(item->section, "position") ? "position" : "center",
                  item->center, shift);
    }
}

static void turn(Change *change) {
    const Item *item = change->item;
    const Point from = item_from_scene(item, change->drag.start);
    const Point to = item_from_scene(item, change->drag.end);
    const double angle = item->angle + atan2(to.y, to.x) - atan2(from.y, from.x);
    edit_change_angle(&change->edit, change->scenario, item->kind, item->section, item->angle,
                      remainder(snapped_to(angle, TURN_STEP), 2 * PI));
}

// No length is dragged below half a step, unless it was there already.
static double growth(double length, double wanted, double step) {
    return fmax(wanted, fmin(step / 2 - length, 0));
}

// The opposite side stays where it is.
static void move_corner(Change *change, Point side) {
    const Item *item = change->item;
    const double step = change->drag.step;
    const Point way = travel(change->drag, item->angle);
    const Point grown = {growth(item->size.x, side.x * way.x, step),
                         growth(item->size.y, side.y * way.y, step)};
    Point shift = point_turned((Point){side.x * grown.x / 2, side.y * grown.y / 2}, item->angle);
    shift = (Point){snapped_to(shift.x, step / 100), snapped_to(shift.y, step / 100)};
    if (!section_has(item->section, "from")) {
        shift_key(change, "size", item->size, grown);
        shift_key(change, "center", item->center, shift);
        return;
    }
    const Point from = key_point(change, "from"), to = key_point(change, "to");
    const Point outwards = {(to.x >= from.x ? 1 : -1) * grown.x / 2,
                            (to.y >= from.y ? 1 : -1) * grown.y / 2};
    shift_key(change, "from", from, point_difference(shift, outwards));
    shift_key(change, "to", to, point_sum(shift, outwards));
}

// Only a line source may lie at a slant.
static void move_end(Change *change, const char *key) {
    const Item *item = change->item;
    const bool slants = item->kind == SECTION_SOURCE && !section_has(item->section, "direction");
    Point shift = travel(change->drag, 0);
    shift.x = slants || item->from.x != item->to.x ? shift.x : 0;
    shift.y = slants || item->from.y != item->to.y ? shift.y : 0;
    shift_key(change, key, key_point(change, key), shift);
}

static void change_length(Change *change, const char *key) {
    const Drag drag = change->drag;
    const Point center = change->item->center;
    const double old = section_numbers(change->item->section, key)[0];
    const double way = point_distance(drag.end, center) - point_distance(drag.start, center);
    const double new = old + growth(old, snapped_to(way, drag.step), drag.step);
    change_lengths(change, (LengthChange){key, &old, &new, 1});
}

static void move_vertex(Change *change, size_t vertex) {
    const Numbers old = change->item->shape->points;
    const Point shift = travel(change->drag, change->item->angle);
    double new[2 * MOST_GRIPS];
    memcpy(new, old.values, old.count * sizeof *new);
    new[2 * vertex] += shift.x;
    new[2 * vertex + 1] += shift.y;
    change_lengths(change, (LengthChange){"points", old.values, new, old.count});
}

Edit grip_edit(const Scenario *scenario, const Item *item, const Grip *grip, Drag drag) {
    Change change = {.scenario = scenario, .item = item, .drag = drag};
    switch (grip->role) {
    case GRIP_BODY:
        move_body(&change);
        break;
    case GRIP_TURN:
        turn(&change);
        break;
    case GRIP_CORNER:
        move_corner(&change, grip->side);
        break;
    case GRIP_END:
        move_end(&change, grip->key);
        break;
    case GRIP_LENGTH:
        change_length(&change, grip->key);
        break;
    case GRIP_VERTEX:
        move_vertex(&change, grip->vertex);
        break;
    }
    return change.edit;
}
