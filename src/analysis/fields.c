// Results that are the fields themselves: a probe's record, its spectrum, and maps of phasors.
#include <string.h>

#include "analysis/absorption.h"
#include "analysis/map_values.h"
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "core/format.h"

static size_t component_count(const Model *model) {
    return grid_slots(&model->grid);
}

Slot field_map_slot(const Model *model, size_t place) {
    return grid_is_3d(&model->grid) ? component_slot((Component)place, POLARIZATION_BOTH)
                                    : (Slot)((place + SLOT_EZ) % SLOTS_2D);
}

static Column component_column(const Model *model, size_t place) {
    static const char *const labels[COMPONENT_COUNT] = {"Ex", "Ey", "Ez", "Hx", "Hy", "Hz"};
    const Component component =
        slot_component(field_map_slot(model, place), model->grid.polarization);
    return value_column(component_name(component), labels[component],
                        component_is_electric(component) ? "V/m" : "A/m");
}

// Of the first component, or of the strongest of those that share its unit.
static const char *peak_text(const Result *result, Pool *pool) {
    const Column *field = &result->columns[1];
    size_t peak = 0;
    for (const Column *column = field; strcmp(column->unit, field->unit) == 0; column++) {
        for (size_t row = 0; row < result->row_count; row++) {
            if (fabs(column->values[row]) > fabs(field->values[peak])) {
                field = column;
                peak = row;
            }
        }
    }
    return table_text(pool, "%s peaks with %s at %s", field->name,
                      format_quantity(field->values[peak], field->unit, 4).text,
                      format_quantity(result->columns[0].values[peak], "s", 4).text);
}

Status probe_measure(const Record *record, size_t monitor, Pool *pool, Result *result,
                     Report *report) {
    const Model *model = record->model;
    const Traces *traces = &record->traces;
    const size_t count = component_count(model);
    Column columns[1 + SLOTS_3D] = {{.name = "time_s", .label = "Time", .unit = "s"}};
    for (size_t c = 0; c < count; c++) {
        columns[1 + c] = component_column(model, c);
    }
    table_create(result, columns, 1 + count, (size_t)traces->rows, pool);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    for (int64_t row = 0; row < traces->rows; row++) {
        result->columns[0].values[row] = (double)(traces->first_step + row) * model->grid.dt;
        for (size_t c = 0; c < count; c++) {
            const ProbeWeights *probe =
                &model->monitors.items[monitor].probe[field_map_slot(model, c)];
            result->columns[1 + c].values[row] = probe_value(probe, traces, row);
        }
    }
    if (traces->rows > 0) {
        result->summary = peak_text(result, pool);
    }
    return STATUS_OK;
}

Status probe_spectrum_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const size_t count = component_count(spectra->model);
    Column columns[2 * SLOTS_3D];
    for (size_t c = 0; c < count; c++) {
        const Column field = component_column(spectra->model, c);
        columns[2 * c] = value_column(table_text(pool, "%s_abs", field.name),
                                      table_text(pool, "|%s|", field.label), field.unit);
        columns[2 * c + 1] = phase_column(table_text(pool, "%s_phase_deg", field.name),
                                          table_text(pool, "Phase of %s", field.label));
    }
    const Column *own = table_create_spectral(result, spectra, columns, 2 * count, 1, pool);
    double complex *phasors = pool_allocate(pool, spectra->count, sizeof *phasors);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    for (size_t c = 0; c < count; c++) {
        spectra_of_probe(spectra, field_map_slot(spectra->model, c), phasors);
        for (size_t k = 0; k < spectra->count; k++) {
            own[2 * c].values[k] = cabs(phasors[k]);
            own[2 * c + 1].values[k] = carg(phasors[k]) * 180 / PI;
        }
    }
    return STATUS_OK;
}

size_t field_map_points(const FieldMap *map) {
    const size_t planes = map->positions[AXIS_Z].count;
    return map->positions[AXIS_X].count * map->positions[AXIS_Y].count * (planes > 0 ? planes : 1);
}

Status field_maps_create(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Model *model = spectra->model;
    FieldMap map = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        const Numbers points = spectra->info->points[axis];
        map.positions[axis] =
            (Numbers){pool_copy(pool, points.values, points.count, sizeof(double)), points.count};
    }
    result->maps = pool_allocate(pool, component_count(model), sizeof *result->maps);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    const size_t count = spectra->count * field_map_points(&map);
    for (size_t c = 0; c < component_count(model); c++) {
        map.values = disk_pool_allocate(result->disk, pool, count, sizeof *map.values, report);
        if (!map.values) {
            return STATUS_FAILED;
        }
        const Column field = component_column(model, c);
        map.name = field.name;
        map.label = field.label;
        map.unit = field.unit;
        result->maps[result->map_count++] = map;
    }
    return STATUS_OK;
}

Status field_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const Model *model = spectra->model;
    table_create_spectral(result, spectra, NULL, 0, 1, pool);
    TRY(field_maps_create(spectra, pool, result, report));
    for (size_t c = 0; c < result->map_count; c++) {
        const Slot slot = field_map_slot(model, c);
        const DftRegion *region = &model->whole.dft_regions[spectra->info->first_region + slot];
        if (!map_values_fill(spectra, slot, spectra->sums + region->first_sum,
                             result->maps[c].values, result->disk)) {
            return report_out_of_memory(report);
        }
    }
    const char *shape = "";
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        shape = table_text(pool, "%s%s%zu", shape, axis == AXIS_X ? "" : " x ",
                           spectra->info->points[axis].count);
    }
    result->summary = table_text(pool, "maps of %s points at %s", shape,
                                 table_range(result, table_spectral_column(result), pool));
    return spectra->monitor->maps_absorption ? absorption_measure(spectra, pool, result, report)
                                             : STATUS_OK;
}
