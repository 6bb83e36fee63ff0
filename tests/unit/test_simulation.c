// A simulation through its calls: dividing the steps, state, pictures, edits and blow-ups.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "core/constants.h"
#include "grid/site.h"
#include "plan/gpu_tiling.h"
#include "sim/fields.h"
#include "sim/record.h"
#include "sim/state.h"

_Static_assert(BATCH_MULTIPLE % MOST_GPU_DEPTH == 0, "a batch must be a whole number of passes");

#define SCENE                                                                                      \
    "[domain]\nsize = 0.9, 0.6 m\ncell = 10 mm\npml_cells = 8\n"                                   \
    "[material glass]\nepsilon = 4\n[material plasma]\ndrude = 3 GHz, 0.1 GHz\n"                   \
    "[shape rod]\ntype = circle\ncenter = 0.1 m, 0\nradius = 8 cm\nmaterial = glass\n"             \
    "[monitor p]\ntype = probe\nposition = 0.3, 0.1 m\nfrequencies = 1 GHz\n"
#define POINT SCENE "[source s]\ntype = point\nposition = -0.3 m, 0\n"
#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char WAVE[] = POINT "frequency = 1 GHz\n";
static const char PULSE[] = POINT "band = 0.7, 1.3 GHz\n";
static const char PLANE[] = SCENE "[source s]\ntype = plane\nfrequency = 1 GHz\n";
static const char VOLUME[] =
    "[domain]\nsize = 0.4, 0.3, 0.3 m\ncell = 20 mm\npml_cells = 6\nboundary_x = pmc, pml\n"
    "[run]\nsteps = 9000\n[material m]\ndrude = 2 GHz, 0.1 GHz\n"
    "[shape ball]\ntype = sphere\ncenter = 8, 0, 5 cm\nradius = 6 cm\nmaterial = m\n"
    "[source s]\ntype = point\nposition = -0.1 m, 0, 0\nband = 0.7, 1.3 GHz\n";
static const double FAR_POINT[AXES_2D] = {0.3, 0.1}, ROD_POINT[AXES_2D] = {0.1, 0};

static LIST(Scenario *) scenarios;
static LIST(Simulation *) simulations;
static Report report;

static int release(void **state) {
    (void)state;
    for (size_t k = 0; k < simulations.count; k++) {
        simulation_free(simulations.items[k]);
        scenario_free(scenarios.items[k]);
    }
    LIST_FREE(&simulations);
    LIST_FREE(&scenarios);
    report_free(&report);
    return 0;
}

static void succeed(Status status) {
    if (status != STATUS_OK) {
        fail_msg("%s", report.messages.items[report.messages.count - 1].text);
    }
}

static Scenario *parse(const char *text, const char *const *settings) {
    Overrides overrides = {settings, 0};
    while (settings && settings[overrides.count]) {
        overrides.count++;
    }
    Scenario *scenario = NULL;
    succeed(scenario_parse("t.ini", text, overrides, &scenario, &report));
    return scenario;
}

static Simulation *create(Scenario *scenario) {
    const SimulationOptions options = {.device = DEVICE_CPU, .backend = {.threads = 1}};
    Simulation *simulation = NULL;
    succeed(simulation_create(scenario, &options, &simulation, &report));
    assert_true(LIST_PUSH(&scenarios, scenario) && LIST_PUSH(&simulations, simulation));
    return simulation;
}

static Simulation *start(const char *text, const char *const *settings) {
    return create(parse(text, settings));
}

static Simulation *advance(Simulation *simulation, int64_t steps) {
    succeed(simulation_advance(simulation, steps, &report));
    return simulation;
}

static Simulation *finish(Simulation *simulation) {
    return advance(simulation, INT64_MAX);
}

static void assert_same_results(Simulation *first, Simulation *second) {
    Record a, b;
    succeed(simulation_record(first, &a, &report));
    succeed(simulation_record(second, &b, &report));
    assert_int_equal(a.stopped_by, b.stopped_by);
    assert_int_equal(a.traces.rows, b.traces.rows);
    assert_true(a.unsettled == b.unsettled && a.sums[0].re != 0);
    assert_memory_equal(a.traces.values, b.traces.values,
                        a.traces.rows * a.traces.probe_site_count * sizeof(Real));
    assert_memory_equal(a.sums, b.sums, a.model->problem.sum_count * sizeof(Phasor));
}

