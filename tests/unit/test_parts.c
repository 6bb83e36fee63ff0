// Scenes that are painted and stepped in parts, from noise in every cell, against the same in one.
#include <zlib.h>

#include "model/workload.h"
#include "sim/record.h"
#include "sim/state.h"
#include "unit/reading.h"

#define COMMON                                                                                     \
    "[run]\nsteps = 100\nallow_coarse = on\n[material glass]\nepsilon = 4\n"                       \
    "[material metal]\ndrude = 60 GHz, 3 GHz\nlorentz = 1, 40 GHz, 4 GHz\n"                        \
    "[material soil]\nepsilon = 3\nconductivity = 0.3 S/m\ndebye = 2, 0.02 ns\n"                   \
    "[monitor m]\ntype = field\ncount = 2\n[source s]\ntype = point\nband = 10, 14 GHz\n"

// Both are longer than a window with its margins. The conductors lend area along their whole
// length.
static const char PLANE[] =
    COMMON "position = 0, 21 mm\n"
           "[domain]\nsize = 400, 46 mm\ncell = 1 mm\npml_cells = 5\npolarization = te\n"
           "[shape lens]\ntype = ellipse\nsize = 390, 30 mm\nmaterial = glass\n"
           "[shape blade]\ntype = ellipse\nsize = 380, 9 mm\nmaterial = pec\n"
           "[shape rods]\ntype = circle\nradius = 3.3 mm\nmaterial = metal\ncenter = -198, -14 mm\n"
           "repeat = 23, 2\npitch = 18, 28 mm\n";
static const char VOLUME[] =
    COMMON "position = 0, 7 mm, 0\n"
           "[domain]\nsize = 12, 16, 150 mm\ncell = 1 mm\npml_cells = 4\n"
           "[shape balls]\ntype = sphere\nradius = 4.3 mm\nmaterial = pec\ncenter = 0, 0, -72 mm\n"
           "repeat = 1, 1, 7\npitch = 0, 0, 24 mm\n"
           "[shape clods]\ntype = sphere\nradius = 3.7 mm\nmaterial = soil\ncenter = 0, 0, -60 mm\n"
           "repeat = 1, 1, 6\npitch = 0, 0, 24 mm\n";

static Report report;

static void succeed(Status status) {
    if (status != STATUS_OK) {
        fail_msg("%s", report.messages.items[report.messages.count - 1].text);
    }
}

static Status write_noise(void *simulation, const StateSlab *slab, Report *messages) {
    for (size_t k = 0; k < slab->stored.count; k++) {
        const Bucket noise =
            bucket_of(SLOTS_3D * (slab->stored.offset + k) + slab->cells.slot, 999);
        slab->values[k] =
            slab->cells.kind == VARIABLE_FIELD ? (Real)(noise.sign * (double)noise.index / 999) : 0;
    }
    return state_write_slab(simulation, slab, messages);
}

typedef struct {
    Simulation *simulation;
    uLong state, warnings;
} Checksums;

static Status add_slab(void *context, const StateSlab *slab, Report *messages) {
    Checksums *sums = context;
    TRY(state_read_slab(sums->simulation, slab, messages));
    sums->state =
        crc32_z(sums->state, (const Bytef *)slab->values, slab->stored.count * sizeof(Real));
    return STATUS_OK;
}

static Checksums step_from_noise(const Scenario *scenario, int parts) {
    Checksums sums = {0};
    Record record;
    succeed(simulation_create(scenario, &(SimulationOptions){DEVICE_CPU, .parts = parts},
                              &sums.simulation, &report));
    succeed(state_visit(sums.simulation, write_noise, sums.simulation, &report));
    succeed(simulation_advance(sums.simulation, 14, &report));
    succeed(state_visit(sums.simulation, add_slab, &sums, &report));
    succeed(simulation_record(sums.simulation, &record, &report));
    sums.state = crc32_z(sums.state, (const Bytef *)record.sums,
                         record.model->whole.sum_count * sizeof(Phasor));
    for (size_t k = 0; k < report.messages.count; k++) {
        const char *text = report.messages.items[k].text;
        if (!strstr(text, "using the CPU")) {
            sums.warnings = crc32_z(sums.warnings, (const Bytef *)text, strlen(text));
        }
    }
    simulation_free(sums.simulation);
    report_free(&report);
    return sums;
}

static void compare(const char *text, Overrides overrides, int parts) {
    Scenario *scenario = accepted(text, overrides);
    const Checksums whole = step_from_noise(scenario, 1), split = step_from_noise(scenario, parts);
    assert_int_equal(split.state, whole.state);
    assert_int_equal(split.warnings, whole.warnings);
    scenario_free(scenario);
}

