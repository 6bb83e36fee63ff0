#include "viewer/handle.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/format.h"
#include "geometry/geometry.h"
#include "scenario/value.h"
#include "sources/beam.h"

enum { LENGTH_DIGITS = 10 };

static void add_place(Handle *handle, const char *key, const double place[AXES_3D]) {
    handle->keys[handle->key_count] = key;
    memcpy(handle->places[handle->key_count++], place, sizeof handle->places[0]);
}

// A plane wave has no place, nor has the source of a band diagram.
static Handle source_handle(const Source *source) {
    Handle handle = {.kind = "source", .section = &source->section};
    if (source->kind == SOURCE_POINT || source->kind == SOURCE_BEAM) {
        add_place(&handle, "position", source->position);
    } else if (source_has_ends(source)) {
        add_place(&handle, "from", source->from);
        add_place(&handle, "to", source->to);
    }
    return handle;
}

static Handle shape_handle(const Shape *shape) {
    Handle handle = {.kind = "shape", .section = &shape->section, .shape = shape};
    if (section_has(handle.section, "from")) {
        add_place(&handle, "from", section_numbers(handle.section, "from"));
        add_place(&handle, "to", section_numbers(handle.section, "to"));
    } else {
        add_place(&handle, "center", shape->center);
    }
    return handle;
}

// From a source's place to the end of its marker. A beam that is seen face on is held by its
// middle.
static SlicePoint marker_spread(const Source *source, Slice slice) {
    double half[AXES_3D] = {0};
    if (source->kind == SOURCE_BEAM &&
        (source->direction.sign == 0 || source->direction.axis != slice.normal)) {
        beam_half_span(source, half);
    }
    return slice_flatten(slice, half);
}

static double distance_to_source(const Source *source, const Handle *handle, Slice slice,
                                 const double point[AXES_3D]) {
    const SlicePoint first = slice_flatten(slice, handle->places[0]);
    const SlicePoint last = slice_flatten(slice, handle->places[handle->key_count - 1]);
    double along[AXES_2D], off[AXES_2D], length = 0, projection = 0;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double spread = marker_spread(source, slice).at[axis];
        const double from = first.at[axis] - spread;
        along[axis] = last.at[axis] + spread - from;
        off[axis] = slice_flatten(slice, point).at[axis] - from;
        length += along[axis] * along[axis];
        projection += along[axis] * off[axis];
    }
    const double share = length > 0 ? fmin(fmax(projection / length, 0), 1) : 0;
    return hypot(off[AXIS_X] - share * along[AXIS_X], off[AXIS_Y] - share * along[AXIS_Y]);
}

Handle handle_at(const Scenario *scenario, const Grid *grid, Slice slice,
                 const double point[AXES_3D], double reach) {
    Handle nearest = {0};
    for (size_t k = 0; k < scenario->source_count; k++) {
        const Source *source = &scenario->sources[k];
        Handle handle = source_handle(source);
        handle.kind = scenario->port_count > 0 ? "port" : handle.kind;
        const double distance =
            handle.key_count ? distance_to_source(source, &handle, slice, point) : NAN;
        if (distance <= reach) {
            nearest = handle;
            reach = distance;
        }
    }
    size_t shape;
    const bool on_shape =
        !nearest.kind && shape_at_point(scenario, grid, point, &shape) && shape != NO_SHAPE;
    const bool is_layer =
        on_shape &&
        strcasecmp(section_value(&scenario->shapes[shape].section, "type"), "layer") == 0;
    return on_shape && !is_layer ? shape_handle(&scenario->shapes[shape]) : nearest;
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

bool text_uses_parameter(const Scenario *scenario, const char *item, size_t length) {
    for (size_t k = 0; k < scenario->parameter_count; k++) {
        const char *name = scenario->parameters[k].name;
        const size_t size = strlen(name);
        for (size_t at = 0; at + size <= length; at++) {
            if (strncasecmp(item + at, name, size) == 0 && !is_name_character(item[at + size]) &&
                (at == 0 || !is_name_character(item[at - 1]))) {
                return true;
            }
        }
    }
    return false;
}

char *handle_override(const Handle *handle, const Scenario *scenario, size_t key,
                      const double shift[AXES_3D]) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return NULL;
    }
    fprintf(stream, "%s.%s.%s=", handle->kind, handle->section->name, handle->keys[key]);
    const char *item = section_value(handle->section, handle->keys[key]);
    for (Axis axis = AXIS_X; axis < domain_axes(&scenario->domain); axis++) {
        item += strspn(item, ", \t");
        const size_t length = value_item_length(item);
        const double moved = handle->places[key][axis] + shift[axis];
        const bool cancelled = fabs(moved) < 1e-12 * fabs(shift[axis]);
        fputs(axis == AXIS_X ? "" : ", ", stream);
        if (!text_uses_parameter(scenario, item, length)) {
            fputs(format_quantity(cancelled ? 0 : moved, "m", LENGTH_DIGITS).text, stream);
        } else if (shift[axis] == 0) {
            fprintf(stream, "%.*s", (int)length, item);
        } else {
            fprintf(stream, "%.*s %c %s", (int)length, item, shift[axis] < 0 ? '-' : '+',
                    format_quantity(fabs(shift[axis]), "m", LENGTH_DIGITS).text);
        }
        item += length;
    }
    if (fclose(stream) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
