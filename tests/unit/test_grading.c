// The lines of a graded axis, for random demands, and the metric on them.
#include <math.h>

#include "conformance/check.h"
#include "conformance/random.h"
#include "grid/grading.h"
#include "grid/grid.h"

enum { ROUNDS = 400, MOST_FEATURES = 12 };

// On an axis from -1 to 1.
static AxisDemands random_demands(Random *random, bool symmetric) {
    AxisDemands demands = {-1,
                           1,
                           one_in(random, 2),
                           random_double(random, 0.02, 0.22),
                           random_double(random, 1.05, 1.65),
                           .subdivision = 1};
    for (int k = random_below(random, MOST_FEATURES); k > 0; k--) {
        const double from = random_double(random, -1, 1);
        const double to = fmin(from + pow(random_double(random, 0, 1), 6), 1);
        const double cell = demands.largest * pow(10, random_double(random, -2, 0));
        const bool limited = one_in(random, 2);
        for (int image = 0; image <= symmetric; image++) {
            const CellLimit limit = {image ? -to : from, image ? -from : to, cell};
            assert_true(!limited || LIST_PUSH(&demands.limits, limit));
            assert_true(LIST_PUSH(&demands.anchors, (Anchor){limit.from, 1}));
            assert_true(LIST_PUSH(&demands.anchors, (Anchor){limit.to, 1}));
        }
    }
    return demands;
}

// Frees the demands' anchors.
static Grid grid_for(AxisDemands *demands, Pool *pool) {
    const GradedAxis graded = grading_place_lines(demands, 1e6, pool);
    const Boundary side = demands->periodic ? BOUNDARY_PERIODIC : BOUNDARY_PEC;
    const AxisLayout axis = {demands->from, (demands->to - demands->from) / graded.cells,
                             graded.cells, .boundary = {side, side}, graded.lines};
    LIST_FREE(&demands->anchors);
    assert_false(pool->failed);
    return grid_create(POLARIZATION_TM, (const AxisLayout[]){axis, axis});
}

static double line_at(const Grid *grid, int64_t line) {
    return grid_line_position(grid, AXIS_X, (double)line);
}

static void check_cell(const AxisDemands *demands, const Grid *grid, int64_t k) {
    const double from = line_at(grid, k), to = line_at(grid, k + 1), slack = 1 + 1e-5;
    const double width = to - from, next = line_at(grid, k + 2) - to;
    double least = demands->largest;
    assert_true(width > 0 && width <= demands->largest * slack);
    assert_true(fmax(width / next, next / width) <= demands->growth * slack);
    for (size_t n = 0; n < demands->limits.count; n++) {
        const CellLimit limit = demands->limits.items[n];
        assert_true(from < limit.from || to > limit.to || width <= limit.cell * slack);
        least = fmin(least, limit.cell);
    }
    assert_true(width > 0.6 * least);
}

static void cells_keep_their_limits_grow_smoothly_and_leave_no_sliver(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        const bool symmetric = round % 2;
        Pool pool = {0};
        AxisDemands demands = random_demands(&random, symmetric);
        const Grid grid = grid_for(&demands, &pool);
        const int64_t cells = grid.cells[AXIS_X];
        for (int64_t k = 0; k < cells; k++) {
            check_cell(&demands, &grid, k);
            assert_true(!symmetric || fabs(line_at(&grid, k) + line_at(&grid, cells - k)) < 1e-12);
        }
        LIST_FREE(&demands.limits);
        pool_free(&pool);
    }
}

static bool has_line(const Grid *grid, double at) {
    const double line = grid_line(grid, AXIS_X, at);
    return fabs(line - round(line)) < 1e-9;
}

static void anchors_get_lines_unless_a_heavier_one_is_too_near(void **state) {
    (void)state;
    static const Anchor anchors[] = {{-0.53, 1}, {0.2, 1}, {0.2001, 5}, {0.77, 1}};
    for (int subdivision = 1; subdivision <= 3; subdivision++) {
        Pool pool = {0};
        AxisDemands demands = {-1, 1, false, 0.1, 1.3, .subdivision = subdivision};
        for (size_t k = 0; k < COUNT_OF(anchors); k++) {
            assert_true(LIST_PUSH(&demands.anchors, anchors[k]));
        }
        const Grid grid = grid_for(&demands, &pool);
        assert_true(has_line(&grid, -0.53) && has_line(&grid, 0.2001) && has_line(&grid, 0.77));
        assert_false(has_line(&grid, 0.2));
        assert_int_equal(grid.cells[AXIS_X], subdivision * (5 + 8 + 6 + 3));
        LIST_FREE(&demands.limits);
        pool_free(&pool);
    }
}

static void lines_go_on_through_periods_walls_and_layers(void **state) {
    (void)state;
    static const double lines[] = {1, 2, 4, 8};
    static const struct {
        Boundary sides[SIDE_COUNT];
        double before, after, far; // lines -2, 5 and 7.5
    } cases[] = {{{BOUNDARY_PERIODIC, BOUNDARY_PERIODIC}, -5, 11, 17},
                 {{BOUNDARY_PEC, BOUNDARY_PMC}, -2, 14, 17},
                 {{BOUNDARY_PML, BOUNDARY_PEC}, -1, 14, 16.5},
                 {{BOUNDARY_PMC, BOUNDARY_ABSORBER}, -2, 16, 26}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const AxisLayout axis = {
            .domain_cells = 3, .boundary = {cases[k].sides[0], cases[k].sides[1]}, .lines = lines};
        const Grid grid = grid_create(POLARIZATION_TM, (const AxisLayout[]){axis, axis});
        assert_true(line_at(&grid, -2) == cases[k].before && line_at(&grid, 5) == cases[k].after);
        assert_true(grid_line_position(&grid, AXIS_X, 7.5) == cases[k].far);
        for (int quarter = -40; quarter < 40; quarter++) {
            const double position = grid_line_position(&grid, AXIS_X, quarter / 4.0);
            assert_true(grid_line(&grid, AXIS_X, position) == quarter / 4.0);
        }
        assert_true(grid_width(&grid, (Site){2, 0, 0, SLOT_EZ}, AXIS_X) == 3);
        assert_true(grid_width(&grid, (Site){2, 0, 0, SLOT_HY}, AXIS_X) == 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_keep_their_limits_grow_smoothly_and_leave_no_sliver),
        cmocka_unit_test(anchors_get_lines_unless_a_heavier_one_is_too_near),
        cmocka_unit_test(lines_go_on_through_periods_walls_and_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