static void windows_of_a_plane_are_painted_as_the_whole(void **state) {
    (void)state;
    compare(PLANE, SET("shape.blade.angle=0.7"), 5);
    compare(PLANE, SET("domain.boundary_x=periodic", "shape.blade.center=170,0.4mm"), 4);
    compare(PLANE,
            SET("domain.boundary_x=periodic", "domain.symmetry=auto", "domain.polarization=tm"), 3);
    compare(PLANE, SET("domain.boundary=absorber", "domain.smoothing=diagonal"), 6);
}

static void windows_of_a_volume_are_painted_as_the_whole(void **state) {
    (void)state;
    compare(VOLUME, SET("domain.boundary_z=periodic", "shape.balls.center=0.3,0.2,-70.1mm"), 4);
    compare(VOLUME, SET("domain.symmetry=auto"), 3);
    compare(VOLUME,
            SET("domain.boundary=periodic", "domain.grid=graded", "refine.f.cell=0.7mm",
                "refine.f.size=3,3,3mm"),
            2);
}

static Split split_of(const Scenario *scenario, int parts, Model *model, Workload *workload) {
    succeed(model_plan(scenario, model, &report));
    report_free(&report);
    *workload = workload_of(model, COST_TIME, &model->pool);
    return split_choose(workload, parts, false, &model->pool);
}

static void slabs_give_way_to_bars_before_they_get_thin(void **state) {
    (void)state;
    Scenario *scenario = accepted(VOLUME, SET("domain.size=200,200,200mm"));
    for (int parts = 2; parts <= 64; parts *= 32) {
        Model model = {0};
        Workload workload;
        const Split split = split_of(scenario, parts, &model, &workload);
        int cut_axes = 0;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            cut_axes += split.shape[axis] > 1;
            assert_in_range(split.shape[axis], 1, 8);
        }
        assert_in_range(cut_axes, parts == 2 ? 1 : 2, parts == 2 ? 1 : 3);
        model_free(&model);
    }
    scenario_free(scenario);
}

static void parts_with_poles_or_layers_get_fewer_cells(void **state) {
    (void)state;
    Scenario *scenario =
        accepted(COMMON "position = 0, 0, 0\n[domain]\nsize = 60, 60, 800 mm\ncell = 1 mm\n"
                        "[shape ground]\ntype = rectangle\nsize = 1, 1, 1 m\n"
                        "center = 0, 0, -0.7 m\nmaterial = metal\n",
                 SET("domain.pml_cells=30"));
    Model model = {0};
    Workload workload;
    const Split split = split_of(scenario, 6, &model, &workload);
    assert_int_equal(split.shape[AXIS_Z], 6);
    const int64_t in_vacuum = box_extent(&split.owned[4], AXIS_Z);
    assert_true(box_extent(&split.owned[0], AXIS_Z) < 2 * in_vacuum / 3);
    assert_true(box_extent(&split.owned[5], AXIS_Z) < in_vacuum + split.steps);

    double least = INFINITY, most = 0;
    for (int rank = 0; rank < split.count; rank++) {
        const Box stored = split_stored(&split, rank);
        least = fmin(least, workload_cost(&workload, &stored));
        most = fmax(most, workload_cost(&workload, &stored));
    }
    assert_true(most < 1.1 * least);
    model_free(&model);
    scenario_free(scenario);
}

static void a_thin_layer_of_dear_cells_is_cut_across(void **state) {
    (void)state;
    const Surcharge pillars = {{{0, 0, 90}, {200, 200, 110}}, 8};
    const Workload even = {.lattice.count = {200, 200, 210}};
    const Workload lens = {even.lattice, &pillars, .surcharge_count = 1};
    Pool pool = {0};
    assert_int_equal(split_choose(&even, 2, false, &pool).shape[AXIS_Z], 2);
    assert_int_equal(split_choose(&lens, 2, false, &pool).shape[AXIS_Y], 2);
    pool_free(&pool);
}

static void an_energy_sum_is_exact_in_any_order(void **state) {
    (void)state;
    EnergySum rising = {0}, falling = {0}, half = {0};
    for (int k = 0; k < 4096; k++) {
        energy_sum_add(&rising, k == 4095 ? 1 : 0x1p-60);
        energy_sum_add(k % 2 ? &falling : &half, k == 0 ? 1 : 0x1p-60);
    }
    energy_sum_merge(&falling, &half);
    assert_true(energy_sum_value(&rising) == 1 + 0x1p-48);
    assert_true(energy_sum_value(&falling) == 1 + 0x1p-48);
    energy_sum_add(&rising, NAN);
    assert_true(isinf(energy_sum_value(&rising)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_of_a_plane_are_painted_as_the_whole),
        cmocka_unit_test(windows_of_a_volume_are_painted_as_the_whole),
        cmocka_unit_test(slabs_give_way_to_bars_before_they_get_thin),
        cmocka_unit_test(parts_with_poles_or_layers_get_fewer_cells),
        cmocka_unit_test(a_thin_layer_of_dear_cells_is_cut_across),
        cmocka_unit_test(an_energy_sum_is_exact_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
