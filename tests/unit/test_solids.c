// Shapes and materials in a volume.
#include "grid/site.h"
#include "media_scene.h"

// 20 cells of 1 mm each way. The text of each test continues the [domain] section.
static const char PREAMBLE[] = "[source s]\ntype = point\nposition = 0, 0, 0\nfrequency = 1 GHz\n"
                               "[material two]\nepsilon = 2\n[material five]\nepsilon = 5\n"
                               "[domain]\nsize = 20, 20, 20 mm\ncell = 1 mm\npml_cells = 6\n";
#define open_scene(...) open_after(PREAMBLE, __VA_ARGS__)

static const double BALL = 4 * PI / 3;

// At the site that lies so many millimetres from the centre.
static double complex response_near(Slot slot, const double at[AXES_3D]) {
    const Grid *grid = &scene.model.grid;
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double place = grid_index(grid, slot, axis, at[axis] * 1e-3);
        assert_true(fabs(place - round(place)) < 1e-6);
        index[axis] = (int64_t)round(place);
    }
    return response(site_at(slot, index));
}

static double complex response_at(Component component, double x, double y, double z) {
    return response_near(component_slot(component, scene.model.grid.polarization),
                         (const double[]){x, y, z});
}

static bool is_closed(Component component, double x, double y, double z) {
    return isinf(creal(response_at(component, x, y, z)));
}

// The integral of ε - 1 over the domain, in mm³.
static double excess(void) {
    const Box box = grid_domain_box(&scene.model.grid, SLOT_EZ);
    double sum = 0;
    for (int64_t k = box.from[AXIS_Z]; k < box.to[AXIS_Z]; k++) {
        for (int64_t j = box.from[AXIS_Y]; j < box.to[AXIS_Y]; j++) {
            for (int64_t i = box.from[AXIS_X]; i < box.to[AXIS_X]; i++) {
                sum += creal(response(site_at(SLOT_EZ, (const int64_t[]){i, j, k}))) - 1;
            }
        }
    }
    return sum;
}

// At so low a contrast, both means of ε are the same.
#define FAINT "[material faint]\nepsilon = 1.002\n[shape a]\nmaterial = faint\n"

// Ends on planes of the grid leave Ez no seam to narrow.
static void extruded_shapes_keep_their_volume(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double volume;
    } shapes[] = {
        {"type = box\nsize = 7.3, 11.9, 4 mm\nangle = 25", 7.3 * 11.9 * 4},
        {"type = circle\nradius = 6.1 mm\nheight = 2 mm", PI * 6.1 * 6.1 * 2},
        {"type = ring\ninner_radius = 3 mm\nouter_radius = 6 mm\nheight = 6 mm", PI * 27 * 6},
        {"type = polygon\npoints = 0, 0, 7, 0, 0, 8 mm\nheight = 6 mm", 28 * 6},
        {"type = box\nsize = 2.2, 3, 2 mm\nrepeat = 2, 1, 3\npitch = 4.1, 0, 3 mm", 6 * 13.2},
    };
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        open_scene(FAINT "center = 0.13, 0.2, -1 mm\n%s", shapes[k].keys);
        assert_close(excess() / 0.002, shapes[k].volume, 5e-4);
    }
}

// The seam is narrowed towards the boxes that are half full, which lie 1 / (12 radius) inside.
// That loses up to 1 / (4 radius²) of the volume, give or take the luck of the grid.
static void spheres_keep_their_volume(void **state) {
    (void)state;
    for (int step = 0; step < 8; step++) {
        const double radius = 3.3 + 0.8 * step;
        open_scene(FAINT "type = sphere\ncenter = %g, 0.2, 0.37 mm\nradius = %g mm", step * 0.13,
                   radius);
        assert_close(excess() / 0.002, BALL * pow(radius, 3), 0.4 / (radius * radius));
    }
}

