// The CPU's tiles on a lattice that is large enough for their heights to taper, and for their
// results to bypass the cache.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "cpu/tiling.h"

enum { COLUMNS = 795, PITCH = 800, ROWS = 10501, CELLS = PITCH * ROWS, THREADS = 3, DEPTH = 2 };

static const Problem LARGE = {
    .lattice = {.count = {COLUMNS, ROWS}, .pitch = PITCH, .periodic = {true, true}},
    .cpml = {{.high = COLUMNS}, {.high = ROWS}}};

static void the_last_tiles_are_low(void **state) {
    (void)state;
    Pool pool = {0};
    CpuTiling tiling;
    const PoleVectors poles = pole_vectors_create(&LARGE, &pool);
    assert_true(cpu_tiling_create(&tiling, &poles,
                                  &(BackendOptions){.threads = THREADS, .depth = DEPTH}, &pool));
    assert_true(tiling.rings[0].streams);
    const Tile *tiles = tiling.plan.tiles.items;
    const size_t count = tiling.plan.tiles.count;
    const int64_t share = CELLS / THREADS;
    assert_in_range(box_area(&tiles[0].owned), share / 2, share);
    assert_in_range(box_area(&tiles[count - 1].owned), 1, share / 32);
    tile_plan_free(&tiling.plan);
    pool_free(&pool);
}

static void step_ripples(Kernels kernels, Real *values) {
    for (int cell = 0; cell < CELLS; cell++) {
        values[cell] = (Real)(cell % 97);
    }
    const BackendOptions options = {.kernels = kernels, .threads = THREADS, .depth = DEPTH};
    const StateBox all = {VARIABLE_FIELD, SLOT_EZ, .box.to = {COLUMNS, ROWS}};
    Report report = {0};
    Backend *backend = NULL;
    assert_int_equal(cpu_backend.create(&LARGE, &options, &backend, &report), STATUS_OK);
    assert_int_equal(cpu_backend.unpack(backend, &all, values, &report), STATUS_OK);
    assert_int_equal(cpu_backend.advance(backend, &(Batch){.steps = DEPTH + 1}, &report),
                     STATUS_OK);
    assert_int_equal(cpu_backend.pack(backend, &all, values, &report), STATUS_OK);
    cpu_backend.destroy(backend);
}

static void tapered_tiles_agree_with_the_plain_kernels(void **state) {
    (void)state;
    static Real tuned[CELLS], plain[CELLS];
    step_ripples(KERNELS_TUNED, tuned);
    step_ripples(KERNELS_PLAIN, plain);
    assert_true(isfinite(plain[1]) && plain[1] != 1);
    assert_memory_equal(tuned, plain, sizeof plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_tiles_are_low),
        cmocka_unit_test(tapered_tiles_agree_with_the_plain_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
