// Shapes and materials in a plane.
#include "media_scene.h"

// 40 by 40 cells of 1 mm. The text of each test continues the [domain] section.
static const char PREAMBLE[] = "[source s]\ntype = point\nposition = 0, 0\nfrequency = 1 GHz\n"
                               "[material two]\nepsilon = 2\n[material five]\nepsilon = 5\n"
                               "[domain]\nsize = 40, 40 mm\ncell = 1 mm\n";
#define open_scene(...) open_after(PREAMBLE, __VA_ARGS__)

// At the site that lies x, y millimetres from the centre.
static double complex response_at(Slot slot, double x, double y) {
    const Grid *grid = &scene.model.grid;
    const double i = grid_index(grid, slot, AXIS_X, x * 1e-3);
    const double j = grid_index(grid, slot, AXIS_Y, y * 1e-3);
    assert_true(fabs(i - round(i)) + fabs(j - round(j)) < 1e-6);
    return response((Site){(int32_t)round(i), (int32_t)round(j), 0, slot});
}

// The integral of ε - 1 over the domain, in mm².
static double excess(void) {
    const Box box = grid_domain_box(&scene.model.grid, SLOT_EZ);
    double sum = 0;
    for (int64_t j = box.from[AXIS_Y]; j < box.to[AXIS_Y]; j++) {
        for (int64_t i = box.from[AXIS_X]; i < box.to[AXIS_X]; i++) {
            sum += creal(response((Site){(int32_t)i, (int32_t)j, 0, SLOT_EZ})) - 1;
        }
    }
    return sum;
}

static void shapes_keep_their_area(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double area;
    } shapes[] = {
        {"type = rectangle\nsize = 7.3, 11.9 mm", 7.3 * 11.9},
        {"type = circle\nradius = 9.1 mm", PI * 9.1 * 9.1},
        {"type = ellipse\nsize = 21, 5 mm", PI * 10.5 * 2.5},
        {"type = ring\ninner_radius = 6 mm\nouter_radius = 9 mm", PI * 45},
        {"type = ring\ninner_radius = 6 mm\nouter_radius = 9 mm\narc = 10, 130", PI * 15},
        {"type = polygon\npoints = 0, 0, 9, 0, 9, 3, 3, 3, 3, 9, 0, 9 mm", 45},
        {"type = polygon\npoints = -6, -6, 6, 6, 6, -6, -6, 6 mm", 72},
        {"type = circle\nradius = 1.5 mm\nrepeat = 3, 2\npitch = 4.1, 3.7 mm", 6 * PI * 2.25},
    };
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        for (int angle = 0; angle <= 90; angle += 18) {
            open_scene("[shape a]\nmaterial = two\ncenter = %g, 0 mm\nangle = %d\n%s",
                       angle * 0.013, angle, shapes[k].keys);
            assert_close(excess(), shapes[k].area, 5e-4);
        }
    }
}

static void a_face_fills_its_cell_exactly(void **state) {
    (void)state;
    for (int step = 0; step <= 8; step++) {
        const double fill = step / 8.0;
        const char *const shape = "type = rectangle\nmaterial = five\nfrom = -9 mm, -1 m";
        open_scene("smoothing = diagonal\n[shape a]\n%s\nto = %g mm, 1 m", shape, fill - 0.5);
        assert_close(response_at(SLOT_EZ, 0, 3), 1 + 4 * fill, 1e-6);
        open_scene("polarization = te\n[shape a]\n%s\nto = %g mm, 1 m", shape, fill);
        assert_close(response_at(SLOT_HX, 0.5, 3), 1 / (fill / 5 + 1 - fill), 1e-6);
        assert_close(response_at(SLOT_HY, 0, 3.5), 5 - 2 * (1 - fill) * (1 - fill), 1e-5);
    }
}

static void a_slanted_face_mixes_both_means(void **state) {
    (void)state;
    open_scene("polarization = te\n[shape a]\ntype = polygon\nmaterial = five\n"
               "points = -5.5, -12, 6.5, 12, -15, 0 mm");
    assert_close(response_at(SLOT_HX, 0.5, 0), 1 / (0.8 * 0.6 + 0.2 / 3), 1e-5);
}