static void a_slab_along_any_axis_fills_its_cells_exactly(void **state) {
    (void)state;
    for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
        for (int step = 0; step <= 8; step++) {
            const double fill = step / 8.0, next = fmin(fill + 0.5, 1);
            double to[] = {99, 99, 99};
            to[normal] = fill;
            open_scene("smoothing = diagonal\n"
                       "[material m]\nepsilon = 5\nmu = 3\n[shape a]\ntype = box\nmaterial = m\n"
                       "from = -99, -99, -99 mm\nto = %g, %g, %g mm",
                       to[0], to[1], to[2]);
            for (Axis field = AXIS_X; field < AXES_3D; field++) {
                double edge[AXES_3D] = {0}, face[] = {0.5, 0.5, 0.5};
                edge[field] = 0.5, face[field] = 0;
                assert_close(response_near(slot_of(PHASE_E, field), edge),
                             field == normal ? 1 / (fill / 5 + 1 - fill) : 1 + 4 * next, 1e-6);
                assert_close(response_near(slot_of(PHASE_H, field), face),
                             field == normal ? 1 / (next / 3 + 1 - next) : 1 + 2 * fill, 1e-6);
            }
        }
    }
}

static void a_flat_face_is_shared_by_the_two_nearest_sites(void **state) {
    (void)state;
    for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
        for (int step = 0; step <= 8; step++) {
            const double x = step / 8.0;
            double to[] = {99, 99, 99}, edge[AXES_3D] = {0};
            to[normal] = x;
            open_scene("[shape a]\ntype = box\nmaterial = five\nfrom = -99, -99, -99 mm\n"
                       "to = %g, %g, %g mm",
                       to[0], to[1], to[2]);
            const Slot slot = slot_of(PHASE_E, next_axis(normal));
            edge[next_axis(normal)] = 0.5;
            assert_close(response_near(slot, edge), 5 - 2 * (1 - x) * (1 - x), 1e-5);
            edge[normal] = 1;
            assert_close(response_near(slot, edge), 1 + 2 * x * x, 1e-5);
        }
    }
}

static void layers_that_share_a_cell_keep_their_loss_and_poles(void **state) {
    (void)state;
    open_scene("[material m]\ndrude = 3 GHz, 0.2 GHz\nconductivity = 0.1 S/m\n"
               "[shape a]\ntype = circle\nmaterial = m\nradius = 5 mm\nheight = 4.4 mm\n"
               "[shape b]\ntype = box\nmaterial = two\nfrom = -7, -7, 2.1 mm\nto = 7, 7, 5 mm");
    const Material *metal = &scene.scenario->materials[scene.scenario->shapes[0].material];
    const double complex epsilon = material_epsilon(metal, FREQUENCY);
    assert_close(response_at(COMPONENT_EX, 0.5, 1, -1), epsilon, 2e-4);
    assert_close(response_at(COMPONENT_EY, 1, 0.5, 2), 0.6 * epsilon + 0.4 * 2, 2e-4);
    assert_close(response_at(COMPONENT_EZ, 1, 1, 2.5), 1 / (0.1 / epsilon + 0.9 / 2), 2e-4);
    const MediaBytes bytes = media_bytes(scene.scenario, &scene.model.grid, FREQUENCY);
    assert_true(bytes.pole_state >= (double)(scene.model.problem.pole_state_count * sizeof(Real)));
}

static void a_sphere_has_its_fill_and_normal(void **state) {
    (void)state;
    // The face passes through the middle of the box, with n² = 1 along the field, and then 0.
    const double fill = 0.5 - 1 / (12 * 9.0);
    open_scene("smoothing = diagonal\n"
               "[shape a]\ntype = sphere\nmaterial = five\ncenter = 0.5, 0, 0 mm\nradius = 9 mm");
    assert_close(response_at(COMPONENT_EX, 9.5, 0, 0), 1 / (fill / 5 + 1 - fill), 2e-3);
    assert_close(response_at(COMPONENT_EX, 0.5, 0, 9), 1 + 4 * fill, 2e-3);
}

static void a_thin_shell_has_its_volume(void **state) {
    (void)state;
    open_scene(FAINT "type = sphere\nradius = 6.3 mm\n"
                     "[shape b]\ntype = sphere\nmaterial = vacuum\nradius = 6.25 mm");
    assert_close(excess() / 0.002, BALL * (pow(6.3, 3) - pow(6.25, 3)), 0.05);
}

static void periodic_sides_wrap_solids(void **state) {
    (void)state;
    open_scene("boundary = periodic\n" FAINT
               "type = sphere\nradius = 8 mm\ncenter = 49, -31.3, 10 mm");
    assert_close(excess() / 0.002, BALL * 512, 4e-3);
    assert_close(response_at(COMPONENT_EZ, -9, -9, -9.5), 1.002, 1e-6);
    open_scene("boundary = periodic\n" FAINT "type = box\nsize = 3.3 mm, 2 mm, 1 km");
    assert_close(excess() / 0.002, 3.3 * 2 * 20, 1e-3);
}

