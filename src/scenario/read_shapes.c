// [shape] sections.
#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "scenario/reader.h"

static void read_corners(const Reader *reader, Form *form, Shape *shape) {
    double from[AXES_3D], to[AXES_3D];
    reader_vector(reader, form, "from", from);
    reader_vector(reader, form, "to", to);
    for (Axis axis = AXIS_X; axis < reader->axes; axis++) {
        shape->center[axis] = (from[axis] + to[axis]) / 2;
        shape->size[axis] = fabs(to[axis] - from[axis]);
    }
}

// A shape that touches an open side goes on through its layers, so a box that is larger than the
// domain is endless.
static void read_layer(const Reader *reader, Form *form, Shape *shape) {
    static const double OVERHANG = 0.25; // of the domain, on each side
    const Domain *domain = &reader->scenario->domain;
    const Axis normal =
        form_has(form, "axis") ? (Axis)form_word(form, "axis") : domain_axes(domain) - 1;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        shape->center[axis] = domain->center[axis];
        shape->size[axis] = (1 + 2 * OVERHANG) * domain->size[axis];
    }
    const bool begins = form_has(form, "from"), ends = form_has(form, "to");
    const double from = form_number(form, "from"), to = form_number(form, "to");
    const double reach = shape->size[normal] / 2, middle = domain->center[normal];
    const double low = begins ? from : fmin(middle, to) - reach;
    const double high = ends ? to : fmax(middle, from) + reach;
    shape->center[normal] = (low + high) / 2;
    shape->size[normal] = fabs(high - low);
    if (normal == AXIS_Z && reader->axes == AXES_2D) {
        reader_only_3d(reader, form, "axis");
    } else if (form->sound && !(begins || ends)) {
        form_refuse(form, "to", "needs 'from', 'to' or both");
    } else if (form->sound && !(begins && ends) &&
               domain->boundary[normal][SIDE_LOW] == BOUNDARY_PERIODIC) {
        form_refuse(form, begins ? "from" : "to",
                    "the domain is periodic along %c, so the layer needs both 'from' and 'to', or "
                    "another 'axis'",
                    "xyz"[normal]);
    }
}

// In 3-D a shape has its length along z from exactly one key.
static void read_height(const Reader *reader, Form *form, Shape *shape) {
    const bool has_three = form_value(form, "size")->count == AXES_3D;
    reader_only_3d(reader, form, "height");
    if (shape->kind == SHAPE_SPHERE) {
        reader_only_3d(reader, form, "type");
        shape->size[AXIS_Z] = shape->size[AXIS_X];
    } else if (reader->axes != AXES_3D) {
        reader_vector(reader, form, "size", (double[AXES_3D]){0});
    } else if (has_three && shape->kind != SHAPE_RECTANGLE) {
        form_refuse(form, "size",
                    "this shape is flat; give two lengths, and the third as 'height'");
    } else if (!form_has(form, "height")) {
        if (form->sound && !has_three && !form_has(form, "from")) {
            form_refuse(form, "",
                        "is flat, and the domain is 3-D; give its length along z as 'height'%s",
                        form_has(form, "radius") ? ", or use 'type = sphere'" : "");
        }
    } else if (has_three || form_has(form, "from")) {
        form_refuse(form, "height", "'%s' gives the length along z already; keep one of the two",
                    has_three ? "size" : "to");
    } else {
        shape->size[AXIS_Z] = form_number(form, "height");
    }
}

static void read_sidewall(const Reader *reader, Form *form, Shape *shape) {
    reader_only_3d(reader, form, "sidewall");
    reader_only_3d(reader, form, "drawn_at");
    const double lean = PI / 2 - form_number(form, "sidewall");
    if (form->sound && form_has(form, "sidewall") && fabs(lean) > 1e-9) {
        shape->taper = tan(lean);
        shape->drawn_at = (form_word(form, "drawn_at") - 1) / 2.0;
    }
}

// A length of 0 makes a sheet.
static void read_sheet(const Reader *reader, Form *form, Shape *shape) {
    static const double TOKEN_THICKNESS = 1e-7; // of the domain's longest side
    const double *domain = reader->scenario->domain.size;
    const bool is_box = shape->kind == SHAPE_RECTANGLE;
    const Axis end = is_box || form_has(form, "height") ? reader->axes : AXIS_X;
    for (Axis axis = is_box ? AXIS_X : AXIS_Z; axis < end && form->sound; axis++) {
        if (shape->size[axis] == 0 && shape->is_sheet) {
            form_refuse(form, form_has(form, "to") ? "to" : "size",
                        "the shape has no length along %c and none along %c; a sheet may lack only "
                        "one",
                        "xyz"[shape->across], "xyz"[axis]);
        } else if (shape->size[axis] == 0) {
            shape->is_sheet = true;
            shape->across = axis;
            shape->size[axis] =
                TOKEN_THICKNESS * fmax(fmax(domain[AXIS_X], domain[AXIS_Y]), domain[AXIS_Z]);
            shape->taper = 0;
        }
    }
}