static void dividing_playing_on_and_restarting_change_nothing(void **state) {
    (void)state;
    const char *const texts[] = {WAVE, PULSE, PLANE};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        Simulation *whole = finish(start(texts[k], NULL));
        Simulation *divided = start(texts[k], SETTINGS("view.field=intensity"));
        for (int n = 0; simulation_status(divided).stopped_by == STOP_NOT_YET; n++) {
            advance(divided, n * n % 61);
        }
        assert_same_results(whole, advance(divided, 300));
        succeed(simulation_restart(divided, &report));
        assert_same_results(whole, finish(divided));
    }
}

static void copy_arrays(HostArrays from, HostArrays to) {
    for (size_t k = 0; from.items[k].name; k++) {
        const size_t count = array_count(&from.items[k].layout);
        assert_int_equal(array_count(&to.items[k].layout), count);
        if (count > 0) {
            memcpy(to.items[k].values, from.items[k].values,
                   count * element_bytes(from.items[k].layout.element));
        }
    }
}

static Status copy_slab(void *context, const StateSlab *slab, Report *messages) {
    Simulation **pair = context;
    TRY(state_read_slab(pair[0], slab, messages));
    return state_write_slab(pair[1], slab, messages);
}

static Simulation *restore(Simulation *from, Simulation *to) {
    copy_arrays(state_scalars(from), state_scalars(to));
    succeed(state_adopt_scalars(to, &report));
    copy_arrays(state_host_arrays(from), state_host_arrays(to));
    const size_t count = simulation_model(from)->problem.sum_count;
    if (count > 0) {
        Phasor *sums = test_malloc(count * sizeof *sums);
        succeed(state_read_sums(from, 0, count, sums, &report));
        succeed(state_write_sums(to, 0, count, sums, &report));
        test_free(sums);
    }
    succeed(state_visit(to, copy_slab, (Simulation *[]){from, to}, &report));
    return to;
}

static void a_saved_run_goes_on_bit_for_bit_and_can_be_extended(void **state) {
    (void)state;
    const char *const texts[] = {WAVE, PULSE, PLANE};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        Simulation *broken = restore(advance(start(texts[k], NULL), 515), start(texts[k], NULL));
        assert_same_results(finish(start(texts[k], NULL)), finish(broken));

        const char *const *longer = SETTINGS("run.steps=2001");
        Simulation *shorter = finish(start(texts[k], SETTINGS("run.steps=707")));
        assert_same_results(finish(start(texts[k], longer)),
                            finish(restore(shorter, start(texts[k], longer))));
    }
}

// The picture's value at the site of slot Z nearest to a point.
static double pixel_at(Simulation *simulation, ViewField field, const double point[AXES_2D]) {
    const Grid *grid = simulation_grid(simulation);
    PictureRequest request = {.block = 1, .width = 1, .height = 1};
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        request.corner[axis] = round(grid_index(grid, SLOT_EZ, axis, point[axis]));
        request.region.to[axis] = grid_indices(grid, axis);
        request.clip_to[axis] = (double)grid_indices(grid, axis);
    }
    simulation_select_field(simulation, field, &request);
    float pixel = NAN;
    succeed(simulation_render(simulation, &request, &pixel, &report));
    return pixel;
}

static double scalar_at(Simulation *simulation, const double point[AXES_2D]) {
    double fields[SLOTS_2D];
    succeed(simulation_fields_at(simulation, point, fields, &report));
    return fields[SLOT_EZ];
}

static void pictures_are_in_si_units(void **state) {
    (void)state;
    Simulation *wave = advance(finish(start(WAVE, SETTINGS("view.field=intensity"))), 1000);
    const double ez = scalar_at(wave, ROD_POINT);
    const double h = hypot(pixel_at(wave, VIEW_HX, ROD_POINT), pixel_at(wave, VIEW_HY, ROD_POINT));
    // The energy is the one that the grid conserves, with the corrected ε.
    const double stepped = 4 * correction_factor(&simulation_model(wave)->correction, 1);
    const double energy =
        (stepped * VACUUM_PERMITTIVITY * ez * ez + VACUUM_PERMEABILITY * h * h) / 2;
    assert_true(fabs(pixel_at(wave, VIEW_EZ, ROD_POINT) / ez - 1) < 1e-5);
    assert_true(fabs(pixel_at(wave, VIEW_DZ, ROD_POINT) / (VACUUM_PERMITTIVITY * ez) - 4) < 1e-5);
    assert_true(fabs(pixel_at(wave, VIEW_EPSILON, ROD_POINT) - 4) < 1e-5);
    assert_true(fabs(pixel_at(wave, VIEW_ENERGY, ROD_POINT) / energy - 1) < 1e-5);
    double peak = 0;
    for (int step = 0; step < 100; step++) {
        peak = fmax(peak, scalar_at(advance(wave, 1), ROD_POINT));
    }
    assert_true(fabs(pixel_at(wave, VIEW_INTENSITY, ROD_POINT) / (peak * peak) - 0.5) < 0.01);
}

