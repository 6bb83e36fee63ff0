// Closed scenes without loss hold their energy, whatever their faces are like. They start from
// noise in H, so that every mode rings. The arguments are the first seed, the number of scenes and
// the steps of each.
#include "conformance/random.h"
#include "core/backend.h"
#include "media_scene.h"

enum { MATERIALS = 3, WINDOWS = 4, SAMPLES = 40 };

static long first_seed = 0, scene_count = 24, step_count = 1600;

typedef struct {
    Random random;
    int axes;
    double size[AXES_3D]; // nm
    bool snaps; // lengths are whole half cells, so that faces touch and pass through sites
    bool has_crystals;
    char text[4000];
} Writer;

PRINTF_LIKE(2) static void put(Writer *writer, const char *format, ...) {
    const size_t used = strlen(writer->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(writer->text + used, sizeof writer->text - used, format, arguments);
    va_end(arguments);
}

static double uniform(Writer *writer, double from, double to) {
    return random_double(&writer->random, from, to);
}

static double logarithmic(Writer *writer, double from, double to) {
    return from * pow(to / from, uniform(writer, 0, 1));
}

static double snapped(const Writer *writer, double length) {
    return writer->snaps ? 5 * copysign(ceil(fabs(length) / 5), length) : length;
}

static void put_point(Writer *writer, const char *key) {
    put(writer, "%s = ", key);
    for (int axis = 0; axis < writer->axes; axis++) {
        put(writer, "%.6f%s", snapped(writer, uniform(writer, -0.4, 0.4) * writer->size[axis]),
            axis + 1 < writer->axes ? ", " : " nm\n");
    }
}

static void put_domain(Writer *writer) {
    static const char *const SIDES[] = {"pec", "pec", "pmc", "periodic", "pec, pmc"};
    Random *random = &writer->random;
    const bool cubic = !one_in(random, 4), flat = writer->axes == AXES_2D;
    double cell[AXES_3D] = {0};
    put(writer, "[domain]\nbackground = %s\n", one_in(random, 3) ? "m0" : "vacuum");
    for (int axis = 0; axis < writer->axes; axis++) {
        cell[axis] = cubic ? 10 : 5 * (double)random_between(random, 2, 5);
        writer->size[axis] =
            cell[axis] * (double)random_between(random, flat ? 10 : 5, flat ? 18 : 9);
        put(writer, "boundary_%c = %s\n", "xyz"[axis],
            SIDES[random_below(random, COUNT_OF(SIDES))]);
    }
    const double *size = writer->size;
    if (flat) {
        put(writer, "polarization = te\nsize = %g, %g nm\ncell = %g, %g nm\n", size[0], size[1],
            cell[0], cell[1]);
    } else {
        put(writer, "size = %g, %g, %g nm\ncell = %g, %g, %g nm\n", size[0], size[1], size[2],
            cell[0], cell[1], cell[2]);
    }
    put(writer, "[run]\nsteps = 1\nallow_coarse = yes\ncourant = %g\n",
        one_in(random, 4) ? 0.999 : 0.99);
}

static void put_material(Writer *writer, int number) {
    Random *random = &writer->random;
    const bool drude = one_in(random, 3), lorentz = one_in(random, 3);
    const double most = drude || lorentz ? 9 : 100;
    put(writer, "[material m%d]\nepsilon = %g", number,
        one_in(random, 5) ? 1 : logarithmic(writer, 1, most));
    for (int axis = AXIS_Y; axis < AXES_3D && writer->has_crystals && number != 1; axis++) {
        put(writer, ", %g", logarithmic(writer, 1, most));
    }
    put(writer, "\n");
    if (drude) {
        put(writer, "drude = %g Hz, 0 Hz\n", logarithmic(writer, 5e14, 8e15));
    }
    if (lorentz) {
        const double strength = logarithmic(writer, 0.2, 20);
        put(writer, "lorentz = %g, %g Hz, 0 Hz\n", strength, uniform(writer, 3e14, 2e15));
    }
    if (one_in(random, 10)) {
        put(writer, "mu = %g\n", uniform(writer, 0.5, 3));
    }
}

static void put_outline(Writer *writer) {
    Random *random = &writer->random;
    const double radius = snapped(writer, uniform(writer, 4, 45));
    const double width = snapped(writer, logarithmic(writer, 1, 90));
    const double angles[] = {45, 1e-3, uniform(writer, 0, 180), uniform(writer, 0, 180)};
    const int kind = random_below(random, 4);
    if (kind == 0) {
        put(writer, "type = ring\ninner_radius = %g nm\nouter_radius = %g nm\n", radius,
            radius + width / 4);
    } else if (kind == 1) {
        put(writer, "type = polygon\npoints = 0, 0, %g, %g, %g, %g nm\n", 2 * radius, width, -width,
            radius);
    } else {
        put(writer, "type = %s\nsize = %g, %g nm\nangle = %g\n",
            kind == 2 ? "ellipse" : "rectangle", 2 * radius, width,
            angles[random_below(random, COUNT_OF(angles))]);
    }
}

static void put_shape(Writer *writer, int number, bool may_conduct) {
    static const char *const NAMES[] = {"m0", "m1", "m2", "m0", "m1", "m2", "vacuum", "pec"};
    Random *random = &writer->random;
    put(writer, "[shape s%d]\nmaterial = %s\n", number,
        NAMES[random_below(random, (int)COUNT_OF(NAMES) - !may_conduct)]);
    put_point(writer, "center");
    if (writer->axes == AXES_3D && one_in(random, 2)) {
        put(writer, "type = sphere\nradius = %g nm\n", snapped(writer, uniform(writer, 4, 45)));
        return;
    }
    put_outline(writer);
    if (writer->axes == AXES_3D) {
        put(writer, "height = %g nm\n", snapped(writer, logarithmic(writer, 3, 200)));
    }
}

static void put_scene(Writer *writer) {
    Random *random = &writer->random;
    put_domain(writer);
    for (int number = 0; number < MATERIALS; number++) {
        put_material(writer, number);
    }
    writer->snaps = one_in(random, 3);
    const bool may_conduct = one_in(random, 3);
    for (int number = (int)random_between(random, 2, 6); number > 0; number--) {
        put_shape(writer, number, may_conduct);
    }
    put(writer, "[source s]\ntype = point\nband = 300, 600 nm\nposition = 0, 0%s\n",
        writer->axes == AXES_3D ? ", 0\ncomponent = ez" : "");
}

// Graded lines for all the shapes would make the scene large, so the test draws its own.
static void grade_cells(Writer *writer, Grid *grid, Pool *pool) {
    AxisLayout axes[AXES_3D];
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const int64_t cells = grid->cells[axis];
        const double length = grid->to[axis] - grid->from[axis], depth = uniform(writer, 0, 0.1);
        double *lines = pool_allocate(pool, (size_t)cells + 1, sizeof *lines);
        assert_non_null(lines);
        for (int64_t n = 0; n <= cells; n++) {
            const double share = (double)n / (double)cells;
            lines[n] = grid->from[axis] + length * (share + depth * sin(2 * PI * share));
        }
        axes[axis] = (AxisLayout){.domain_cells = (double)cells,
                                  .boundary = {grid->boundary[axis][0], grid->boundary[axis][1]},
                                  lines};
    }
    *grid = grid_create(grid->polarization, axes);
    grid->dt = scene.scenario->run.courant * material_stable_step(scene.scenario, 7e14, grid);
}

