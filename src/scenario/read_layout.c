// The shape `layout`. What its cell draws in the domain is merged into one outline, together with
// its repeats and periodic images in the plane, so that no face is left where they abut.
#include <errno.h>
#include <sys/stat.h>

#include "core/constants.h"
#include "scenario/gds_flatten.h"
#include "scenario/polygon_union.h"
#include "scenario/reader.h"

// Rounding to the database unit leaves gaps of up to √2 units between pieces that should abut. No
// gap is closed that is wider than the second, as a share of the domain's longer side.
static const double GAP_UNITS = 1.5, GAP_OF_DOMAIN = 1e-3;
// The outline is kept this far past an open side or a wall, as a share of the domain.
static const double MARGIN = 0.01;
// A layout that is longer than this many periods is cut to the domain instead of wrapped into it.
static const double WRAPPED_PERIODS = 2;

// Along x or y, in database units from the shape's centre.
typedef struct {
    double from, to; // the domain
    double margin;
    double period; // or 0
    double pitch;
    int64_t repeat;
    double low, high; // the extent of the layout's first copy
} Span;

static Span span_of(const Domain *domain, const Shape *shape, const Flattener *flattener,
                    Axis axis) {
    const double unit = flattener->library->unit, size = domain->size[axis] / unit;
    const double middle = (domain->center[axis] - shape->center[axis]) / unit;
    const bool periodic = domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC;
    return (Span){middle - size / 2,
                  middle + size / 2,
                  (periodic ? 0 : MARGIN * size) + 2 * shape_sidewall_reach(shape) / unit,
                  periodic ? size : 0,
                  shape->pitch[axis] / unit,
                  shape->repeat[axis],
                  flattener->extent.from[axis],
                  flattener->extent.to[axis]};
}

static bool is_cut_to_period(const Span *span) {
    return span->period > 0 && span->high - span->low > WRAPPED_PERIODS * span->period;
}

// Where one copy goes along an axis, and the stretch that it may fill.
typedef struct {
    double shift, from, to;
} Place;

typedef LIST(Place) Places;

// Adds the periodic images of the copy at a shift. False past the limit, or if memory ran out.
static bool add_images(const Span *span, double shift, Places *places) {
    const double from = span->from - span->margin, to = span->to + span->margin;
    if (span->period == 0) {
        return LIST_PUSH(places, (Place){shift, from, to});
    }
    const bool cut = is_cut_to_period(span);
    const double first = ceil((from - (cut ? span->to : span->high + shift)) / span->period);
    const double last = floor((to - (cut ? span->from : span->low + shift)) / span->period);
    bool added = (double)places->count + last - first < LIMIT_COPIES;
    for (int k = 0; added && k <= last - first; k++) {
        const double image = (first + k) * span->period;
        const Place place = {shift + image, cut ? fmax(from, span->from + image) : from,
                             cut ? fmin(to, span->to + image) : to};
        added = place.from >= place.to || LIST_PUSH(places, place);
    }
    return added;
}

static bool add_copies(const Span spans[AXES_2D], Flattener *flattener) {
    Places places[AXES_2D] = {0};
    bool added = true;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        for (int64_t k = 0; k < spans[axis].repeat && added; k++) {
            added = add_images(&spans[axis], (double)k * spans[axis].pitch, &places[axis]) ||
                    complain(flattener->complaint, "it has too many copies and periodic images");
        }
    }
    for (size_t k = 0; k < places[AXIS_X].count * places[AXIS_Y].count && added; k++) {
        const Place x = places[AXIS_X].items[k % places[AXIS_X].count];
        const Place y = places[AXIS_Y].items[k / places[AXIS_X].count];
        added = flattener_add(flattener, x.shift + I * y.shift,
                              (Extent){{x.from, y.from}, {x.to, y.to}});
    }
    LIST_FREE(&places[AXIS_X]);
    LIST_FREE(&places[AXIS_Y]);
    return added;
}

// The width of equal rectangles, one for each piece, that have the outline's area and perimeter.
static double thickness_of(const Loops *loops) {
    double area = 0, perimeter = 0, pieces = 0;
    for (size_t k = 0; k < loops->ends.count; k++) {
        const double complex *points = loops->points.items + loop_start(loops, k);
        const size_t count = loops->ends.items[k] - loop_start(loops, k);
        const double own = loop_area(points, count);
        area += own;
        perimeter += loop_perimeter(points, count);
        pieces += own > 0;
    }
    const double quarter = perimeter / pieces / 4, slack = quarter * quarter - area / pieces;
    return slack > 0 ? area / pieces / (quarter + sqrt(slack)) : quarter;
}

static void keep_outline(const PolygonUnion *merged, double unit, Pool *pool, MergedLayout *kept) {
    const Loops *loops = &merged->loops;
    double *points = pool_allocate(pool, 2 * loops->points.count, sizeof *points);
    for (size_t k = 0; points && k < 2 * loops->points.count; k++) {
        points[k] = unit * point_along(loops->points.items[k / 2], (int)(k % 2));
    }
    kept->points = (Numbers){points, points ? 2 * loops->points.count : 0};
    kept->hash = hash_numbers(0, kept->points);
    kept->layout.closed_gap = unit * merged->widest_gap;
    if (loops->ends.count > 0) {
        kept->layout.ends = pool_copy(pool, loops->ends.items, loops->ends.count, sizeof(uint32_t));
        kept->layout.loop_count = loops->ends.count;
        kept->layout.thickness = unit * thickness_of(loops);
        kept->hash =
            hash_bytes(kept->hash, loops->ends.items, loops->ends.count * sizeof(uint32_t));
    }
}

