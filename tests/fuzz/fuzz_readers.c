// libFuzzer's entry point. Each input is read as a table, as GDSII, as optical constants, as a
// mesh, as voxels, and as a scenario whose first lines, if they start with `!`, are overrides.
#include <stdint.h>
#include <string.h>

#include "fuzz_cad.h"
#include "fuzz_optical.h"
#include "scenario/gds_flatten.h"
#include "scenario/polygon_union.h"
#include "scenario/scenario.h"
#include "scenario/table.h"

enum { MOST_OVERRIDES = 8 };

// No file lies under it, so a relative path in the input finds none.
#define PATH "/dev/null/fuzz.ini"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_as_table(char *text) {
    const TableLayout layout = {.names = {"time t x", "value y"},
                                .dimensions = {DIMENSION_TIME, DIMENSION_LENGTH},
                                .least_rows = 2,
                                .rising = strlen(text) % 2 == 0};
    Pool pool = {0};
    Table table;
    Complaint complaint = {0};
    if (!table_parse(text, &layout, &pool, &table, &complaint) && !*complaint.text) {
        abort();
    }
    pool_free(&pool);
}

// No loop of a union is flat, and it covers no more than the square around its polygons.
static void check_union(const Loops *polygons, const Loops *merged) {
    const Extent all = extent_of(polygons->points.items, polygons->points.count);
    const double side = fmax(all.to[0] - all.from[0], all.to[1] - all.from[1]) + 1;
    double area = 0;
    for (size_t k = 0; k < merged->ends.count; k++) {
        const size_t first = loop_start(merged, k), count = merged->ends.items[k] - first;
        if (count < 3) {
            abort();
        }
        area += loop_area(merged->points.items + first, count);
    }
    if (merged->ends.count > 0 && !(area > -1e-6 * side * side && area < side * side)) {
        abort();
    }
}

static bool merge_layer_1(const GdsLibrary *library, Complaint *complaint) {
    const LayerChoice layers = {{{1, ANY_DATATYPE}}, 1};
    Flattener flattener = {library, &layers, .most_vertices = 1000, complaint};
    PolygonUnion merged = {0};
    const bool sound = gds_select_cell(library, NULL, &flattener.cell, complaint) &&
                       gds_check_layers(library, flattener.cell, &layers, complaint) &&
                       flattener_start(&flattener) &&
                       flattener_add(&flattener, 0, (Extent){{-6e3, -6e3}, {6e3, 6e3}}) &&
                       polygon_union(&flattener.polygons, 1.5, &merged, complaint);
    if (sound) {
        check_union(&flattener.polygons, &merged.loops);
    }
    loops_free(&merged.loops);
    flattener_free(&flattener);
    return sound;
}

static void read_as_layout(const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "rb");
    if (!file) {
        return;
    }
    Pool pool = {0};
    GdsLibrary library;
    Complaint complaint = {0};
    if (!(gds_read(file, &pool, &library, &complaint) && merge_layer_1(&library, &complaint)) &&
        !*complaint.text) {
        abort();
    }
    pool_free(&pool);
    fclose(file);
}

// With its overrides written in, a good scenario must stay good.
static void check_rewriting(const char *text, Overrides overrides, Report *report) {
    char *rewritten = NULL;
    Scenario *again = NULL;
    if (scenario_rewrite(PATH, text, overrides, &rewritten, report) != STATUS_OK ||
        scenario_parse(PATH, rewritten, (Overrides){0}, &again, report) != STATUS_OK) {
        abort();
    }
    scenario_free(again);
    free(rewritten);
}

static void read_as_scenario(char *text) {
    const char *items[MOST_OVERRIDES];
    Overrides overrides = {.items = items};
    while (*text == '!' && strchr(text, '\n') && overrides.count < MOST_OVERRIDES) {
        items[overrides.count++] = strsep(&text, "\n") + 1;
    }
    Report report = {0};
    Scenario *scenario = NULL;
    const Status status = scenario_parse(PATH, text, overrides, &scenario, &report);
    if ((status == STATUS_OK) != (report.error_count == 0)) {
        abort();
    }
    if (status == STATUS_OK && overrides.count > 0) {
        check_rewriting(text, overrides, &report);
    }
    scenario_free(scenario);
    report_free(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *table = strndup((const char *)data, size), *scenario = strndup((const char *)data, size);
    if (table && scenario) {
        read_as_table(table);
        read_as_scenario(scenario);
    }
    read_as_layout(data, size);
    read_as_optical(data, size);
    read_as_cad(data, size);
    free(table);
    free(scenario);
    return 0;
}