// The problem has no source.
static void build_problem(Writer *writer) {
    Model *model = &scene.model;
    if (scenario_parse("t.ini", writer->text, (Overrides){0}, &scene.scenario, &scene.report) ||
        model_plan(scene.scenario, model, &scene.report)) {
        fail_msg("%s\n%s", scene.report.messages.items[0].text, writer->text);
    }
    if (one_in(&writer->random, 4)) {
        model->scenario = scene.scenario;
        grade_cells(writer, &model->grid, &model->pool);
    }
    Media *media = &model->media;
    *media = (Media){model->scenario, &model->grid, part_of_whole(&model->grid),
                     model->excitations.band, .frequency = model->excitations.main_frequency};
    assert_int_equal(media_build(media, 1, &model->pool, &model->own_geometry, &scene.report),
                     STATUS_OK);
    model->problem = media->coefficients;
    cpml_build(media, &(CpmlLoad){.surroundings = model->surroundings}, NULL, &model->pool,
               &model->cpml, &model->problem, &scene.report);
}

static void add_noise(Backend *backend, Random *random, Box all) {
    const Model *model = &scene.model;
    Real *values = calloc((size_t)box_site_count(&all), sizeof *values);
    assert_non_null(values);
    for (Slot slot = SLOT_HX; slot < grid_slots(&model->grid); slot++) {
        for (int64_t n = 0; n < box_site_count(&all); n++) {
            const Site site = site_in_box(&all, slot, n);
            const bool is_free = !slot_is_electric(&model->grid, slot) &&
                                 media_inverse_material(&model->media, site) != 0;
            values[n] = is_free ? random_real(random, -1, 1) : 0;
        }
        assert_int_equal(cpu_backend.unpack(backend, &(StateBox){VARIABLE_FIELD, slot, .box = all},
                                            values, &scene.report),
                         STATUS_OK);
    }
    free(values);
}