static Simulation *carry(Simulation *from, Simulation *to) {
    assert_true(simulation_can_transfer_fields(from, to));
    succeed(simulation_transfer_fields(from, to, &report));
    return to;
}

static void an_edit_that_changes_nothing_leaves_the_wave_as_it_is(void **state) {
    (void)state;
    const char *const texts[] = {WAVE, PLANE};
    const char *const *plasma = SETTINGS("shape.rod.material=plasma");
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        Simulation *old = advance(finish(start(texts[k], plasma)), 4000);
        Simulation *new = carry(old, start(texts[k], plasma));
        double peak = 0, error = 0;
        for (int look = 0; look < 30; look++) {
            const double wanted = scalar_at(advance(old, 5), FAR_POINT);
            peak = fmax(peak, fabs(wanted));
            error = fmax(error, fabs(scalar_at(advance(new, 5), FAR_POINT) - wanted));
        }
        assert_true(error < 0.005 * peak);
    }
    assert_false(simulation_can_transfer_fields(start(WAVE, NULL),
                                                start(WAVE, SETTINGS("domain.cell=5mm"))));
}

// The largest magnitude of a slot's field in the domain.
static double strongest(Simulation *simulation, Slot slot) {
    const Grid *grid = simulation_grid(simulation);
    const Box box = grid_domain_box(grid, slot);
    const int64_t count = box_site_count(&box);
    float *values = test_malloc(count * sizeof *values);
    succeed(simulation_read_field(simulation, slot_component(slot, grid->polarization), values,
                                  &report));
    double largest = 0;
    for (int64_t k = 0; k < count; k++) {
        largest = fmax(largest, fabsf(values[k]));
    }
    test_free(values);
    return largest;
}

static void moving_a_shape_through_a_pulse_leaves_no_burst_and_nothing_static(void **state) {
    (void)state;
    const char *const materials[] = {"shape.rod.material=pec", "shape.rod.material=plasma",
                                     "shape.rod.material=glass"};
    for (size_t k = 0; k < 2 * COUNT_OF(materials); k++) {
        const char *side = k % 2 ? "domain.polarization=te" : "domain.polarization=tm";
        Simulation *old = advance(start(PULSE, SETTINGS(materials[k / 2], side)), 350);
        Simulation *new =
            carry(old, start(PULSE, SETTINGS(materials[k / 2], side, "shape.rod.center=4,3 cm")));
        double before = 0, after = 0;
        const double vector = strongest(old, SLOT_HY);
        for (int look = 0; look < 20; look++) {
            before = fmax(before, strongest(advance(old, 3), SLOT_EZ));
            after = fmax(after, strongest(advance(new, 3), SLOT_EZ));
        }
        assert_true(after > 0.3 * before && after < 1.5 * before);
        assert_true(strongest(advance(new, 1500), SLOT_HY) < 0.015 * vector);
    }
}

static void an_edit_that_keeps_the_mirror_planes_carries_the_fields(void **state) {
    (void)state;
    const char *const keys[] = {"domain.symmetry=off", "domain.symmetry=auto"};
    const char *plasma = "shape.rod.material=plasma", *te = "domain.polarization=te";
    const double behind[AXES_2D] = {0.2, -0.13};
    Simulation *edited[COUNT_OF(keys)];
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        Simulation *old = advance(start(WAVE, SETTINGS(keys[k], plasma, te)), 300);
        Simulation *new = start(WAVE, SETTINGS(keys[k], plasma, te, "shape.rod.center=7 cm, 0"));
        edited[k] = advance(carry(old, new), 50);
    }
    assert_int_equal(simulation_grid(edited[1])->mirror[AXIS_Y], SYMMETRY_PEC);
    assert_true(fabs(scalar_at(edited[1], behind) / scalar_at(edited[0], behind) - 1) < 1e-4);
    assert_false(simulation_can_transfer_fields(edited[1], edited[0]));
}

static void a_volume_is_carried_into_an_edited_scene(void **state) {
    (void)state;
    assert_false(
        simulation_can_transfer_fields(advance(start(VOLUME, NULL), 100), start(VOLUME, NULL)));
    const char *steady = "source.s.frequency=1 GHz";
    const char *const *lower = SETTINGS(steady, "shape.ball.center=6, 0, -4 cm");
    Simulation *old = advance(start(VOLUME, SETTINGS(steady)), 600);
    Simulation *same = carry(old, start(VOLUME, SETTINGS(steady)));
    Simulation *moved = advance(carry(old, start(VOLUME, lower)), 606);
    Simulation *fresh = advance(start(VOLUME, lower), 1206);
    advance(old, 6);
    advance(same, 6);
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        assert_true(fabs(strongest(same, slot) / strongest(old, slot) - 1) < 0.02);
        assert_true(fabs(strongest(moved, slot) / strongest(fresh, slot) - 1) < 0.02);
    }
}