static void read_ring(Form *form, Shape *shape) {
    shape->inner_radius = form_number(form, "inner_radius");
    shape->outer_radius = form_number(form, "outer_radius");
    if (form->sound && shape->inner_radius >= shape->outer_radius) {
        form_refuse(form, "inner_radius", "it must be less than outer_radius, %s",
                    value_phrase(shape->outer_radius, DIMENSION_LENGTH).text);
    }
    form_numbers(form, "arc", shape->arc, COUNT_OF(shape->arc));
    const double span = shape->arc[1] - shape->arc[0];
    if (form->sound && (span == 0 || fabs(span) > 2 * PI + 1e-9)) {
        form_refuse(form, "arc", "the two angles must differ, by at most 360°");
    }
    // From 270° to 90° passes through 0°.
    if (fabs(span) > 2 * PI - 1e-9) {
        shape->arc[1] = shape->arc[0] + 2 * PI;
    } else if (span < 0) {
        shape->arc[1] += 2 * PI;
    }
}

// The length that 1 stands for in a column: the header's unit or the key's, which must agree.
static double column_unit(Form *form, double in_header) {
    const double in_key = form_number(form, "unit");
    if (form->sound && in_key == 0 && in_header == 0) {
        form_refuse(form, "file", "it needs 'unit' as well, as in 'unit = um'");
    } else if (in_key > 0 && in_header > 0 && fabs(in_key / in_header - 1) > 1e-9) {
        form_refuse(form, "unit", "the table's header gives %s; make them agree",
                    value_phrase(in_header, DIMENSION_LENGTH).text);
    }
    return in_key > 0 ? in_key : in_header;
}

static Numbers read_vertex_table(Reader *reader, Form *form) {
    static const TableLayout layout = {
        .names = {"x", "y"}, .dimensions = {DIMENSION_LENGTH, DIMENSION_LENGTH}, .least_rows = 3};
    Table table;
    if (!reader_table(reader, form, &layout, &table)) {
        return (Numbers){0};
    }
    double *points = pool_allocate(&reader->scenario->pool, 2 * table.row_count, sizeof *points);
    for (size_t column = 0; points && column < 2 && form->sound; column++) {
        const double unit = column_unit(form, table.units[column]);
        for (size_t row = 0; row < table.row_count; row++) {
            points[2 * row + column] = table.columns[column][row] * unit;
        }
    }
    return (Numbers){points, points ? 2 * table.row_count : 0};
}

static bool lies_on_a_line(Numbers points) {
    const double *first = points.values;
    double along[2] = {0};
    for (const double *point = first; point < first + points.count; point += 2) {
        const double x = point[0] - first[0], y = point[1] - first[1];
        if (fabs(along[0] * y - along[1] * x) > 1e-12 * fabs(along[0] * x + along[1] * y)) {
            return false;
        }
        if (along[0] == 0 && along[1] == 0) {
            along[0] = x;
            along[1] = y;
        }
    }
    return true;
}

static Numbers read_polygon(Reader *reader, Form *form) {
    const char *key = form_has(form, "file") ? "file" : "points";
    const Value *listed = form_value(form, "points");
    Numbers points = form_has(form, "file")
                         ? read_vertex_table(reader, form)
                         : (Numbers){pool_copy(&reader->scenario->pool, listed->numbers,
                                               listed->count, sizeof(double)),
                                     listed->count};
    if (!form->sound || !points.values || points.count == 0) {
        return (Numbers){0};
    }
    const double *last = points.values + points.count - 2;
    if (points.count % 2 != 0) {
        form_refuse(form, key, "there are %zu numbers; give an x and a y for each vertex",
                    points.count);
    } else if (lies_on_a_line(points)) {
        form_refuse(form, key, "the vertices lie on one line; make them enclose an area");
    } else if (last[0] == points.values[0] && last[1] == points.values[1]) {
        points.count -= 2;
    }
    form_means(form, "points file unit", hash_numbers(0, points));
    return points;
}

// Adds to a running total, and tells whether that took it past the limit.
static bool passes(double *total, double amount, double limit) {
    const bool was_within = *total <= limit;
    *total += amount;
    return was_within && *total > limit;
}