static bool merge(Scenario *scenario, const Shape *shape, Flattener *flattener,
                  MergedLayout *kept) {
    const Domain *domain = &scenario->domain;
    const double unit = flattener->library->unit;
    const double side = fmax(domain->size[AXIS_X], domain->size[AXIS_Y]);
    kept->layout = (Layout){.thickness = side, .missing_cell = flattener->missing_cell};
    Span spans[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        spans[axis] = span_of(domain, shape, flattener, axis);
        kept->layout.from[axis] = shape->center[axis] + unit * spans[axis].low;
        kept->layout.to[axis] = shape->center[axis] + unit * spans[axis].high;
        kept->layout.cut_to_period |= is_cut_to_period(&spans[axis]);
    }
    PolygonUnion merged = {0};
    const bool sound =
        add_copies(spans, flattener) &&
        polygon_union(&flattener->polygons, fmin(GAP_UNITS, GAP_OF_DOMAIN * side / unit), &merged,
                      flattener->complaint);
    if (sound) {
        keep_outline(&merged, unit, &scenario->pool, kept);
    }
    loops_free(&merged.loops);
    return sound;
}

static bool read_outline(Reader *reader, Form *form, const Shape *shape, Contents *contents) {
    const GdsLibrary *library = contents->library;
    Complaint complaint = {0};
    LayerChoice layers;
    Flattener flattener = {library, &layers, .angle = shape->angle * 180 / PI,
                           .most_vertices = LIMIT_ALL_VERTICES - reader->vertices, &complaint};
    if (!gds_select_cell(library, form_value(form, "cell")->text, &flattener.cell, &complaint)) {
        return form_refuse(form, form_has(form, "cell") ? "cell" : "file", "%s", complaint.text);
    }
    if (!layers_parse(form_value(form, "layer")->text, &layers, &complaint) ||
        !gds_check_layers(library, flattener.cell, &layers, &complaint)) {
        return form_refuse(form, "layer", "%s", complaint.text);
    }
    const bool sound = flattener_start(&flattener) &&
                       merge(reader->scenario, shape, &flattener, &contents->merged);
    contents->merged.vertices = flattener.vertices;
    flattener_free(&flattener);
    return sound || form_refuse(form, "file", "%s", complaint.text);
}

static const GdsLibrary *load_library(Form *form, const char *path, Pool *pool) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        form_refuse(form, "file", "there is no file '%s'; paths count from the scenario's folder",
                    phrase_excerpt(path).text);
        return NULL;
    }
    if (facts.st_size > LIMIT_LAYOUT_BYTES) {
        form_refuse(form, "file", "the file is larger than the limit of %d MiB",
                    LIMIT_LAYOUT_BYTES >> 20);
        return NULL;
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        form_refuse(form, "file", "cannot open the file: %s", strerror(errno));
        return NULL;
    }
    Complaint complaint = {0};
    GdsLibrary library;
    const bool sound = gds_read(file, pool, &library, &complaint) ||
                       form_refuse(form, "file", "%s", complaint.text);
    fclose(file);
    return sound ? pool_copy(pool, &library, 1, sizeof library) : NULL;
}

// Shapes that name the same file share its library. NULL if the file is faulty.
static Contents *contents_of(Reader *reader, Form *form) {
    const char *path = reader_path(reader, form, "file");
    if (!path || reader->scenario->pool.failed || !reader_list_file(reader, path)) {
        return NULL;
    }
    const size_t number = reader->files.count - 1;
    Contents *contents = &reader->contents.items[number];
    if (reader->cached) {
        *contents = reader->cached[number];
    }
    for (size_t k = number; k-- > 0 && !contents->library;) {
        if (strcmp(reader->files.items[k], path) == 0) {
            contents->library = reader->contents.items[k].library;
        }
    }
    if (!contents->library) {
        contents->library = load_library(form, path, &reader->scenario->pool);
    }
    return contents->library ? contents : NULL;
}

// Of all that the outline depends on and a sweep may change.
static uint64_t hash_request(const Domain *domain, const Shape *shape, const Form *form) {
    const char *cell = form_value(form, "cell")->text;
    uint64_t hash = hash_text(hash_text(0, form_value(form, "layer")->text), cell ? cell : "");
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double numbers[] = {domain->center[axis],       domain->size[axis],
                                  shape->center[axis],        shape->angle,
                                  shape->pitch[axis],         (double)shape->repeat[axis],
                                  shape_sidewall_reach(shape)};
        hash = hash_bytes(hash, numbers, sizeof numbers);
    }
    return hash;
}

void read_layout(Reader *reader, Form *form, Shape *shape) {
    const Domain *domain = &reader->scenario->domain;
    Contents *contents = contents_of(reader, form);
    if (!contents || !form->sound || !form_value(form, "layer")->text ||
        !(domain->size[AXIS_X] > 0 && domain->size[AXIS_Y] > 0)) {
        return;
    }
    const uint64_t request = hash_request(domain, shape, form);
    if (contents->merged.request != request && !read_outline(reader, form, shape, contents)) {
        return;
    }
    contents->merged.request = request;
    reader->vertices += contents->merged.vertices;
    shape->points = contents->merged.points;
    shape->layout = contents->merged.layout;
    shape->angle = shape->pitch[AXIS_X] = shape->pitch[AXIS_Y] = 0;
    shape->repeat[AXIS_X] = shape->repeat[AXIS_Y] = 1;
    form_means(form, "file layer cell", contents->merged.hash);
}
