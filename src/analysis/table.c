#include "analysis/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/constants.h"
#include "core/format.h"

const Column FREQUENCY_COLUMN = {.name = "frequency_hz", .label = "Frequency", .unit = "Hz"};
const Column WAVELENGTH_COLUMN = {.name = "wavelength_m", .label = "Wavelength", .unit = "m"};

const Column RELIABLE_COLUMN = {"reliable", "Reliable", "", .role = COLUMN_QUALITY};

Column value_column(const char *name, const char *label, const char *unit) {
    return (Column){.name = name, .label = label, .unit = unit, .role = COLUMN_VALUE};
}

Column phase_column(const char *name, const char *label) {
    return (Column){.name = name, .label = label, .unit = "°", .role = COLUMN_PHASE};
}

static void allocate_values(Result *result, Pool *pool) {
    for (size_t c = 0; c < result->column_count; c++) {
        result->columns[c].values = pool_allocate(pool, result->row_count, sizeof(double));
    }
}

void table_create(Result *result, const Column *columns, size_t column_count, size_t row_count,
                  Pool *pool) {
    result->columns = pool_copy(pool, columns, column_count, sizeof *columns);
    if (result->columns != NULL) {
        result->column_count = column_count;
        result->row_count = row_count;
        allocate_values(result, pool);
    }
}

Column *table_create_spectral(Result *result, const Spectra *spectra, const Column *columns,
                              size_t column_count, size_t repeat, Pool *pool) {
    Column *all = pool_allocate(pool, column_count + 3, sizeof *all);
    if (all == NULL) {
        return NULL;
    }
    Column *own = all + 2;
    Column *reliable = own + column_count;
    all[0] = FREQUENCY_COLUMN;
    all[1] = WAVELENGTH_COLUMN;
    for (size_t c = 0; c < column_count; c++) {
        own[c] = columns[c];
    }
    *reliable = RELIABLE_COLUMN;
    result->columns = all;
    result->column_count = column_count + 3;
    result->row_count = spectra->count * repeat;
    allocate_values(result, pool);
    if (pool->failed || reliable->values == NULL) {
        return NULL;
    }
    for (size_t row = 0; row < result->row_count; row++) {
        const FrequencyBin *bin = &spectra->bins[row / repeat];
        all[0].values[row] = bin->hertz;
        all[1].values[row] = SPEED_OF_LIGHT / bin->hertz;
        reliable->values[row] = bin->trust == TRUST_RELIABLE;
    }
    return own;
}

Column *table_append(Result *result, const Column *columns, size_t column_count, Pool *pool) {
    Column *all = pool_allocate(pool, result->column_count + column_count, sizeof *all);
    if (all == NULL) {
        return NULL;
    }
    memcpy(all, result->columns, result->column_count * sizeof *all);
    Column *own = all + result->column_count;
    for (size_t c = 0; c < column_count; c++) {
        own[c] = columns[c];
        own[c].values = pool_allocate(pool, result->row_count, sizeof(double));
    }
    result->columns = all;
    result->column_count += column_count;
    return pool->failed ? NULL : own;
}

const char *table_text(Pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    text = length < 0 ? NULL : pool_adopt(pool, text);
    pool->failed |= text == NULL;
    return text != NULL ? text : "";
}

const char *table_value(double value, const char *unit, int digits, Pool *pool) {
    if (strcmp(unit, "dB") == 0) {
        return table_text(pool, "%.2f dB", value);
    }
    if (unit[0] == '\0') {
        return table_text(pool, "%.*g", digits, round(value * 1e6) / 1e6 + 0.0);
    }
    return table_text(pool, "%s", format_quantity(value, unit, digits).text);
}

const char *table_range(const Result *result, const Column *column, Pool *pool) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t row = 0; row < result->row_count; row++) {
        low = fmin(low, column->values[row]);
        high = fmax(high, column->values[row]);
    }
    const char *from = table_value(low, column->unit, 4, pool);
    const char *to = table_value(high, column->unit, 4, pool);
    return strcmp(from, to) == 0 ? from : table_text(pool, "%s to %s", from, to);
}

const Column *table_spectral_column(const Result *result) {
    return &result->columns[result->monitor->in_wavelengths ? 1 : 0];
}

const char *table_summary(const Result *result, Pool *pool) {
    if (result->row_count == 0) {
        return "nothing yet";
    }
    const char *text = "";
    for (size_t c = 0; c < result->column_count; c++) {
        const Column *column = &result->columns[c];
        if (column->role == COLUMN_VALUE) {
            text = table_text(pool, "%s%s %s, ", text, column->name,
                              table_range(result, column, pool));
        }
    }
    return table_text(pool, "%sat %s", text,
                      table_range(result, table_spectral_column(result), pool));
}

double decibels(double ratio) {
    return 10 * log10(fmax(ratio, 1e-30));
}