static void read_repeats(Reader *reader, Form *form, Shape *shape) {
    double repeat[AXES_3D], copies = 1;
    form_numbers(form, "repeat", repeat, AXES_3D);
    form_numbers(form, "pitch", shape->pitch, AXES_3D);
    if (reader->axes == AXES_2D) {
        reader_vector(reader, form, "repeat", repeat);
        reader_vector(reader, form, "pitch", shape->pitch);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        shape->repeat[axis] = (int64_t)fmax(repeat[axis], 1);
        copies *= (double)shape->repeat[axis];
        if (form->sound && repeat[axis] > 1 && shape->pitch[axis] == 0) {
            form_refuse(form, "pitch", "the copies along %c would coincide; give a step there",
                        "xyz"[axis]);
        }
    }
    if (passes(&reader->copies, copies, LIMIT_COPIES)) {
        form_refuse(form, "repeat", "takes the copies of all shapes past the limit of %d",
                    LIMIT_COPIES);
    } else if (passes(&reader->vertices, copies * (double)shape->points.count / 2,
                      LIMIT_ALL_VERTICES)) {
        form_refuse(form, "repeat", "takes the vertices of all polygons past the limit of %d",
                    LIMIT_ALL_VERTICES);
    } else if (shape->kind == SHAPE_WIRE &&
               passes(&reader->wire_segments, copies * ((double)shape->points.count / AXES_3D - 1),
                      LIMIT_WIRE_SEGMENTS)) {
        form_refuse(form, "points", "takes the segments of all wires past the limit of %d",
                    LIMIT_WIRE_SEGMENTS);
    }
}

bool reader_reserve_shapes(Reader *reader, size_t more) {
    Scenario *scenario = reader->scenario;
    reader->added_shapes += more;
    const size_t needed = reader->document.counts[SECTION_SHAPE] + reader->added_shapes;
    if (needed > reader->shape_room) {
        reader->shape_room = 2 * needed;
        Shape *shapes = pool_allocate(&scenario->pool, reader->shape_room, sizeof *shapes);
        scenario->shapes =
            shapes ? memcpy(shapes, scenario->shapes, scenario->shape_count * sizeof *shapes)
                   : scenario->shapes;
    }
    return !scenario->pool.failed;
}

void read_shape(Reader *reader, Form *form) {
    static const ShapeKind kinds[] = {
        SHAPE_RECTANGLE, SHAPE_ELLIPSE, SHAPE_ELLIPSE,   SHAPE_RING,     SHAPE_POLYGON,
        SHAPE_IMAGE,     SHAPE_SPHERE,  SHAPE_RECTANGLE, SHAPE_LAYOUT,   SHAPE_MESH,
        SHAPE_VOXELS,    SHAPE_WIRE,    SHAPE_RECTANGLE, SHAPE_RECTANGLE};
    Scenario *scenario = reader->scenario;
    Shape *shape = &scenario->shapes[scenario->shape_count++];
    *shape = (Shape){.section = form_section(form, &scenario->pool),
                     .kind = kinds[form_word(form, "type")],
                     .angle = form_number(form, "angle")};
    reader_vector(reader, form, "center", shape->center);
    form_numbers(form, "size", shape->size, AXES_3D);
    const bool is_layer = form->type && strcmp(form->type, "layer") == 0;
    const bool is_design = form->type && strcmp(form->type, "design") == 0;
    if (is_layer) {
        read_layer(reader, form, shape);
    } else if (shape->kind == SHAPE_WIRE) {
        read_wire(reader, form, shape);
    } else if (form_has(form, "radius")) {
        shape->size[AXIS_X] = shape->size[AXIS_Y] = 2 * form_number(form, "radius");
    } else if (form_has(form, "from")) {
        read_corners(reader, form, shape);
    } else if (shape->kind == SHAPE_RING) {
        read_ring(form, shape);
    } else if (shape->kind == SHAPE_POLYGON) {
        shape->points = read_polygon(reader, form);
    } else if (shape->kind == SHAPE_IMAGE) {
        shape->bitmap = reader_image(reader, form);
    }
    reader_only_3d(reader, form, "rotate");
    if (shape->kind == SHAPE_VOXELS || is_design) {
        reader_vector(reader, form, "size", shape->size);
        read_turn(reader, form, shape);
    } else if (!is_layer && shape->kind != SHAPE_MESH && shape->kind != SHAPE_WIRE) {
        read_height(reader, form, shape);
        read_sidewall(reader, form, shape);
        read_turn(reader, form, shape);
    }
    read_sheet(reader, form, shape);
    form_means(form, shape->kind == SHAPE_WIRE ? "center" : "center size from to radius height",
               hash_numbers(hash_numbers(0, (Numbers){shape->center, AXES_3D}),
                            (Numbers){shape->size, AXES_3D}));
    read_repeats(reader, form, shape);
    if (shape->kind == SHAPE_LAYOUT) {
        read_layout(reader, form, shape);
    } else if (shape->kind == SHAPE_MESH) {
        read_mesh(reader, form, shape);
    }
    shape->material = reader_use_material(reader, form, "material");
    if (shape->kind == SHAPE_VOXELS) {
        read_voxels(reader, form);
    } else if (is_design) {
        read_design(reader, form);
    }
}
