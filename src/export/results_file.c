#include "export/results_file.h"

#include <errno.h>

#include "export/snapshots.h"
#include "export/xdmf.h"
#include "grid/lines.h"

// Rises when something is renamed, moved or changes its meaning, and not for additions.
enum { FORMAT_VERSION = 1 };

// One array of a column: its values, or one of its estimates.
typedef struct {
    Path array;
    const double *values; // NULL if the column has no such part
} ColumnArray;

enum { PARTS = 3 };

static ColumnArray part_of(const char *group, const Column *column, size_t part) {
    static const char *const suffixes[PARTS] = {"", "_extrapolated", "_error"};
    const double *const values[PARTS] = {column->values, column->extrapolated, column->error};
    return (ColumnArray){path_format("%s/%s%s", group, column->name, suffixes[part]), values[part]};
}

void results_file_add_columns(Hdf5File *file, const char *group, const Result *result,
                              size_t rows) {
    for (size_t k = 0; k < PARTS * result->column_count; k++) {
        const Column *column = &result->columns[k / PARTS];
        const ColumnArray part = part_of(group, column, k % PARTS);
        if (part.values) {
            hdf5_add_numbers(file, part.array.text, NULL, rows, column->unit);
            hdf5_set_text(file, part.array.text, "label", column->label);
        }
    }
}

void results_file_write_rows(Hdf5File *file, const char *group, const Result *result,
                             size_t first) {
    for (size_t k = 0; k < PARTS * result->column_count && result->row_count > 0; k++) {
        const ColumnArray part = part_of(group, &result->columns[k / PARTS], k % PARTS);
        if (part.values) {
            hdf5_write_rows(file, part.array.text, (Hdf5Rows){first, result->row_count},
                            part.values);
        }
    }
}

static void write_real_parts(Hdf5File *file, const char *array, const ArraySlab *slab,
                             const double complex *values) {
    double *parts = malloc(slab->count * sizeof *parts);
    if (!parts) {
        file->error = ENOMEM;
        return;
    }
    for (size_t k = 0; k < slab->count; k++) {
        parts[k] = creal(values[k]);
    }
    hdf5_write_box(file, array, slab, parts);
    free(parts);
}

void results_file_add_maps(Hdf5File *file, const char *group, const Result *result) {
    const Axis axes = result->maps[0].positions[AXIS_Z].count > 0 ? AXES_3D : AXES_2D;
    ArrayLayout layout = {ELEMENT_COMPLEX, (int)axes + 1, {result->row_count}};
    for (Axis axis = 0; axis < axes; axis++) {
        const Numbers positions = result->maps[0].positions[axis];
        layout.extents[axes - axis] = positions.count;
        hdf5_add_numbers(file, path_format("%s/%c_m", group, "xyz"[axis]).text, positions.values,
                         positions.count, "m");
    }
    for (const FieldMap *map = result->maps; map < result->maps + result->map_count; map++) {
        const Path array = path_format("%s/%s", group, map->name);
        layout.element = map == result_density(result) ? ELEMENT_DOUBLE : ELEMENT_COMPLEX;
        hdf5_add_array(file, array.text, layout, NULL);
        for (ArraySlab slab = {0}; array_next_slab(&layout, &slab);) {
            if (layout.element == ELEMENT_DOUBLE) {
                write_real_parts(file, array.text, &slab, map->values + slab.offset);
            } else {
                hdf5_write_box(file, array.text, &slab, map->values + slab.offset);
            }
            disk_pool_passed(result->disk, slab.count * sizeof *map->values);
        }
        hdf5_set_text(file, array.text, "units", map->unit);
        hdf5_set_text(file, array.text, "label", map->label);
        hdf5_set_text(file, array.text, "axes",
                      axes == AXES_3D ? "frequency_hz, z_m, y_m, x_m" : "frequency_hz, y_m, x_m");
    }
}

static void write_result(Hdf5File *file, const Result *result) {
    const Path group = path_format("/monitors/%s", result->stem);
    hdf5_add_group(file, group.text);
    results_file_add_columns(file, group.text, result, result->row_count);
    results_file_write_rows(file, group.text, result, 0);
    if (result->map_count > 0) {
        results_file_add_maps(file, group.text, result);
    }
}

Status results_file_add_scenario(Hdf5File *file, const Scenario *scenario, Report *report) {
    const Overrides overrides = {scenario->overrides, scenario->override_count};
    char *text = NULL;
    TRY(scenario_rewrite(scenario->path, scenario->text, overrides, &text, report));
    hdf5_set_text(file, "/", "scenario", text);
    free(text);
    return STATUS_OK;
}

static Status write_xdmf_copies(Hdf5File *file, const Outcome *outcome, Report *report) {
    hdf5_add_group(file, "/xdmf");
    for (size_t k = 0; k < outcome->results->count; k++) {
        if (outcome->results->items[k].map_count > 0) {
            TRY(xdmf_add_maps(file, &outcome->results->items[k], outcome->grid, report));
        }
    }
    return outcome_has_snapshots(outcome)
               ? xdmf_add_snapshots(file, outcome->snapshots, outcome->grid, report)
               : STATUS_OK;
}

static Status write_grid(Hdf5File *file, const Grid *grid, Report *report) {
    Pool pool = {0};
    hdf5_add_group(file, "/grid");
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        hdf5_add_numbers(file, path_format("/grid/%c_m", "xyz"[axis]).text,
                         grid_list_lines(grid, axis, &pool), grid_line_count(grid, axis), "m");
    }
    const Status status = pool.failed ? report_out_of_memory(report) : STATUS_OK;
    pool_free(&pool);
    return status;
}

static Status write_outcome(Hdf5File *file, const Outcome *outcome, Report *report) {
    TRY(results_file_add_scenario(file, outcome->scenario, report));
    hdf5_set_number(file, "/", "cell_m", grid_smallest_cell(outcome->grid));
    hdf5_set_number(file, "/", "dt_s", outcome->grid->dt);
    hdf5_set_integer(file, "/", "steps", outcome->status.stop_step);
    hdf5_set_text(file, "/", "stopped_by", STOP_REASON_NAMES[outcome->status.stopped_by]);
    hdf5_set_integer(file, "/", "finished", outcome->results->finished);
    TRY(write_grid(file, outcome->grid, report));
    hdf5_add_group(file, "/monitors");
    for (size_t k = 0; k < outcome->results->count; k++) {
        write_result(file, &outcome->results->items[k]);
    }
    if (outcome_has_snapshots(outcome)) {
        TRY(snapshots_write(outcome->snapshots, outcome->grid, file, report));
    }
    return grid_is_3d(outcome->grid) ? write_xdmf_copies(file, outcome, report) : STATUS_OK;
}

Hdf5File results_file_create(const char *path) {
    return hdf5_create(path, "fdtd results", FORMAT_VERSION, false);
}

Status results_file_save(const char *path, const Outcome *outcome, Report *report) {
    Hdf5File file = results_file_create(path);
    return hdf5_publish(&file, write_outcome(&file, outcome, report), report);
}