static void a_volume_is_read_with_x_fastest_up_to_its_walls(void **state) {
    (void)state;
    Simulation *simulation = advance(start(VOLUME, NULL), 170);
    const Grid *grid = simulation_grid(simulation);
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        const Box box = grid_domain_box(grid, slot);
        float *values = test_malloc(box_site_count(&box) * sizeof *values);
        succeed(simulation_read_field(simulation, slot_component(slot, POLARIZATION_BOTH), values,
                                      &report));
        const int64_t offsets[AXES_3D] = {0, 3, 11};
        double point[AXES_3D], fields[SLOTS_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            point[axis] = grid_position(grid, slot, axis, (double)(box.from[axis] + offsets[axis]));
        }
        succeed(simulation_fields_at(simulation, point, fields, &report));
        const float value =
            values[offsets[AXIS_Z] * box_area(&box) + offsets[AXIS_Y] * box_extent(&box, AXIS_X)];
        assert_true(fabs(value / fields[slot] - 1) < 1e-6);
        test_free(values);
    }
}

static void measurements_restart_after_an_edit(void **state) {
    (void)state;
    const char *const *moved = SETTINGS("shape.rod.center=4,3 cm", "source.s.amplitude=300 A");
    Simulation *old = finish(start(WAVE, NULL));
    Simulation *edited = finish(carry(old, start(WAVE, moved))),
               *fresh = finish(start(WAVE, moved));
    Record record;
    succeed(simulation_record(edited, &record, &report));
    assert_true(record.edited && record.stopped_by == STOP_STEADY);
    assert_int_equal(record.traces.first_step, simulation_status(old).step);
    advance(fresh, 5000 - simulation_status(fresh).step);
    advance(edited, 5000 - simulation_status(edited).step);
    // The jump in amplitude leaves slow ripples at the grid's cut-off, which these sums average
    // out.
    double product = 0, square = 0;
    for (int step = 0; step < 200; step++) {
        const double wanted = scalar_at(advance(fresh, 1), FAR_POINT);
        product += wanted * scalar_at(advance(edited, 1), FAR_POINT);
        square += wanted * wanted;
    }
    assert_true(fabs(product / square - 1) < 0.002);
}

static void a_blow_up_names_its_place_and_material(void **state) {
    (void)state;
    const double courants[] = {1.02, 1.3};
    for (size_t k = 0; k < COUNT_OF(courants); k++) {
        // Only the rod, whose ε is the lowest, is past its limit.
        Scenario *scenario = parse(PULSE, SETTINGS("material.glass.epsilon=0.5"));
        scenario->run.courant = courants[k];
        assert_int_equal(simulation_advance(create(scenario), INT64_MAX, &report), STATUS_FAILED);
        const char *text = report.messages.items[report.messages.count - 1].text;
        if (!strstr(text, "in 'glass' (shape rod); lower 'courant'")) {
            fail_msg("%s", text);
        }
    }
}

static void a_blow_up_in_a_volume_names_its_shape(void **state) {
    (void)state;
    Scenario *scenario = parse(VOLUME, SETTINGS("material.m.drude=", "material.m.epsilon=0.5"));
    scenario->run.courant = 1.2;
    assert_int_equal(simulation_advance(create(scenario), INT64_MAX, &report), STATUS_FAILED);
    assert_non_null(strstr(report.messages.items[report.messages.count - 1].text, "(shape ball)"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dividing_playing_on_and_restarting_change_nothing),
        cmocka_unit_test(a_saved_run_goes_on_bit_for_bit_and_can_be_extended),
        cmocka_unit_test(pictures_are_in_si_units),
        cmocka_unit_test(an_edit_that_changes_nothing_leaves_the_wave_as_it_is),
        cmocka_unit_test(moving_a_shape_through_a_pulse_leaves_no_burst_and_nothing_static),
        cmocka_unit_test(an_edit_that_keeps_the_mirror_planes_carries_the_fields),
        cmocka_unit_test(a_volume_is_carried_into_an_edited_scene),
        cmocka_unit_test(a_volume_is_read_with_x_fastest_up_to_its_walls),
        cmocka_unit_test(measurements_restart_after_an_edit),
        cmocka_unit_test(a_blow_up_names_its_place_and_material),
        cmocka_unit_test(a_blow_up_in_a_volume_names_its_shape),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
