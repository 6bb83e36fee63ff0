// The grid's metric on unequal axes, its walls and periods, and a part away from the origin.
#include <math.h>

#include "conformance/check.h"
#include "core/constants.h"
#include "grid/flux_faces.h"
#include "grid/locate.h"
#include "grid/part.h"

// 8 x 6 x 4 cells of 2 x 3 x 5 m: between unlike walls along x, periodic along y, open along z.
static Grid unequal_grid(void) {
    const AxisLayout axes[] = {{-1, 2, 8, .boundary = {BOUNDARY_PEC, BOUNDARY_PMC}},
                               {0, 3, 6, .boundary = {BOUNDARY_PERIODIC, BOUNDARY_PERIODIC}},
                               {7, 5, 4, {2, 2}, .boundary = {BOUNDARY_PML, BOUNDARY_PML}}};
    return grid_create(POLARIZATION_BOTH, axes);
}

static void assert_near(double value, double expected) {
    assert_true(fabs(value / expected - 1) < 1e-12);
}

static void each_axis_has_its_own_width(void **state) {
    (void)state;
    const Grid grid = unequal_grid();
    const Site site = {1, 2, 3, SLOT_EY};
    double point[AXES_3D];
    site_position(&grid, site, point);
    assert_true(point[AXIS_X] == 1 && point[AXIS_Y] == 7.5 && point[AXIS_Z] == 12);
    assert_true(grid_length(&grid, site) == 3 && grid_area(&grid, site) == 10);
    assert_true(grid_smallest_cell(&grid) == 2 && grid_largest_cell(&grid) == 5);
    assert_near(grid_courant_limit(&grid) * SPEED_OF_LIGHT, 1 / sqrt(1. / 4 + 1. / 9 + 1. / 25));
}

static void the_sites_of_a_flux_face_make_up_its_area(void **state) {
    (void)state;
    const Grid grid = unequal_grid();
    FluxFaces faces = {0};
    faces_add_side(&faces, &grid, (Direction){AXIS_X, 1}, (const double[]){4.3, 2.2, 9},
                   (const double[]){4.3, 13, 21.5});
    double total = 0;
    for (const FluxFace *face = faces.items; face < faces.items + faces.count; face++) {
        const Box box = face_box(&grid, face, face_h_slot(face));
        for (int64_t n = 0; n < box_site_count(&box); n++) {
            const Site site = site_in_box(&box, face_h_slot(face), n);
            double area = grid_reference_area(&grid);
            for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
                area *= face_site_width(&grid, face, axis, site_index(site, axis));
            }
            total += face->weight * area;
        }
        assert_near(face_area(&grid, face), 10.8 * 12.5);
    }
    assert_near(total, 2 * 10.8 * 12.5); // once for each tangential component
}

static void sites_are_located_through_walls_and_periods(void **state) {
    (void)state;
    const Grid grid = unequal_grid();
    const struct {
        Site given, located;
        double factor, share;
    } cases[] = {
        {{3, -1, 4, SLOT_EZ}, {3, 5, 4, SLOT_EZ}, 1, 1},
        {{-2, 13, 4, SLOT_EZ}, {2, 1, 4, SLOT_EZ}, -1, 0},
        {{-1, 0, 4, SLOT_EX}, {0, 0, 4, SLOT_EX}, 1, 0},
        {{8, 0, 4, SLOT_EZ}, {8, 0, 4, SLOT_EZ}, 1, 0.5},
        {{9, 0, 4, SLOT_EZ}, {7, 0, 4, SLOT_EZ}, 1, 0},
        {{8, 0, 4, SLOT_HZ}, {7, 0, 4, SLOT_HZ}, -1, 0},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const Location location = grid_locate(&grid, cases[k].given);
        assert_int_equal(site_compare(location.site, cases[k].located), 0);
        assert_true(location.factor == cases[k].factor && !location.on_pec);
        assert_true(wall_share(&grid, cases[k].given) == cases[k].share);
    }
    assert_true(grid_locate(&grid, (Site){0, 0, 4, SLOT_EZ}).on_pec);
}

static void a_part_counts_from_its_origin(void **state) {
    (void)state;
    const Part part = {.stored = {{0, 0, 5}, {9, 6, 9}},
                       .lattice = {{9, 6, 4}, 16, {[AXIS_Y] = true}}};
    size_t element;
    assert_int_equal(part_element(&part, (Site){2, 5, 6, SLOT_EZ}), (6 + 5) * 16 + 2);
    assert_true(part_find(&part, (Site){2, -1, 6, SLOT_EZ}, &element));
    assert_int_equal(element, (6 + 5) * 16 + 2);
    assert_false(part_find(&part, (Site){2, 5, 4, SLOT_EZ}, &element));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_axis_has_its_own_width),
        cmocka_unit_test(the_sites_of_a_flux_face_make_up_its_area),
        cmocka_unit_test(sites_are_located_through_walls_and_periods),
        cmocka_unit_test(a_part_counts_from_its_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
