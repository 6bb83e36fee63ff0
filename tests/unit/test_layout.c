// GDSII files give the outlines that they stand for, or a clear error.
#include <unistd.h>

#include "core/constants.h"
#include "geometry/outline.h"
#include "scenario/loops.h"
#include "unit/gds_writer.h"
#include "unit/reading.h"

static char path[] = "/tmp/fdtd-layout-XXXXXX";

static int make_file(void **state) {
    (void)state;
    return close(mkstemp(path));
}

static int remove_file(void **state) {
    (void)state;
    return unlink(path);
}

static FILE *begin_file(const char *cell) {
    FILE *file = gds_begin(fopen(path, "wb"));
    gds_begin_cell(file, cell);
    return file;
}

static void next_cell(FILE *file, const char *cell) {
    gds_end_cell(file);
    gds_begin_cell(file, cell);
}

static void end_file(FILE *file) {
    gds_end_cell(file);
    gds_end(file);
}

// Line 6 names the file, and line 7 the layer.
static const char *scene_of(const char *file) {
    static char text[512];
    snprintf(text, sizeof text,
             "[domain]\nsize = 10, 10 um\n[shape a]\ntype = layout\nmaterial = pec\nfile = %s\n"
             "layer = 1/0\n",
             file);
    return text;
}

// In nm.
typedef struct {
    Vertices store;
    Polygon polygon;
    double area, perimeter, closed_gap;
    size_t loops;
} Outline;

static void read_outline(const char *file, Overrides overrides, Outline *outline) {
    Report report = {0};
    Scenario *scenario = NULL;
    if (scenario_parse("t.ini", scene_of(file), overrides, &scenario, &report) != STATUS_OK) {
        fail_msg("%s", report.messages.items[0].text);
    }
    const Shape *shape = scenario->shapes;
    *outline = (Outline){.loops = shape->layout.loop_count, .closed_gap = shape->layout.closed_gap};
    assert_true(outline_of_shape(shape, 0, &outline->store, &outline->polygon));
    for (size_t k = 0; k < 2 * outline->store.count; k++) {
        outline->store.items[k / 2].at[k % 2] *= 1e9;
    }
    for (size_t k = 0; k < outline->store.count; k++) {
        const double *a = outline->store.items[k].at, *b = polygon_next(outline->polygon, k)->at;
        outline->area += (a[0] - b[0]) * ((a[1] + b[1]) / 2 - outline->store.items->at[1]);
        outline->perimeter += hypot(b[0] - a[0], b[1] - a[1]);
    }
    scenario_free(scenario);
}

static void assert_within(double found, double expected, double tolerance) {
    if (!(fabs(found - expected) <= tolerance)) {
        fail_msg("%.12g is not %.12g", found, expected);
    }
}

static void assert_outline(Overrides overrides, size_t loops, double area, double perimeter) {
    Outline outline;
    read_outline(path, overrides, &outline);
    assert_int_equal(outline.loops, loops);
    assert_within(outline.area, area, 1e-6 * area);
    assert_within(outline.perimeter, perimeter, 1e-6 * perimeter);
    LIST_FREE(&outline.store);
}

// Whether any polygon holds a point, by the angles of its edges, and how far the nearest edge is.
static bool any_holds(const Loops *polygons, double complex point, double *clearance) {
    bool holds = false;
    *clearance = INFINITY;
    for (size_t k = 0; k < polygons->ends.count; k++) {
        const size_t first = loop_start(polygons, k), end = polygons->ends.items[k];
        double angle = 0;
        for (size_t n = first; n < end; n++) {
            const double complex a = polygons->points.items[n] - point;
            const double complex b = polygons->points.items[n + 1 < end ? n + 1 : first] - point;
            const double share = -dot_product(a, b - a) / fmax(dot_product(b - a, b - a), 1e-30);
            const double complex foot = a + fmin(fmax(share, 0), 1) * (b - a);
            *clearance = fmin(*clearance, sqrt(dot_product(foot, foot)));
            angle += atan2(cross_product(a, b), dot_product(a, b));
        }
        holds |= fabs(angle) > PI;
    }
    return holds;
}