static void only_what_touches_the_edge_continues(void **state) {
    (void)state;
    open_scene("[shape a]\ntype = box\nmaterial = two\nfrom = 5, 5, 5 mm\nto = 10, 10, 10 mm\n"
               "[shape b]\ntype = box\nmaterial = five\nfrom = 3, 3, -9.9 mm\nto = 8, 8, 0 mm\n"
               "[shape c]\ntype = sphere\nmaterial = five\ncenter = -4, -4, -7 mm\nradius = 5 mm");
    assert_close(response_at(COMPONENT_EZ, 14, 14, 14.5), 2, 1e-6);
    assert_close(response_at(COMPONENT_EZ, 7, 5, 14.5), 1.5, 1e-6);
    assert_close(response_at(COMPONENT_EZ, 5, 5, -10.5), 1, 1e-6);
    assert_close(response_at(COMPONENT_EZ, -4, -1, -14.5), 5, 1e-6);
    assert_close(response_at(COMPONENT_EZ, -4, 0, -14.5), 1 + 4 * (0.5 - 1 / 96.0), 2e-3);
    assert_int_equal(scene.report.messages.count, 0);
}

enum { ROW = 14 };

// Along one row that crosses both shapes.
static void read_row(Component component, double complex row[ROW]) {
    const Grid *grid = &scene.model.grid;
    const Slot slot = component_slot(component, POLARIZATION_BOTH);
    double at[AXES_3D];
    for (int k = 0; k < ROW; k++) {
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const bool shifted = (slot_axis(slot) == axis) == component_is_electric(component);
            at[axis] = (axis == AXIS_X ? k - 2 : 2) + (shifted ? 0.5 : 0);
        }
        row[k] = response_near(component_slot(component, grid->polarization), at);
    }
}

static void a_scene_that_is_uniform_along_z_has_the_media_of_a_plane(void **state) {
    (void)state;
    static const char formats[] =
        "[source s]\ntype = point\nposition = 0, 0%s\nfrequency = 1 GHz\n"
        "[material m]\nepsilon = 3\nmu = 2\nlorentz = 2, 1.4 GHz, 0.1 GHz\n"
        "[material n]\nepsilon = 6\nconductivity = 0.2 S/m\n"
        "[shape a]\ntype = circle\nmaterial = m\nradius = 3.3 mm\n%s\n"
        "[shape b]\ntype = rectangle\nmaterial = n\ncenter = 5, 2%s mm\nsize = 5, 2.5 mm\nangle = "
        "30\n%s\n"
        "[domain]\ncell = 1 mm\nsize = 20, 20%s mm\n%s";
    for (Component component = COMPONENT_EX; component < COMPONENT_COUNT; component++) {
        double complex volume[ROW], plane[ROW];
        const char *const height = "height = 1 m";
        open_after("", formats, ", 0", height, ", 0", height, ", 6", "boundary_z = periodic");
        read_row(component, volume);
        const bool tm = component_exists(component, POLARIZATION_TM);
        open_after("", formats, "", "", "", "", "", tm ? "" : "polarization = te");
        read_row(component, plane);
        for (int k = 0; k < ROW; k++) {
            assert_close(volume[k], plane[k], 1e-4);
        }
    }
}

static void plain_dielectrics_need_three_arrays(void **state) {
    (void)state;
    open_scene("boundary_y = pec\n[shape a]\ntype = sphere\nmaterial = two\nradius = 5 mm");
    const Problem *problem = &scene.model.problem;
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        assert_int_equal(problem->inverse_material[slot] != NULL, slot_phase(slot) == PHASE_E);
        assert_null(problem->conductance[slot]);
    }
    assert_close(media_bytes(scene.scenario, &scene.model.grid, FREQUENCY).coefficients,
                 3 * sizeof(Real) * (double)lattice_length(&problem->lattice), 0);
}

