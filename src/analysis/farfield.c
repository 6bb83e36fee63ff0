// The far-field monitor: a cross-section under a plane wave, and else the directivity.
#include "analysis/far_rows.h"
#include "analysis/gain.h"
#include "analysis/measure.h"
#include "analysis/pattern.h"
#include "analysis/table.h"
#include "core/constants.h"

// These follow the angles. A 2-D result has those before FIRST_PART.
enum { VALUE, VALUE_DB, FIRST_PART, VALUE_COLUMNS = FIRST_PART + FAR_PARTS };

// In dB. A linear polarisation has this axial ratio.
static const double LARGEST_AXIAL_RATIO = 60;
// A sphere's steps are too coarse if its peak is this many times a neighbour.
static const double NARROW_PEAK = 2;

typedef struct {
    const char *label, *words, *unit;
} PatternQuantity;

typedef struct {
    const Spectra *spectra;
    PatternQuantity quantity;
    size_t angle_count; // of the columns
    const Column *angles, *own;
    PatternValue *values;
    PatternTotals *totals;
} FarTable;

static PatternQuantity quantity_of(const Spectra *spectra) {
    if (!pattern_is_echo(spectra->model)) {
        return (PatternQuantity){"Directivity", "directivity", ""};
    }
    if (grid_is_3d(&spectra->model->grid)) {
        return (PatternQuantity){"Radar cross-section", "radar cross-section", "m²"};
    }
    return spectra->monitor->far_directions == FAR_MONOSTATIC
               ? (PatternQuantity){"Monostatic width", "monostatic width", "m"}
               : (PatternQuantity){"Bistatic width", "bistatic width", "m"};
}

static void create_columns(FarTable *table, Pool *pool, Result *result) {
    static const char *const parts[][FAR_PARTS][2] = {
        [FAR_CUT] = {{"value_across", "E across the cut"}, {"value_within", "E within the cut"}},
        [FAR_SPHERE] = {{"value_theta", "E along θ"}, {"value_phi", "E along φ"}},
        [FAR_MONOSTATIC] = {{"value_co", "Co-polarised"}, {"value_cross", "Cross-polarised"}}};
    const Spectra *spectra = table->spectra;
    const FarDirections directions = spectra->monitor->far_directions;
    Column columns[2 + VALUE_COLUMNS] = {{.name = "angle_deg", .label = "Angle", .unit = "°"}};
    table->angle_count = directions == FAR_SPHERE ? 2 : 1;
    if (directions == FAR_SPHERE) {
        columns[0] = (Column){.name = "theta_deg", .label = "θ", .unit = "°"};
        columns[1] = (Column){.name = "phi_deg", .label = "φ", .unit = "°"};
    }
    Column *own = columns + table->angle_count;
    own[VALUE] = value_column("value", table->quantity.label, table->quantity.unit);
    own[VALUE_DB] = value_column("value_db", table->quantity.label, "dB");
    for (size_t n = 0; n < FAR_PARTS; n++) {
        own[FIRST_PART + n] =
            value_column(parts[directions][n][0], parts[directions][n][1], table->quantity.unit);
    }
    const size_t count = grid_is_3d(&spectra->model->grid) ? VALUE_COLUMNS : FIRST_PART;
    table->angles = table_create_spectral(result, spectra, columns, table->angle_count + count,
                                          far_direction_count(spectra->monitor), pool);
    table->own = table->angles ? table->angles + table->angle_count : NULL;
}

static double squared(double complex value) {
    return creal(value * conj(value));
}

static void fill_row(const FarTable *table, size_t row) {
    const Spectra *spectra = table->spectra;
    const FarDirection direction =
        pattern_direction(spectra, row % far_direction_count(spectra->monitor));
    for (size_t n = 0; n < table->angle_count; n++) {
        table->angles[n].values[row] = direction.angles[n];
    }
    const double complex *parts = table->values[row].parts;
    table->own[VALUE].values[row] = squared(parts[0]) + squared(parts[1]);
    table->own[VALUE_DB].values[row] = decibels(table->own[VALUE].values[row]);
    for (size_t n = 0; n < FAR_PARTS && grid_is_3d(&spectra->model->grid); n++) {
        table->own[FIRST_PART + n].values[row] = squared(parts[n]);
    }
}

// The ellipse's axes are the sum and the difference of the two circular amplitudes.
static double axial_ratio(PatternValue value) {
    const double left = cabs(value.parts[0] + I * value.parts[1]);
    const double right = cabs(value.parts[0] - I * value.parts[1]);
    return left == right
               ? LARGEST_AXIAL_RATIO
               : fmin(20 * log10((left + right) / fabs(left - right)), LARGEST_AXIAL_RATIO);
}

// A stored sweep of a plain cut has no room for these. False if memory ran out.
static bool append_columns(const FarTable *table, Pool *pool, Result *result) {
    const Scenario *scenario = table->spectra->model->scenario;
    const size_t rows = far_direction_count(table->spectra->monitor);
    if (scenario->port_count > 0) {
        const Column *power = gain_append_columns(result, pool);
        for (size_t row = 0; power && row < result->row_count; row++) {
            power->values[row] = table->totals[row / rows].power;
        }
    } else if (!grid_is_3d(&table->spectra->model->grid) ||
               table->spectra->monitor->far_directions == FAR_CUT) {
        return true;
    }
    const Column wanted = value_column("axial_ratio_db", "Axial ratio", "dB");
    const Column *ratio = table_append(result, &wanted, 1, pool);
    for (size_t row = 0; ratio && row < result->row_count; row++) {
        ratio->values[row] = axial_ratio(table->values[row]);
    }
    return !pool->failed;
}