// Beside the middle of each expected edge, and of each that was found, both must agree.
static void assert_covers(const Outline *outline, const Loops *expected, double tolerance) {
    const size_t count = expected->points.count;
    size_t compared = 0;
    for (size_t k = 0; count > 0 && k < count - 1 + outline->store.count; k++) {
        double complex a, b;
        if (k < count - 1) {
            a = expected->points.items[k], b = expected->points.items[k + 1];
        } else {
            const double *from = outline->store.items[k + 1 - count].at;
            const double *to = polygon_next(outline->polygon, k + 1 - count)->at;
            a = from[0] + I * from[1], b = to[0] + I * to[1];
        }
        for (int side = -1; side <= 1 && a != b; side += 2) {
            const double complex at =
                (a + b) / 2 + 1.5 * side * tolerance * I * (b - a) / cabs(b - a);
            double clearance;
            const bool holds = any_holds(expected, at, &clearance);
            if (clearance > tolerance &&
                holds != polygon_contains(outline->polygon, creal(at), cimag(at))) {
                fail_msg("(%g, %g) is on the wrong side", creal(at), cimag(at));
            }
            compared += clearance > tolerance;
        }
    }
    assert_true(compared > outline->store.count);
}

static Loops read_polygons(const char *name, double complex turn, double complex center) {
    Loops polygons = {0};
    FILE *file = fopen(name, "r");
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        for (char *next = line; *next != '\n';) {
            const double x = strtod(next, &next), y = strtod(next, &next);
            assert_true(LIST_PUSH(&polygons.points, center + turn * (x + I * y)));
        }
        assert_true(LIST_PUSH(&polygons.ends, (uint32_t)polygons.points.count));
    }
    free(line);
    fclose(file);
    return polygons;
}

// KLayout rounds the sides of paths to 1 nm.
static void files_give_what_their_libraries_flatten_them_to(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"tests/data/layouts/gdstk.gds", "tests/data/layouts/gdstk.txt"},
        {"tests/data/layouts/klayout.gds", "tests/data/layouts/klayout.txt"}};
    EACH(file, files) {
        for (int moved = 0; moved < 2; moved++) {
            Outline outline;
            read_outline((*file)[0],
                         moved ? SET("shape.a.angle=25", "shape.a.center=123.4, -56.7 nm",
                                     "domain.size=14, 14 um")
                               : NO_OVERRIDES,
                         &outline);
            Loops expected = read_polygons((*file)[1], cexp(25 * PI / 180 * moved * I),
                                           moved * (123.4 - 56.7 * I));
            assert_covers(&outline, &expected, 1);
            loops_free(&expected);
            LIST_FREE(&outline.store);
        }
    }
}

// On so coarse a lattice, most edges meet in vertices or lie along each other.
static void random_triangles_are_merged(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= 150; round++) {
        uint64_t seed = round * 0x9E3779B97F4A7C15U;
        Loops triangles = {0};
        FILE *file = begin_file("top");
        while (triangles.ends.count < 2 + round % 9) {
            double xy[6];
            for (int k = 0; k < 6; k++) {
                xy[k] = 500.0 * (double)random_below(&seed, 3 + round % 5);
            }
            const double complex points[] = {xy[0] + I * xy[1], xy[2] + I * xy[3],
                                             xy[4] + I * xy[5]};
            if (loop_area(points, 3) != 0) {
                gds_polygon(file, 1, xy, 3);
                assert_true(loops_add(&triangles, points, 3));
            }
        }
        end_file(file);
        Outline outline;
        read_outline(path, NO_OVERRIDES, &outline);
        assert_covers(&outline, &triangles, 1);
        // No edge is left within the union.
        for (size_t k = 0; k < outline.store.count; k++) {
            const double *a = outline.store.items[k].at, *b = polygon_next(outline.polygon, k)->at;
            const double complex way = b[0] - a[0] + I * (b[1] - a[1]);
            const double complex right = a[0] + I * a[1] + way * (0.41 - 1e-3 * I / cabs(way));
            assert_true(cabs(way) < 1 || !any_holds(&triangles, right, &(double){0}));
        }
        loops_free(&triangles);
        LIST_FREE(&outline.store);
    }
}

static void pieces_leave_no_seam_but_a_real_gap_stays(void **state) {
    (void)state;
    for (int gap = -50; gap <= 2; gap += gap < 0 ? 50 : 1) {
        FILE *file = begin_file("top");
        gds_rectangle(file, 1, -1000, 0, 0, 500);
        gds_rectangle(file, 1, 1000, 0, gap, 500);
        end_file(file);
        for (int angle = 0; angle < 2; angle++) {
            assert_outline(SET(angle ? "shape.a.angle=33" : "shape.a.angle=0"), gap == 2 ? 2 : 1,
                           gap == 2 ? 1998 * 500 : 2000 * 500, gap == 2 ? 5996 : 5000);
        }
        Outline outline;
        read_outline(path, NO_OVERRIDES, &outline);
        assert_within(outline.closed_gap * 1e9, gap == 1, 1e-6);
        LIST_FREE(&outline.store);
    }
}