static void shapes_that_share_a_cell_leave_no_gap(void **state) {
    (void)state;
    const double ends[] = {0.2, 0.4, 7};
    for (size_t k = 0; k < COUNT_OF(ends); k++) {
        open_scene("[shape a]\ntype = rectangle\nmaterial = five\nfrom = -9, -9 mm\nto = %g, 9 mm\n"
                   "[shape b]\ntype = rectangle\nmaterial = two\nfrom = 0.2, -9 mm\nto = 9, 9 mm",
                   ends[k]);
        const double beyond = 0.8 * 0.8 / 2; // of the tent's weight
        assert_close(response_at(SLOT_EZ, 0, 0), (1 - beyond) * 5 + beyond * 2, 1e-5);
    }
}

static void a_hole_cut_by_a_later_shape_has_its_area(void **state) {
    (void)state;
    open_scene("[shape a]\ntype = circle\nmaterial = two\nradius = 9 mm\n"
               "[shape b]\ntype = circle\nmaterial = vacuum\nradius = 7.6 mm\ncenter = 1.3, 0 mm");
    assert_close(excess(), PI * (81 - 7.6 * 7.6), 1e-4);
}

static void only_what_touches_the_edge_continues(void **state) {
    (void)state;
    open_scene("[shape a]\ntype = rectangle\nmaterial = two\nfrom = 5, 5 mm\nto = 20, 20 mm\n"
               "[shape b]\ntype = rectangle\nmaterial = five\nfrom = -19.9, 0 mm\nto = 0, 9 mm\n"
               "[shape c]\ntype = rectangle\nmaterial = five\nsize = 60, 4 mm\nangle = 90\n"
               "center = 0, -33 mm");
    assert_close(response_at(SLOT_EZ, 30, 10), 2, 1e-6);
    assert_close(response_at(SLOT_EZ, 35, 35), 2, 1e-6);
    assert_close(response_at(SLOT_EZ, 30, 5), 1.5, 1e-6);
    assert_close(response_at(SLOT_EZ, -21, 5), 1, 1e-6);
    assert_close(response_at(SLOT_EZ, 1, -35), 5, 1e-6);
    assert_int_equal(scene.report.messages.count, 0);
}

static void periodic_sides_wrap_shapes(void **state) {
    (void)state;
    const char *const shape = "boundary = periodic\n[shape a]\nmaterial = two";
    open_scene("%s\ntype = circle\nradius = 5 mm\ncenter = 99, -61.3 mm", shape);
    assert_close(excess(), PI * 25, 1e-5);
    assert_close(response_at(SLOT_EZ, -19, -19), 2, 1e-6);
    open_scene("%s\ntype = rectangle\nsize = 3.3 mm, 1 km", shape);
    assert_close(excess(), 3.3 * 40, 1e-5);
    open_scene("%s\ntype = rectangle\nsize = 1 m, 2 mm\nangle = 45", shape);
    assert_close(excess(), 2 * 40 * sqrt(2), 1e-4);
    open_scene("%s\ntype = circle\nradius = 1 m", shape);
    assert_close(excess(), 1600, 1e-6);
}

static void without_smoothing_a_site_has_one_material(void **state) {
    (void)state;
    open_scene("smoothing = off\n[shape a]\ntype = rectangle\nmaterial = five\nsize = 6, 4.6 mm");
    assert_close(excess(), 4 * 6 * 5, 1e-6);
    assert_close(response_at(SLOT_EZ, 0, 2), 5, 1e-6);
}

static void permeability_is_mixed_like_permittivity(void **state) {
    (void)state;
    open_scene("[material m]\nmu = 3\n[shape a]\ntype = rectangle\nmaterial = m\nsize = 6, 9 mm");
    assert_close(response_at(SLOT_HX, 3, 0.5), 1.5, 1e-6);
    assert_close(response_at(SLOT_HY, 0.5, 0), 3, 1e-6);
}

static void a_pole_that_two_materials_share_is_stepped_once(void **state) {
    (void)state;
    open_scene("background = a\n[material a]\nlorentz = 1, 5, 1 GHz\n"
               "[material b]\nlorentz = 3, 5, 1 GHz\n"
               "[shape half]\ntype = rectangle\nfrom = 0, -1 m\nto = 1, 1 m\nmaterial = b");
    const Problem *problem = &scene.model.problem;
    assert_int_equal(problem->pole_count, problem->medium_count);
    assert_close(response_at(SLOT_EZ, 0, 0),
                 (response_at(SLOT_EZ, -5, 0) + response_at(SLOT_EZ, 5, 0)) / 2, 1e-5);
}

