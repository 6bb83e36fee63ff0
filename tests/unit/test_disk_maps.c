// Field maps that lie on the disk, against the same maps in memory.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/result.h"
#include "export/file.h"

// The maps are several slabs long, and the slabs end within a frequency.
#define VOLUME                                                                                     \
    "[domain]\nsize = 0.4, 0.38, 0.36 m\ncell = 10 mm\npml_cells = 4\nsymmetry = auto\n"           \
    "[run]\nsteps = 60\n[monitor m]\ntype = field\nfrequencies = 1.9, 2, 2.1, 2.2, 2.3 GHz\n"      \
    "[source s]\ntype = point\nposition = 3 cm, 0, 0\n"

// The static field is averaged over more than one slab of this grid, across a periodic side.
static const char STATIC_FIELD[] =
    "[domain]\nsize = 11, 10 m\ncell = 10 mm\nboundary_y = periodic\n"
    "[run]\nsteps = 12\nallow_coarse = yes\n"
    "[monitor m]\ntype = field\nfrequency = 1 GHz\nspacing = 3 cm\n"
    "[source s]\ntype = line\nfrom = 0, -5 m\nto = 0.1, 5 m\nfile = step.csv\n";

static char folder[] = "/tmp/fdtd-maps-XXXXXX";
static Report report;

static int make_folder(void **state) {
    (void)state;
    FILE *table = mkdtemp(folder) ? fopen(path_format("%s/step.csv", folder).text, "w") : NULL;
    return !table || fputs("0,0\n5e-11,1\n1e-10,0\n", table) < 0 || fclose(table) != 0;
}

static int remove_folder(void **state) {
    (void)state;
    report_free(&report);
    return unlink(path_format("%s/step.csv", folder).text) != 0 || rmdir(folder) != 0;
}

static const char *last_message(void) {
    return report.messages.items[report.messages.count - 1].text;
}

static void succeed(Status status) {
    if (status != STATUS_OK) {
        fail_msg("%s", last_message());
    }
}

static Scenario *parse(const char *text) {
    Scenario *scenario = NULL;
    const Path path = path_format("%s/t.ini", folder);
    succeed(scenario_parse(path.text, text, (Overrides){0}, &scenario, &report));
    return scenario;
}

static SimulationOptions options_with(const char *scratch_folder) {
    return (SimulationOptions){
        .device = DEVICE_CPU, .backend = {.threads = 1}, .scratch_folder = scratch_folder};
}

// The results outlive their simulation.
static Results results_of(const Scenario *scenario, const char *scratch_folder) {
    const SimulationOptions options = options_with(scratch_folder);
    Simulation *simulation = NULL;
    Results results = {0};
    succeed(simulation_create(scenario, &options, &simulation, &report));
    succeed(simulation_advance(simulation, INT64_MAX, &report));
    succeed(results_collect(simulation, &results, &report));
    simulation_free(simulation);
    return results;
}

static void assert_same_maps(const Result *first, const Result *second) {
    size_t count = first->row_count;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const size_t points = first->maps[0].positions[axis].count;
        count *= points > 0 ? points : 1;
    }
    double largest = 0;
    for (size_t k = 0; k < count; k++) {
        largest = fmax(largest, fabs(creal(first->maps[0].values[k])));
    }
    assert_true(largest > 0);
    assert_int_equal(first->map_count, second->map_count);
    for (size_t c = 0; c < first->map_count; c++) {
        assert_true(!memcmp(first->maps[c].values, second->maps[c].values, count * sizeof(Phasor)));
    }
}

static void maps_on_the_disk_have_the_same_bits(void **state) {
    (void)state;
    const char *const texts[] = {VOLUME "band = 1.5, 2.5 GHz\n", VOLUME "frequency = 2 GHz\n",
                                 STATIC_FIELD};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        Scenario *scenario = parse(texts[k]);
        Results in_memory = results_of(scenario, NULL), on_disk = results_of(scenario, folder);
        assert_true(!in_memory.disk && on_disk.disk);
        assert_same_maps(in_memory.items, on_disk.items);
        results_free(&in_memory);
        results_free(&on_disk);
        scenario_free(scenario);
    }
}

static void the_folder_is_needed_from_the_first_step(void **state) {
    (void)state;
    Scenario *scenario = parse(VOLUME "frequency = 2 GHz\n");
    const Path later = path_format("%s/later", folder);
    const SimulationOptions options = options_with(later.text);
    Simulation *simulation = NULL;
    succeed(simulation_create(scenario, &options, &simulation, &report));
    assert_int_equal(simulation_advance(simulation, 1, &report), STATUS_FAILED);
    assert_non_null(strstr(last_message(), later.text));
    assert_int_equal(mkdir(later.text, 0700), 0);
    succeed(simulation_advance(simulation, 1, &report));
    assert_int_equal(rmdir(later.text), 0); // so the files have no names
    simulation_free(simulation);
    scenario_free(scenario);
}

static double estimated_bytes(const Scenario *scenario, const char *scratch_folder) {
    const SimulationOptions options = options_with(scratch_folder);
    Simulation *simulation = NULL;
    succeed(simulation_plan(scenario, &options, &simulation, &report));
    const double bytes = (double)simulation_status(simulation).bytes;
    simulation_free(simulation);
    return bytes;
}

// Of three copies of the map, that of the back end stays in memory.
static void the_estimate_leaves_out_what_is_on_the_disk(void **state) {
    (void)state;
    Scenario *scenario = parse("[domain]\nsize = 4, 4 m\ncell = 10 mm\n"
                               "[source s]\ntype = point\nposition = 0, 0 m\nband = 1, 2 GHz\n"
                               "[monitor m]\ntype = field\ncount = 30\n");
    const double map = 400.0 * 400 * 3 * 30 * sizeof(Phasor);
    const double on_disk = estimated_bytes(scenario, folder);
    assert_true(on_disk > map && on_disk < 1.5 * map);
    assert_true(estimated_bytes(scenario, NULL) > 3 * map);
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_on_the_disk_have_the_same_bits),
        cmocka_unit_test(the_folder_is_needed_from_the_first_step),
        cmocka_unit_test(the_estimate_leaves_out_what_is_on_the_disk),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