// The squares of a checkerboard touch in their corners.
static void repeats_and_periods_are_merged_too(void **state) {
    (void)state;
    FILE *file = begin_file("top");
    gds_rectangle(file, 1, 0, 0, 100, 100);
    gds_rectangle(file, 1, 100, 100, 200, 200);
    end_file(file);
    assert_outline(SET("shape.a.repeat=5, 1", "shape.a.pitch=100, 0 nm"), 1, 1e5, 1600);
    assert_outline(SET("shape.a.repeat=3, 3", "shape.a.pitch=200, 200 nm"), 9, 18e4, 7200);
    assert_outline(SET("domain.size=200, 1000 nm", "domain.boundary_x=periodic"), 1, 2e4, 800);
}

static void layers_and_datatypes_are_chosen(void **state) {
    (void)state;
    FILE *file = begin_file("top");
    gds_rectangle(file, 1, 0, 0, 100, 100);
    gds_rectangle(file, 40000, 0, 200, 100, 500);
    for (int node = 0; node < 2; node++) {
        gds_mark(file, node ? NODE : BOX);
        GDS(file, LAYER, 1);
        GDS(file, BOXTYPE, 7);
        GDS(file, XY, 200, 0, 400 + 99 * node, 0);
        GDS(file, XY, 400, 100, 200, 100, 200, 0);
        gds_mark(file, ENDEL);
    }
    gds_end_cell(file);
    gds_mark(file, ENDLIB);
    fwrite((char[999]){0}, 1, 999, file);
    fclose(file);
    assert_outline(NO_OVERRIDES, 1, 1e4, 400);
    assert_outline(SET("shape.a.layer=1/7"), 1, 2e4, 600);
    assert_outline(SET("shape.a.layer=1"), 2, 3e4, 1000);
    assert_outline(SET("shape.a.layer=1 / 0, 40000"), 2, 4e4, 1200);
    assert_one_error(scene_of(path), SET("shape.a.layer=1/0, 1/2"), "layer",
                     "cell 'top' has nothing on layer 1/2; it has 1/0, 1/7, 40000/0");
    static const char *const faulty[] = {"shape.a.layer=WG", "shape.a.layer=1/", "shape.a.layer=-1",
                                         "shape.a.layer=65536", "shape.a.layer=1.0"};
    EACH(setting, faulty) {
        assert_one_error(scene_of(path), SET(*setting), "layer", "as in '1/0'");
    }
}

static void add_reference(FILE *file, const char *cell, int flags, double magnification,
                          double angle) {
    gds_mark(file, SREF);
    gds_text(file, SNAME, cell);
    GDS(file, STRANS, flags);
    GDS(file, MAG, magnification);
    GDS(file, ROTATION, angle);
    GDS(file, XY, 0, 0);
    gds_mark(file, ENDEL);
}

// The domain holds only the place that the bar must reach.
static void absolute_flags_ignore_the_cells_above(void **state) {
    (void)state;
    for (int flags = 0; flags <= 6; flags += 2) {
        FILE *file = begin_file("bar");
        gds_rectangle(file, 1, 1000, -10, 1100, 10);
        next_cell(file, "middle");
        add_reference(file, "bar", flags, 2, 180);
        next_cell(file, "top");
        add_reference(file, "middle", 0, 3, 90);
        end_file(file);
        const double scale = flags & 4 ? 2 : 6;
        char center[64];
        snprintf(center, sizeof center,
                 flags & 2 ? "domain.center=%g, 0 nm" : "domain.center=0, %g nm", -1050 * scale);
        assert_outline(SET(center, "domain.size=1, 1 um"), 1, 2000 * scale * scale, 240 * scale);
    }
}

// 30,000² arrays of 300² squares each.
static void only_the_part_of_a_chip_in_the_domain_is_flattened(void **state) {
    (void)state;
    FILE *file = begin_file("square");
    gds_rectangle(file, 1, 0, 0, 100, 100);
    next_cell(file, "block");
    gds_array(file, "square", 300, 0, 200);
    next_cell(file, "top");
    gds_array(file, "block", 30000, -9e8, 60000);
    end_file(file);
    assert_outline(SET("domain.size=1, 1 um", "domain.center=600000.05, -300000.15 um"), 25, 25e4,
                   1e4);
    assert_outline(
        SET("domain.size=400, 400 nm", "domain.center=150, 150 nm", "domain.boundary=periodic"), 4,
        4e4, 1600);
}

// The box around each line meets most others.
static void a_long_slanted_grating_is_within_the_limits(void **state) {
    (void)state;
    FILE *file = begin_file("top");
    for (int k = -2500; k < 2500; k++) {
        gds_rectangle(file, 1, -30000, 10 * k, 30000, 10 * k + 4);
    }
    end_file(file);
    assert_outline(SET("domain.size=100, 100 um", "shape.a.angle=40"), 5000, 5000 * 24e4,
                   5000 * 120008.0);
}

