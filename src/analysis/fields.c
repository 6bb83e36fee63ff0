// Results that are the fields themselves: a probe's record, its spectrum, and maps of phasors.
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "core/format.h"

static const Slot SLOT_ORDER[PLANE_SLOTS] = {SLOT_Z, SLOT_X, SLOT_Y};

// The component that stands in this place of a result.
static Column component_column(const Model *model, size_t place) {
    static const char *const labels[COMPONENT_COUNT] = {"Ex", "Ey", "Ez", "Hx", "Hy", "Hz"};
    const Component component = slot_component(SLOT_ORDER[place], model->grid.polarization);
    return value_column(component_name(component), labels[component],
                        component_is_electric(component) ? "V/m" : "A/m");
}

static const char *peak_text(const Result *result, Pool *pool) {
    const Column *field = &result->columns[1];
    size_t peak = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        peak = fabs(field->values[row]) > fabs(field->values[peak]) ? row : peak;
    }
    return table_text(pool, "%s peaks with %s at %s", field->name,
                      format_quantity(field->values[peak], field->unit, 4).text,
                      format_quantity(result->columns[0].values[peak], "s", 4).text);
}

Status probe_measure(const Record *record, size_t monitor, Pool *pool, Result *result,
                     Report *report) {
    const Model *model = record->model;
    const Traces *traces = &record->traces;
    const Column columns[] = {{.name = "time_s", .label = "Time", .unit = "s"},
                              component_column(model, 0),
                              component_column(model, 1),
                              component_column(model, 2)};
    table_create(result, columns, COUNT_OF(columns), (size_t)traces->rows, pool);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    for (int64_t row = 0; row < traces->rows; row++) {
        result->columns[0].values[row] = (double)(traces->first_step + row) * model->grid.dt;
        for (size_t c = 0; c < PLANE_SLOTS; c++) {
            const PointTap *tap = &model->probes[monitor].taps[SLOT_ORDER[c]];
            result->columns[1 + c].values[row] = tap_value(tap, traces, row);
        }
    }
    if (traces->rows > 0) {
        result->summary = peak_text(result, pool);
    }
    return STATUS_OK;
}

Status probe_spectrum_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    Column columns[2 * PLANE_SLOTS];
    for (size_t c = 0; c < PLANE_SLOTS; c++) {
        const Column field = component_column(spectra->model, c);
        columns[2 * c] = value_column(table_text(pool, "%s_abs", field.name),
                                      table_text(pool, "|%s|", field.label), field.unit);
        columns[2 * c + 1] = (Column){.name = table_text(pool, "%s_phase_deg", field.name),
                                      .label = table_text(pool, "Phase of %s", field.label),
                                      .unit = "°",
                                      .role = COLUMN_PHASE};
    }
    const Column *own = table_create_spectral(result, spectra, columns, COUNT_OF(columns), 1, pool);
    double complex *phasors = pool_allocate(pool, spectra->count, sizeof *phasors);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    for (size_t c = 0; c < PLANE_SLOTS; c++) {
        spectra_at_point(spectra, SLOT_ORDER[c], spectra->monitor->position, phasors, 1);
        for (size_t k = 0; k < spectra->count; k++) {
            own[2 * c].values[k] = cabs(phasors[k]);
            own[2 * c + 1].values[k] = carg(phasors[k]) * 180 / PI;
        }
    }
    return STATUS_OK;
}

static Numbers corner_positions(const Spectra *spectra, Axis axis, Pool *pool) {
    const double cell = spectra->model->grid.cell;
    const double first = spectra->sampler->low[axis];
    const size_t count = (size_t)lround((spectra->sampler->high[axis] - first) / cell) + 1;
    double *positions = pool_allocate(pool, count, sizeof *positions);
    for (size_t i = 0; positions != NULL && i < count; i++) {
        positions[i] = first + (double)i * cell;
    }
    return (Numbers){positions, positions != NULL ? count : 0};
}

static void fill_map(const Spectra *spectra, Slot slot, const FieldMap *map) {
    const Numbers x = map->positions[AXIS_X];
    const Numbers y = map->positions[AXIS_Y];
    for (size_t j = 0; j < y.count; j++) {
        for (size_t i = 0; i < x.count; i++) {
            const double point[PLANE_AXES] = {x.values[i], y.values[j]};
            spectra_at_point(spectra, slot, point, &map->values[j * x.count + i],
                             x.count * y.count);
        }
    }
}

Status field_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    table_create_spectral(result, spectra, NULL, 0, 1, pool);
    const Numbers x = corner_positions(spectra, AXIS_X, pool);
    const Numbers y = corner_positions(spectra, AXIS_Y, pool);
    result->maps = pool_allocate(pool, PLANE_SLOTS, sizeof *result->maps);
    for (size_t c = 0; c < PLANE_SLOTS; c++) {
        double complex *values =
            pool_allocate(pool, spectra->count * x.count * y.count, sizeof *values);
        if (pool->failed) {
            return report_out_of_memory(report);
        }
        const Column field = component_column(spectra->model, c);
        result->maps[c] = (FieldMap){field.name, field.label, field.unit, {x, y}, values};
        fill_map(spectra, SLOT_ORDER[c], &result->maps[c]);
    }
    result->map_count = PLANE_SLOTS;
    result->summary = table_text(pool, "maps of %zu x %zu points at %s", x.count, y.count,
                                 table_range(result, &result->columns[0], pool));
    return STATUS_OK;
}