static void thin_conductors_do_not_vanish(void **state) {
    (void)state;
    for (int k = 0; k < 2; k++) {
        open_scene(
            "smoothing = %s\n"
            "[shape sheet]\ntype = polygon\nmaterial = pec\npoints = -6, -6, 6, -6, 0, 6 mm\n"
            "center = 0, 0, 3.3 mm\nheight = 35 um\n"
            "[shape wire]\ntype = circle\nmaterial = pec\ncenter = 7.5, 7.5, 0 mm\n"
            "radius = 0.1 mm\nheight = 8 mm",
            k ? "on" : "off");
        assert_true(is_closed(COMPONENT_EX, 0.5, 0, 3) && is_closed(COMPONENT_EY, 0, 0.5, 3));
        assert_false(is_closed(COMPONENT_EX, 0.5, 0, 4) || is_closed(COMPONENT_EZ, 0, 0, 2.5));
        assert_true(is_closed(COMPONENT_EZ, 7, 7, 0.5) || is_closed(COMPONENT_EZ, 8, 8, 0.5));
        assert_int_equal(scene.report.messages.count, 2);
    }
}

static void a_flat_conductor_keeps_the_open_part_of_its_cells(void **state) {
    (void)state;
    open_scene("[shape a]\ntype = box\nmaterial = pec\nfrom = -5, -5, -3 mm\nto = 5, 5, 0.7 mm");
    assert_close(response_at(COMPONENT_EZ, 0, 0, 0.5), 1 / 0.3, 1e-5);
    assert_close(response_at(COMPONENT_HX, 0, 0.5, 0.5), 0.3, 1e-5);
    assert_true(is_closed(COMPONENT_EX, 0.5, 0, -3) && is_closed(COMPONENT_EZ, 5, 5, -0.5));
    assert_close(response_at(COMPONENT_EZ, 0, 0, -3.5), 1, 1e-5);
}

static void warnings_look_along_z(void **state) {
    (void)state;
    open_scene("[shape film]\ntype = box\nmaterial = two\nsize = 5, 5, 0.4 mm");
    assert_one_warning("'film' is 400 µm thick");
    open_scene("[shape away]\ntype = sphere\nmaterial = two\nradius = 3 mm\ncenter = 0, 0, 14 mm");
    assert_one_warning("'away' lies outside");
    open_scene("[shape under]\ntype = sphere\nmaterial = two\nradius = 3 mm\n"
               "[shape over]\ntype = box\nmaterial = five\nsize = 6.2, 6.2, 6.2 mm");
    assert_one_warning("'under' is hidden");
}

static void shape_at_point_finds_the_topmost_solid(void **state) {
    (void)state;
    open_scene(
        "boundary_z = periodic\n[shape a]\ntype = box\nmaterial = two\nsize = 1 m, 1 m, 8 mm\n"
        "[shape b]\ntype = sphere\nmaterial = five\ncenter = 0, 0, 8 mm\nradius = 5 mm");
    const Shape *shapes = scene.scenario->shapes;
    size_t found;
    const struct {
        double point[AXES_3D];
        const Shape *shape;
    } cases[] = {{{0, 0, 0}, &shapes[0]},         {{0, 0, 3.5e-3}, &shapes[1]},
                 {{4e-3, 0, 3.5e-3}, &shapes[0]}, {{0, 0, -8e-3}, &shapes[1]},
                 {{0, 0, -4e-3}, NULL},           {{4e-3, 4e-3, 8e-3}, NULL}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        assert_true(shape_at_point(scene.scenario, &scene.model.grid, cases[k].point, &found));
        assert_ptr_equal(found == NO_SHAPE ? NULL : &shapes[found], cases[k].shape);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extruded_shapes_keep_their_volume),
        cmocka_unit_test(spheres_keep_their_volume),
        cmocka_unit_test(a_slab_along_any_axis_fills_its_cells_exactly),
        cmocka_unit_test(a_flat_face_is_shared_by_the_two_nearest_sites),
        cmocka_unit_test(layers_that_share_a_cell_keep_their_loss_and_poles),
        cmocka_unit_test(a_sphere_has_its_fill_and_normal),
        cmocka_unit_test(a_thin_shell_has_its_volume),
        cmocka_unit_test(periodic_sides_wrap_solids),
        cmocka_unit_test(only_what_touches_the_edge_continues),
        cmocka_unit_test(a_scene_that_is_uniform_along_z_has_the_media_of_a_plane),
        cmocka_unit_test(plain_dielectrics_need_three_arrays),
        cmocka_unit_test(thin_conductors_do_not_vanish),
        cmocka_unit_test(a_flat_conductor_keeps_the_open_part_of_its_cells),
        cmocka_unit_test(warnings_look_along_z),
        cmocka_unit_test(shape_at_point_finds_the_topmost_solid),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
