// Geometry never gives a wrong answer without a word.
#include "media_scene.h"

static const char PREAMBLE[] = "[source s]\ntype = point\nposition = 0, 0\nfrequency = 1 GHz\n"
                               "[material two]\nepsilon = 2\n"
                               "[domain]\nsize = 12, 12 mm\ncell = 1 mm\npolarization = te\n";
static const char SHAPES[] =
    "[shape a]\ntype = circle\nmaterial = two\nradius = 4 mm\ncenter = 3, 0 mm\n"
    "[shape b]\ntype = polygon\nmaterial = pec\npoints = -5, -4, -1, 5, -1.3, 5 mm";

// The growth of a list that fails, counted down to 0.
static _Atomic long growths_left = -1;

// Takes the place of the library's.
void *list_grown(void *items, size_t *capacity, size_t needed, size_t item_size) {
    const bool fits = items && needed <= *capacity;
    void *grown = fits || growths_left-- == 0 ? NULL : reallocarray(items, needed + 8, item_size);
    *capacity = grown ? needed + 8 : *capacity;
    return grown ? grown : items;
}

static void a_point_has_its_shape_or_memory_ran_out(void **state) {
    (void)state;
    open_after(PREAMBLE, "%s", SHAPES);
    bool found = false;
    for (long growth = 0; !found; growth++) {
        size_t shape;
        growths_left = growth;
        found =
            shape_at_point(scene.scenario, &scene.model.grid, (const double[]){4e-3, 0}, &shape);
        assert_int_equal(found, growths_left >= 0);
        assert_true(!found || (shape == 0 && growth > 0));
    }
    growths_left = -1;
}

static void the_media_are_right_or_memory_ran_out(void **state) {
    (void)state;
    open_after(PREAMBLE, "%s", SHAPES);
    const Grid *grid = &scene.model.grid;
    const Problem *wanted = &scene.model.problem;
    long refusals = 0;
    for (long growth = 0; growths_left < 0; growth++) {
        Geometry geometry = {0};
        Media media = {scene.scenario, grid, part_of_whole(grid), .frequency = FREQUENCY};
        Pool pool = {0};
        Report report = {0};
        growths_left = growth;
        const bool refused = media_build(&media, 1, &pool, &geometry, &report);
        for (Slot slot = SLOT_HX; slot < SLOTS_2D && !refused; slot++) {
            assert_memory_equal(media.coefficients.inverse_material[slot],
                                wanted->inverse_material[slot],
                                lattice_length(&wanted->lattice) * sizeof(Real));
        }
        refusals += refused;
        geometry_free(&geometry);
        pool_free(&pool);
        report_free(&report);
    }
    growths_left = -1;
    assert_true(refusals > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_has_its_shape_or_memory_ran_out),
        cmocka_unit_test(the_media_are_right_or_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