static void assert_refused(const char *cause) {
    assert_one_error(scene_of(path), NO_OVERRIDES, "t.ini:6", cause);
}

static void a_wrong_cell_lists_those_that_exist(void **state) {
    (void)state;
    FILE *file = begin_file("ring");
    gds_rectangle(file, 1, 0, 0, 100, 100);
    next_cell(file, "mzi");
    add_reference(file, "ring", 0, 1, 0);
    next_cell(file, "odd\n%s\033");
    end_file(file);
    assert_refused("2 top cells, so 'cell' must name one: 'mzi', 'odd?%s?'");
    assert_one_error(
        scene_of(path), SET("shape.a.cell=Ring"), "cell",
        "no cell 'Ring', but has 'ring'; top cells: 'mzi', 'odd?%s?'; other cells: 'ring'");
    assert_outline(SET("shape.a.cell=ring"), 1, 1e4, 400);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    FILE *file = begin_file("square");
    gds_rectangle(file, 1, 0, 0, 100, 100);
    next_cell(file, "top");
    gds_array(file, "square", 2, 0, 200);
    const long size = ftell(file) + 8;
    end_file(file);
    assert_outline(NO_OVERRIDES, 4, 4e4, 1600);
    for (long length = size - 1; length >= 0; length--) {
        assert_int_equal(truncate(path, length), 0);
        assert_refused("is truncated");
    }
}

static void other_formats_are_named(void **state) {
    (void)state;
    static const char *const starts[][2] = {
        {"%SEMI-OASIS\r\n", "OASIS"}, {"\x1f\x8b\x08\x08", "gzip"}, {"x,y\n1,2\n", "not GDSII"}};
    EACH(start, starts) {
        FILE *file = fopen(path, "wb");
        fputs((*start)[0], file);
        fclose(file);
        assert_refused((*start)[1]);
    }
}

static void damage_is_named(void **state) {
    (void)state;
    static const struct {
        GdsRecord element, record;
        double value;
        const char *cause;
    } faults[] = {{PATH, PATHTYPE, 3, "a path's type"},     {SREF, MAG, -1, "magnification"},
                  {AREF, COLROW, 1, "too short"},           {BOUNDARY, XY, 1, "part of a point"},
                  {BOUNDARY, BGNSTR, 0, "lacks its ENDEL"}, {AREF, LAYER, 1, "number of points"}};
    EACH(fault, faults) {
        FILE *file = begin_file("top");
        gds_mark(file, fault->element);
        gds_text(file, SNAME, "other");
        GDS(file, XY, 0, 0);
        GDS(file, fault->record, fault->value);
        gds_mark(file, ENDEL);
        end_file(file);
        assert_refused(fault->cause);
    }
}

// Each cell holds an array of the one before it.
static void write_nest(int levels, int count, double pitch, const char *innermost_holds) {
    FILE *file = begin_file("0");
    gds_rectangle(file, 1, 0, 0, 100, 100);
    if (innermost_holds) {
        add_reference(file, innermost_holds, 0, 1, 0);
    }
    for (int level = 1; level <= levels; level++) {
        char names[2][16];
        snprintf(names[0], sizeof names[0], "%d", level - 1);
        snprintf(names[1], sizeof names[1], "%d", level);
        next_cell(file, names[1]);
        gds_array(file, names[0], count, 0, pitch);
    }
    end_file(file);
}

static void cycles_and_explosions_are_refused(void **state) {
    (void)state;
    write_nest(3, 1, 0, "2");
    assert_refused("contains itself");
    write_nest(3, 1, 0, "3");
    assert_refused("form a cycle");
    write_nest(5000, 1, 0, NULL);
    assert_refused("nested more than 200 deep");
    write_nest(100, 2, 1, NULL);
    assert_refused("past the limit");
    write_nest(4, 30000, 1, NULL);
    assert_refused("past the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_give_what_their_libraries_flatten_them_to),
        cmocka_unit_test(random_triangles_are_merged),
        cmocka_unit_test(pieces_leave_no_seam_but_a_real_gap_stays),
        cmocka_unit_test(repeats_and_periods_are_merged_too),
        cmocka_unit_test(layers_and_datatypes_are_chosen),
        cmocka_unit_test(absolute_flags_ignore_the_cells_above),
        cmocka_unit_test(only_the_part_of_a_chip_in_the_domain_is_flattened),
        cmocka_unit_test(a_long_slanted_grating_is_within_the_limits),
        cmocka_unit_test(a_wrong_cell_lists_those_that_exist),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(other_formats_are_named),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(cycles_and_explosions_are_refused),
    };
    return cmocka_run_group_tests(tests, make_file, remove_file);
}
