// Properties of the two maps from grids of threads to 3-D data.
#include "cell/index_maps.h"
#include "conformance/check.h"
#include "conformance/random.h"

enum { DRAWS = 20000 };

// From 1 to 2^bits - 1, with every magnitude as likely as any other.
static int64_t any_magnitude(Random *random, int bits) {
    return index_max((int64_t)(random_bits(random) >> (63 - random_below(random, bits))), 1);
}

// A quotient that is too large shows first just below the largest multiple, and one that is too
// small, on a multiple.
static void check_divisor(int64_t by, Random *random) {
    const Divisor divisor = divisor_of(by);
    const int64_t top = INT64_MAX / by * by,
                  some = index_max(any_magnitude(random, 63) / by, 1) * by;
    const int64_t dividends[] = {
        0,   1,       by - 1,    by,         some - 1,         some,
        top, top - 1, INT64_MAX, UINT32_MAX, (int64_t)1 << 32, any_magnitude(random, 63)};
    for (size_t index = 0; index < COUNT_OF(dividends); index++) {
        assert_int_equal(quotient(dividends[index], &divisor), dividends[index] / by);
    }
}

static void division_is_exact(void **state) {
    (void)state;
    Random random = {1};
    for (int64_t small = 1; small <= 70000; small++) {
        check_divisor(small, &random);
    }
    for (int bits = 1; bits < 63; bits++) {
        for (int offset = -1; offset <= 1; offset++) {
            check_divisor(((int64_t)1 << bits) + offset, &random);
        }
    }
    check_divisor(INT64_MAX, &random);
    for (int draw = 0; draw < DRAWS; draw++) {
        check_divisor(any_magnitude(&random, 63), &random);
    }
}

// An end of the range, or anything in it.
static int64_t pick_below(Random *random, int64_t count) {
    return one_in(random, 2) ? random_between(random, 0, count - 1)
                             : (count - 1) * one_in(random, 2);
}

static void linear_map_finds_every_cell(void **state) {
    (void)state;
    Random random = {2};
    int past_32_bits = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        int64_t count[AXES_3D], index = 0;
        CellIndex place;
        for (int axis = AXIS_Z; axis >= 0; axis--) {
            count[axis] = any_magnitude(&random, axis == draw % AXES_3D ? 31 : 16);
            place.at[axis] = pick_below(&random, count[axis]);
            index = index * count[axis] + place.at[axis];
        }
        const LinearMap map = linear_map_create(count[AXIS_X], count[AXIS_Y], count[AXIS_Z]);
        const CellIndex found = linear_map_split(&map, index);
        assert_in_range(index, 0, map.count - 1);
        assert_memory_equal(&found, &place, sizeof place);
        past_32_bits += index > UINT32_MAX;
    }
    assert_true(past_32_bits > DRAWS / 10);
}

static void slice_map_fits_a_launch_and_wastes_less_than_a_row(void **state) {
    (void)state;
    Random random = {3};
    for (int draw = 0; draw < DRAWS; draw++) {
        const int64_t across = any_magnitude(&random, draw % 2 ? 18 : 4);
        const int64_t up = any_magnitude(&random, draw % 2 ? 4 : 18);
        const int64_t slices = draw < 30 ? MOST_BLOCK_ROWS * (1 + draw / 3) + draw % 3 - 1
                                         : any_magnitude(&random, 24);
        const SliceMap map = slice_map_create(across, up, slices);
        assert_in_range(map.rows, 1, UINT16_MAX);
        assert_in_range(map.columns, 1, INT32_MAX);
        assert_int_equal(map.blocks.count, across * up * slices);
        const int64_t launched = slice_map_block(&map, map.columns - 1, map.rows - 1) + 1;
        assert_in_range(launched - map.blocks.count, 0, map.columns - 1);
    }
}

static void slice_map_gives_each_block_to_one_place_of_the_launch(void **state) {
    (void)state;
    enum { ACROSS = 3, UP = 2, SLICES = 2 * MOST_BLOCK_ROWS + 2 };
    const SliceMap map = slice_map_create(ACROSS, UP, SLICES);
    Pool pool = {0};
    uint8_t(*visits)[UP][ACROSS] = allocate(&pool, SLICES, sizeof *visits);
    int64_t busy = 0;
    for (int64_t row = 0; row < map.rows; row++) {
        for (int64_t column = 0; column < map.columns; column++) {
            const int64_t block = slice_map_block(&map, column, row);
            if (block < map.blocks.count) {
                const CellIndex place = linear_map_split(&map.blocks, block);
                const int64_t *at = place.at;
                assert_true(at[AXIS_X] < ACROSS && at[AXIS_Y] < UP && at[AXIS_Z] < SLICES);
                assert_int_equal(visits[at[AXIS_Z]][at[AXIS_Y]][at[AXIS_X]]++, 0);
                busy++;
            }
        }
    }
    assert_int_equal(busy, ACROSS * UP * SLICES);
    pool_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(division_is_exact),
        cmocka_unit_test(linear_map_finds_every_cell),
        cmocka_unit_test(slice_map_fits_a_launch_and_wastes_less_than_a_row),
        cmocka_unit_test(slice_map_gives_each_block_to_one_place_of_the_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
