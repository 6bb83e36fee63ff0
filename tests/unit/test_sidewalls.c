// Slanted sidewalls, against the closed forms of their volumes and sections.
#include "geometry/scanner.h"
#include "media_scene.h"

static const char PREAMBLE[] = "[source s]\ntype = point\nposition = 0, 0, 0\nfrequency = 1 GHz\n"
                               "[material two]\nepsilon = 2\n"
                               "[domain]\nsize = 14, 14, 8 mm\ncell = 1 mm\npml_cells = 6\n"
                               "smoothing = off\n[shape a]\nmaterial = two\n";
#define open_scene(...) open_after(PREAMBLE, __VA_ARGS__)

// Of the shape in a cube of 1 mm with this lowest corner, in mm³. `normals` is the mean of n nᵀ.
static double measure(double x, double y, double z, double normals[AXES_3D][AXES_3D]) {
    const Bounds box = {{x * 1e-3, y * 1e-3, z * 1e-3},
                        {(x + 1) * 1e-3, (y + 1) * 1e-3, (z + 1) * 1e-3}};
    const Region all = region_of_geometry(&scene.model.own_geometry);
    const SiteBox site = middle_box(&box);
    BoxScanner scanner = {.geometry = &scene.model.own_geometry};
    RegionStore store = {0};
    Region region;
    assert_true(region_clip(&all, box, &store, &region));
    double inside = region.background != NO_SHAPE, total = 1;
    if (region.count > 0) {
        assert_true(scanner_start(&scanner, &region, &site));
        scanner_measure_normals(&scanner, normals);
        inside = total = 0;
        for (size_t k = 0; k < scanner.shares.count; k++) {
            total += scanner.shares.items[k].share;
            inside += scanner.shares.items[k].shape != NO_SHAPE ? scanner.shares.items[k].share : 0;
        }
    }
    scanner_free(&scanner);
    region_store_free(&store);
    return inside / total;
}

static double volume(void) {
    double sum = 0;
    for (int n = 0; n < 14 * 14 * 8; n++) {
        const div_t place = div(n / 14, 14);
        sum += measure(n % 14 - 7, place.rem - 7, place.quot - 4, (double[AXES_3D][AXES_3D]){0});
    }
    return sum;
}

// With its faces moved out by s, an outline has the area A + P s + k s². The integral of that over
// the outsets from `low` to `high`, times the height per outset.
static double steiner(double area, double perimeter, double k_inwards, double k_outwards,
                      double low, double high, double height) {
    return height / (high - low) *
           (area * (high - low) + perimeter * (high * high - low * low) / 2 +
            (k_outwards * pow(high, 3) - k_inwards * pow(low, 3)) / 3);
}

static void shapes_keep_their_volume(void **state) {
    (void)state;
    static const char *const levels[] = {"bottom", "middle", "top"};
    const struct {
        const char *keys;
        double area, perimeter, k_inwards, k_outwards;
    } shapes[] = {{"type = box\nsize = 7.3, 5.9 mm\nangle = 25", 7.3 * 5.9, 26.4, 4, PI},
                  {"type = circle\nradius = 4.1 mm", PI * 4.1 * 4.1, PI * 8.2, PI, PI},
                  {"type = ring\ninner_radius = 1.6 mm\nouter_radius = 4.8 mm",
                   PI * (4.8 * 4.8 - 1.6 * 1.6), PI * 12.8, 0, 0},
                  // An L, drawn clockwise.
                  {"type = polygon\npoints = -4, -4, -4, 4, 0, 4, 0, 0, 4, 0, 4, -4 mm", 48, 32,
                   5 - PI / 4, 5 * PI / 4 - 1}};
    for (int n = 0; n < 12; n++) {
        const double angle = n % 2 ? 112 : 70, height = 3.3;
        const double slope = 1 / tan(angle * PI / 180), drawn = height * (n % 3) / 2;
        const double ends[] = {slope * drawn, slope * (drawn - height)};
        open_scene("%s\ncenter = %g, 0.2, %g mm\nheight = 3.3 mm\nsidewall = %g\ndrawn_at = %s",
                   shapes[n / 3].keys, 0.07 * n, 0.11 * n, angle, levels[n % 3]);
        assert_close(volume(),
                     steiner(shapes[n / 3].area, shapes[n / 3].perimeter, shapes[n / 3].k_inwards,
                             shapes[n / 3].k_outwards, fmin(ends[0], ends[1]),
                             fmax(ends[0], ends[1]), height),
                     1e-3);
    }
}

// The guide ends on the domain's edges, and its wall passes through y = 2.5 mm + shift at z = 0.
static void a_guide_keeps_its_trapezoid_through_the_pml(void **state) {
    (void)state;
    const double slope = 1 / tan(75 * PI / 180);
    for (int step = -2; step <= 2; step++) {
        open_scene("type = box\nsize = 14, %g, 4 mm\nsidewall = 75", 5 + 0.2 * step);
        for (int x = -12; x < 12; x += 5) {
            double normals[AXES_3D][AXES_3D];
            assert_close(measure(x, 2, -0.5, normals), 0.5 + 0.1 * step, 1e-6);
            assert_close(normals[AXIS_Y][AXIS_Z], slope / (1 + slope * slope), 1e-6);
            assert_close(measure(x, -2.5, 1.5, normals), (1 + 0.1 * step - 1.75 * slope) / 2, 1e-3);
        }
    }
}

static void a_ridge_ends_where_its_walls_meet(void **state) {
    (void)state;
    open_scene("type = box\nsize = 20, 2.6, 6 mm\ncenter = 0, 0.3, 0.2 mm\nsidewall = 60\n"
               "drawn_at = bottom");
    assert_close(volume(), 14 * 1.3 * 1.3 * sqrt(3), 3e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_keep_their_volume),
        cmocka_unit_test(a_guide_keeps_its_trapezoid_through_the_pml),
        cmocka_unit_test(a_ridge_ends_where_its_walls_meet),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