// The largest share by which the mean energy of a later window differs from that of the first.
static double energy_change(Random *random) {
    const Box all = scene.model.media.part.stored;
    Backend *backend;
    assert_int_equal(cpu_backend.create(&scene.model.problem, &(BackendOptions){.threads = 1},
                                        &backend, &scene.report),
                     STATUS_OK);
    add_noise(backend, random, all);
    double means[WINDOWS] = {0}, change = 0;
    EnergySum energy;
    for (int n = 0; n < WINDOWS * SAMPLES; n++) {
        const Batch batch = {step_count / WINDOWS / SAMPLES + n % 3, .energy = &energy, all};
        assert_int_equal(cpu_backend.advance(backend, &batch, &scene.report), STATUS_OK);
        means[n / SAMPLES] += energy_sum_value(&energy);
    }
    cpu_backend.destroy(backend);
    for (int n = 1; n < WINDOWS && means[0] != 0; n++) {
        change = isfinite(means[n]) ? fmax(change, fabs(means[n] / means[0] - 1)) : INFINITY;
    }
    return change;
}

// The sum of f² / m is not quite the energy, and swings as the modes beat. A long window holds more
// beats.
static void check_scenes(int axes, bool has_crystals) {
    const double most_change = 0.1 + 10 / sqrt((double)step_count);
    const long count = has_crystals ? (scene_count + 2) / 3 : scene_count;
    size_t coupled_sites = 0;
    double worst = 0;
    for (long seed = first_seed; seed < first_seed + count; seed++) {
        Writer writer = {
            {(uint64_t)(seed * AXES_3D + axes)}, .axes = axes, .has_crystals = has_crystals};
        put_scene(&writer);
        build_problem(&writer);
        coupled_sites += scene.model.problem.coupling.site_count;
        const double change = energy_change(&writer.random);
        if (!(change < most_change)) {
            print_error("seed %ld changes by %g:\n%s", seed, change, writer.text);
        }
        worst = fmax(worst, change);
        close_scene(NULL);
    }
    print_message("%ld scenes with %zu coupled sites change by up to %.2g%% in %ld steps\n", count,
                  coupled_sites, 100 * worst, step_count);
    assert_true(coupled_sites > 0 && worst < most_change);
}

static void planes_hold_their_energy(void **state) {
    (void)state;
    check_scenes(AXES_2D, false);
}

static void volumes_hold_their_energy(void **state) {
    (void)state;
    check_scenes(AXES_3D, false);
}

static void crystals_hold_their_energy(void **state) {
    (void)state;
    check_scenes(AXES_2D, true);
    check_scenes(AXES_3D, true);
}

int main(int argc, char **argv) {
    if (argc == 4) {
        first_seed = strtol(argv[1], NULL, 10);
        scene_count = strtol(argv[2], NULL, 10);
        step_count = strtol(argv[3], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(planes_hold_their_energy, close_scene),
        cmocka_unit_test_teardown(volumes_hold_their_energy, close_scene),
        cmocka_unit_test_teardown(crystals_hold_their_energy, close_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