static void every_kind_of_loss_and_pole_is_mixed(void **state) {
    (void)state;
    const char *const materials[] = {
        "conductivity = 0.3 S/m", "drude = 1.5 GHz, 0.2 GHz", "lorentz = 2, 1.4 GHz, 0.1 GHz",
        "debye = 9, 80 ps\nconductivity = 0.1 S/m\nlorentz = 1, 5 GHz, 0\ndebye2 = 3, 1 ps"};
    for (size_t k = 0; k < COUNT_OF(materials); k++) {
        open_scene("polarization = te\nbackground = two\n[material m]\nepsilon = 3\n%s\n"
                   "[shape a]\ntype = polygon\nmaterial = m\n"
                   "points = -5.5, -12, 6.5, 12, -15, 12, -15, -12 mm",
                   materials[k]);
        const Material *material = &scene.scenario->materials[scene.scenario->shapes[0].material];
        const double complex inside = material_epsilon(material, FREQUENCY);
        const double complex along = (inside + 2) / 2, across = 2 / (1 / inside + 0.5);
        assert_close(response_at(SLOT_HX, -9.5, 0), inside, 2e-4);
        assert_close(response_at(SLOT_HY, -15, 0.5), along, 2e-4);
        assert_close(response_at(SLOT_HX, 0.5, 0), 1 / (0.8 / across + 0.2 / along), 5e-4);
    }
}

static void a_metal_is_mixed_only_at_upright_faces(void **state) {
    (void)state;
    open_scene("polarization = te\n[material m]\ndrude = 3 GHz, 0\n[shape a]\ntype = polygon\n"
               "material = m\npoints = -5.4, -12, 6.6, 12, -15, 12, -15, -12 mm");
    assert_close(response_at(SLOT_HX, 0.5, 0), -8, 1e-4);
    assert_close(response_at(SLOT_HX, 0.5, -1), 1, 1e-6);
    assert_close(response_at(SLOT_HY, -15, 0.5), -3.5, 1e-4);
}

static void a_film_has_few_media_and_long_runs(void **state) {
    (void)state;
    open_scene("boundary_x = periodic\n[material m]\ndrude = 3 GHz, 0\n"
               "[shape a]\ntype = rectangle\nmaterial = m\nsize = 1 m, 6.4 mm");
    const Problem *problem = &scene.model.problem;
    assert_int_equal(problem->medium_count, 2);
    assert_int_equal(problem->run_count, 7);
    assert_int_equal(problem->pole_state_count, 2 * 7 * 40);
    const MediaBytes bytes = media_bytes(scene.scenario, &scene.model.grid, FREQUENCY);
    assert_true(bytes.pole_state >= (double)(problem->pole_state_count * sizeof(Real)));
}

static void plain_dielectrics_need_one_array(void **state) {
    (void)state;
    open_scene("[shape a]\ntype = circle\nmaterial = two\nradius = 5 mm");
    const Problem *problem = &scene.model.problem;
    assert_true(!problem->inverse_material[SLOT_HX] && !problem->inverse_material[SLOT_HY] &&
                !problem->conductance[SLOT_EZ]);
    assert_close(media_bytes(scene.scenario, &scene.model.grid, FREQUENCY).coefficients,
                 sizeof(Real) * (double)lattice_length(&problem->lattice), 0);
}

static void a_conductor_on_grid_lines_closes_them(void **state) {
    (void)state;
    const char *const metals[] = {"pec", "m\n[material m]\nconductivity = 6e7 S/m"};
    for (size_t k = 0; k < 2 * COUNT_OF(metals); k++) {
        const char *const smoothing = k % 2 ? "on" : "off";
        const char *const shape = "[shape a]\ntype = rectangle\nfrom = 3, 3 mm\nto = 8, 8 mm";
        open_scene("smoothing = %s\n%s\nmaterial = %s", smoothing, shape, metals[k / 2]);
        assert_true(isinf(creal(response_at(SLOT_EZ, 3, 3))));
        assert_true(isinf(creal(response_at(SLOT_EZ, 8, 5))));
        assert_close(response_at(SLOT_EZ, 9, 5), 1, 1e-6);
        assert_close(response_at(SLOT_HY, 8.5, 5), 1, 1e-6);
        open_scene("polarization = te\nsmoothing = %s\n%s\nmaterial = %s", smoothing, shape,
                   metals[k / 2]);
        assert_true(isinf(creal(response_at(SLOT_HX, 3.5, 8))));
        assert_true(isinf(creal(response_at(SLOT_HY, 3, 3.5))));
        assert_close(response_at(SLOT_HX, 8.5, 8), 1, 1e-6);
        assert_close(response_at(SLOT_EZ, 8.5, 5.5), 1, 1e-6);
    }
}