static void report_lossy_sides(const FarTable *table, Report *report) {
    const Spectra *spectra = table->spectra;
    const char axis = "xyz"[spectra->info->stack.axis];
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        size_t lossy = 0;
        for (size_t k = 0; k < spectra->count; k++) {
            lossy += table->totals[k].is_lossy[side];
        }
        if (lossy > 0) {
            report_note(report,
                        "monitor '%s': the half-space towards %c%c absorbs at %zu of %zu "
                        "frequencies, so it has no far field there, and its values are 0",
                        spectra->monitor->section.name, side == SIDE_LOW ? '-' : '+', axis, lossy,
                        spectra->count);
        }
    }
}

// A neighbour of 0 lies behind a wall.
static void warn_of_coarse_sphere(const Result *result, const double *values, Report *report) {
    const Section *section = &result->monitor->section;
    const size_t angles = (size_t)result->monitor->angles, peak = far_peak_row(result, values);
    const size_t ring = peak % far_direction_count(result->monitor) / angles;
    const double beside[] = {ring > 0 ? values[peak - angles] : 0,
                             ring < angles / 2 ? values[peak + angles] : 0,
                             values[peak - peak % angles + (peak + 1) % angles],
                             values[peak - peak % angles + (peak + angles - 1) % angles]};
    for (size_t n = 0; n < COUNT_OF(beside); n++) {
        if (beside[n] > 0 && NARROW_PEAK * beside[n] < values[peak]) {
            report_warning(report, section_origin(section, "angles"),
                           "monitor '%s' falls by over 3 dB within one step of %.3g° from its "
                           "peak, which may lie between the steps; give it more 'angles'",
                           section->name, 360 / (double)angles);
            return;
        }
    }
}

static const char *peak_text(const FarTable *table, const Result *result, Pool *pool) {
    const double *values = table->own[VALUE].values;
    const size_t peak = far_peak_row(result, values);
    return table_text(pool, "largest %s %s (%.2f dB) %s", table->quantity.words,
                      table_value(values[peak], table->quantity.unit, 4, pool),
                      table->own[VALUE_DB].values[peak], far_row_text(result, peak, pool));
}

// A target's forward lobe is mostly its largest, but a radar sees the echo.
static const char *echo_text(const FarTable *table, const Result *result, Pool *pool) {
    const Spectra *spectra = table->spectra;
    const bool is_cut = spectra->monitor->far_directions == FAR_CUT;
    const double angle = pattern_echo_angle(spectra);
    Column echoes = table->own[VALUE];
    echoes.values = pool_allocate(pool, spectra->count, sizeof *echoes.values);
    if (!echoes.values || (is_cut && isnan(angle))) {
        return "the 'cut' misses the echo";
    }
    for (size_t k = 0; k < spectra->count; k++) {
        echoes.values[k] = table->totals[k].echo;
    }
    return table_text(pool, "echo %s%s, at %s",
                      table_range(&(Result){.row_count = spectra->count}, &echoes, pool),
                      is_cut ? table_text(pool, " towards %.4g°", angle * 180 / PI) : "",
                      table_range(result, table_spectral_column(result), pool));
}

static const char *summary_of(const FarTable *table, const Result *result, Pool *pool) {
    if (!pattern_is_echo(table->spectra->model)) {
        return peak_text(table, result, pool);
    }
    const char *echo = echo_text(table, result, pool);
    return result->monitor->far_directions == FAR_MONOSTATIC
               ? echo
               : table_text(pool, "%s; %s", echo, peak_text(table, result, pool));
}

static bool fill_table(FarTable *table, Pool *pool, Result *result, Report *report) {
    const Spectra *spectra = table->spectra;
    create_columns(table, pool, result);
    if (!table->own || !table->values || !table->totals ||
        !pattern_measure(spectra, table->values, table->totals)) {
        return false;
    }
    for (size_t row = 0; row < result->row_count; row++) {
        fill_row(table, row);
    }
    report_lossy_sides(table, report);
    spectra_warn_of_leak(spectra, table->own[VALUE].values, far_direction_count(spectra->monitor),
                         report);
    if (spectra->monitor->far_directions == FAR_SPHERE) {
        warn_of_coarse_sphere(result, table->own[VALUE].values, report);
    }
    result->summary = summary_of(table, result, pool);
    return append_columns(table, pool, result);
}

Status farfield_measure(const Spectra *spectra, Pool *pool, Result *result, Report *report) {
    const size_t rows = spectra->count * far_direction_count(spectra->monitor);
    Pool scratch = {0};
    FarTable table = {spectra, quantity_of(spectra),
                      .values = pool_allocate(&scratch, rows, sizeof(PatternValue)),
                      .totals = pool_allocate(&scratch, spectra->count, sizeof(PatternTotals))};
    const bool filled = fill_table(&table, pool, result, report);
    pool_free(&scratch);
    return filled ? STATUS_OK : report_out_of_memory(report);
}