static void the_time_step_follows_the_materials(void **state) {
    (void)state;
    const double vacuum = 1e-3 / (SPEED_OF_LIGHT * sqrt(2)), plasma = 2 * PI * 2e11;
    open_scene("background = m\n[material m]\nepsilon = 0.25");
    assert_close(material_stable_step(scene.scenario, 0, &scene.model.grid), vacuum / 2, 1e-9);
    open_scene("[material m]\ndrude = 200 GHz, 1 GHz\n"
               "[shape a]\ntype = circle\nmaterial = m\nradius = 5 mm");
    assert_close(material_stable_step(scene.scenario, 0, &scene.model.grid),
                 1 / hypot(1 / vacuum, plasma / 2), 1e-9);
}

static void warnings_name_the_shape(void **state) {
    (void)state;
    const char *const disc = "type = circle\nmaterial = two\nradius";
    open_scene("[shape speck]\n%s = 0.3 mm", disc);
    assert_one_warning("'speck' is 600 µm thick");
    open_scene("[shape away]\n%s = 3 mm\ncenter = 24, 0 mm", disc);
    assert_one_warning("'away' lies outside");
    open_scene("[shape under]\n%s = 3 mm\n[shape over]\n%s = 3 mm", disc, disc);
    assert_one_warning("'under' is hidden");
    open_scene("[shape sliver]\ntype = polygon\nmaterial = pec\npoints = 2, 2, 15, 9, 15, 9.5 mm");
    assert_one_warning("moved to the nearest lines");
}

static void shape_at_point_finds_the_topmost_shape(void **state) {
    (void)state;
    open_scene("boundary_x = periodic\n[shape a]\ntype = rectangle\nmaterial = two\n"
               "size = 1 m, 8 mm\n[shape b]\ntype = ring\nmaterial = five\ncenter = 19, 0 mm\n"
               "inner_radius = 1 mm\nouter_radius = 3 mm");
    const Shape *shapes = scene.scenario->shapes;
    size_t found;
    const struct {
        double point[AXES_2D];
        const Shape *shape;
    } cases[] = {{{0, 0}, &shapes[0]},      {{19e-3, 0}, &shapes[0]}, {{17e-3, 0}, &shapes[1]},
                 {{-19e-3, 0}, &shapes[1]}, {{0, 4e-3}, NULL},        {{0, 9e-3}, NULL}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        assert_true(shape_at_point(scene.scenario, &scene.model.grid, cases[k].point, &found));
        assert_ptr_equal(found == NO_SHAPE ? NULL : &shapes[found], cases[k].shape);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_keep_their_area),
        cmocka_unit_test(a_face_fills_its_cell_exactly),
        cmocka_unit_test(a_slanted_face_mixes_both_means),
        cmocka_unit_test(shapes_that_share_a_cell_leave_no_gap),
        cmocka_unit_test(a_hole_cut_by_a_later_shape_has_its_area),
        cmocka_unit_test(only_what_touches_the_edge_continues),
        cmocka_unit_test(periodic_sides_wrap_shapes),
        cmocka_unit_test(without_smoothing_a_site_has_one_material),
        cmocka_unit_test(permeability_is_mixed_like_permittivity),
        cmocka_unit_test(a_pole_that_two_materials_share_is_stepped_once),
        cmocka_unit_test(every_kind_of_loss_and_pole_is_mixed),
        cmocka_unit_test(a_metal_is_mixed_only_at_upright_faces),
        cmocka_unit_test(a_film_has_few_media_and_long_runs),
        cmocka_unit_test(plain_dielectrics_need_one_array),
        cmocka_unit_test(a_conductor_on_grid_lines_closes_them),
        cmocka_unit_test(the_time_step_follows_the_materials),
        cmocka_unit_test(warnings_name_the_shape),
        cmocka_unit_test(shape_at_point_finds_the_topmost_shape),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
