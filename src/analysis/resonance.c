// The resonance monitor: what rings at a point once the pulse has passed.
#include <float.h>

#include "analysis/measure.h"
#include "analysis/mode_profiles.h"
#include "analysis/pml_echo.h"
#include "analysis/ringdown.h"
#include "analysis/table.h"
#include "analysis/wall_q.h"
#include "core/constants.h"
#include "core/format.h"
#include "monitors/frequencies.h"

// The pulse has arrived when the field reaches this share of its peak.
static const double ARRIVAL_LEVEL = 1e-4;

// The part of the trace after every source has ended and the pulse has had time to pass the point.
static Ringdown free_ringing(const Record *record, const double *values) {
    const Model *model = record->model;
    const size_t rows = (size_t)record->traces.rows;
    double peak = 0;
    for (size_t row = 0; row < rows; row++) {
        peak = fmax(peak, fabs(values[row]));
    }
    size_t arrival = 0;
    while (arrival < rows && fabs(values[arrival]) < ARRIVAL_LEVEL * peak) {
        arrival++;
    }
    double start = INFINITY;
    double end = 0;
    for (size_t s = 0; s < model->scenario->source_count; s++) {
        start = fmin(start, model->excitations.items[s].start);
        end = fmax(end, model->excitations.items[s].end + model->sources.items[s].lag);
    }
    const double dt = model->grid.dt;
    const double free_from =
        fmax(end / dt - (double)record->traces.first_step, (double)arrival + (end - start) / dt);
    const size_t first = (size_t)fmin(ceil(free_from), (double)rows);
    return (Ringdown){values + first, rows - first, dt, FLT_EPSILON * peak};
}

size_t resonance_rank(const Result *result, size_t row) {
    const double *values = result_column(result, "amplitude")->values;
    size_t rank = 0;
    for (size_t other = 0; other < result->row_count; other++) {
        rank += values[other] > values[row] || (values[other] == values[row] && other < row);
    }
    return rank;
}

static const char *volume_text(const Result *result, size_t row, Pool *pool) {
    const Column *volume = result_column(result, "volume");
    if (!volume) {
        return "";
    }
    return result_column(result, "profile_error")->values[row] > LARGEST_PROFILE_ERROR
               ? ", not separated"
               : table_text(pool, ", V %s",
                            table_value(volume->values[row], volume->unit, 4, pool));
}

static const char *resonance_summary(const Result *result, Pool *pool) {
    enum { MOST_SHOWN = 5 };
    const size_t count = result->row_count;
    const Column *place = table_spectral_column(result), *q = result_column(result, "q");
    const char *text = table_text(pool, "%zu resonance%s%s", count, count == 1 ? "" : "s",
                                  count > MOST_SHOWN ? ", of which the strongest" : "");
    const char *separator = ":";
    for (size_t row = 0; row < count; row++) {
        if (resonance_rank(result, row) < MOST_SHOWN) {
            text = table_text(pool, "%s%s %s (Q %.4g%s)", text, separator,
                              table_value(place->values[row], place->unit, 6, pool), q->values[row],
                              volume_text(result, row, pool));
            separator = ",";
        }
    }
    return text;
}

static void fill_table(const Resonances *resonances, bool is_3d, Result *result, Pool *pool) {
    enum { PROFILE_COLUMNS = 2 };
    const Component component = result->monitor->component;
    Column columns[] = {
        FREQUENCY_COLUMN,
        WAVELENGTH_COLUMN,
        value_column("q", "Q", ""),
        value_column("amplitude", "Amplitude", component_is_electric(component) ? "V/m" : "A/m"),
        {.name = "error", .label = "Relative error", .unit = "", .role = COLUMN_QUALITY},
        value_column("volume", is_3d ? "Mode volume" : "Mode area", is_3d ? "m³" : "m²"),
        {.name = "profile_error",
         .label = "Error of the profile",
         .unit = "",
         .role = COLUMN_QUALITY}};
    columns[0].role = columns[1].role = COLUMN_VALUE;
    table_create(result, columns,
                 COUNT_OF(columns) - (monitor_has_profiles(result->monitor) ? 0 : PROFILE_COLUMNS),
                 resonances->found.count, pool);
    for (size_t r = 0; r < resonances->found.count && !pool->failed; r++) {
        const Resonance *resonance = &resonances->found.items[r];
        const double row[] = {resonance->frequency, SPEED_OF_LIGHT / resonance->frequency,
                              resonance->frequency / (2 * resonance->width), resonance->amplitude,
                              resonance->error / resonance->frequency};
        for (size_t c = 0; c < COUNT_OF(row); c++) {
            result->columns[c].values[r] = row[c];
        }
    }
}

static void warn_of_echoes(const Record *record, size_t monitor, Ringdown ringing,
                           const Resonances *resonances, Report *report) {
    const Section *section = &record->model->scenario->monitors[monitor].section;
    const int64_t first_row = record->traces.rows - (int64_t)ringing.count;
    for (size_t r = 0; r < resonances->found.count; r++) {
        const Resonance resonance = resonances->found.items[r];
        if (pml_echo_spoils_q(record, monitor, first_row, resonance)) {
            report_warning(
                report, section->origin,
                "monitor '%s': the field of the resonance at %s is still strong at the "
                "PML, whose echo may set its Q; enlarge the domain, or raise 'pml_cells'",
                section->name, format_quantity(resonance.frequency, "Hz", 6).text);
        }
    }
}

// The sums also hold what rings just outside the band. False if memory ran out.
static bool add_neighbours(const Model *model, const MonitorInfo *info, Ringdown ringing, Band band,
                           Resonances *modes) {
    const double reach =
        WINDOW_MAIN_LOBE / ((double)(info->window.last - info->window.first) * ringing.dt);
    const Band wider = {fmax(band.low - reach, band.low / 2),
                        fmin(band.high + reach, model->excitations.highest_frequency)};
    Resonances all = {0};
    Report unheard = {0};
    bool added = ringdown_analyse(ringing, wider, &all, &unheard) == STATUS_OK;
    for (size_t r = 0; r < all.found.count && added; r++) {
        const Resonance mode = all.found.items[r];
        added = (mode.frequency >= band.low && mode.frequency <= band.high) ||
                LIST_PUSH(&modes->found, mode);
    }
    LIST_FREE(&all.found);
    report_free(&unheard);
    return added;
}

static void warn_of_mixed_profiles(const Result *result, bool is_cut_short, Report *report) {
    const double *errors = result_column(result, "profile_error")->values;
    size_t mixed = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        mixed += errors[row] > LARGEST_PROFILE_ERROR;
    }
    if (mixed > 0) {
        const Section *section = &result->monitor->section;
        report_warning(report, section_origin(section, "profiles"),
                       "monitor '%s': %zu of %zu modes are not separated from what else rings, so "
                       "their profiles and volumes are unsure, as 'profile_error' shows; %s, or "
                       "move its 'position' off the nodes of the others",
                       section->name, mixed, result->row_count,
                       is_cut_short ? "set a longer 'time' in [run]"
                                    : "give it a narrower 'band' or a larger 'count'");
    }
}

static Status add_profiles(const Record *record, size_t monitor, const Resonances *modes,
                           Pool *pool, Result *result, Report *report) {
    const MonitorInfo *info = &record->model->monitors.items[monitor];
    TRY(mode_profiles_measure(record, monitor, modes, pool, result, report));
    warn_of_mixed_profiles(
        result, record->step < info->window.last && record->stopped_by != STOP_DECAY, report);
    return STATUS_OK;
}

Status resonance_measure(const Record *record, size_t monitor, Pool *pool, Result *result,
                         Report *report) {
    const Model *model = record->model;
    const Monitor *asked = &model->scenario->monitors[monitor];
    const ProbeWeights *probe =
        &model->monitors.items[monitor]
             .probe[component_slot(asked->component, model->grid.polarization)];
    double *values = pool_allocate(pool, (size_t)record->traces.rows, sizeof *values);
    if (values == NULL) {
        return report_out_of_memory(report);
    }
    for (int64_t row = 0; row < record->traces.rows; row++) {
        values[row] = probe_recorded(probe, &record->traces, row);
    }
    Band band = monitor_band(&model->excitations, asked);
    if (band.high < model->excitations.band.low || band.low > model->excitations.band.high) {
        report_warning(report, section_origin(&asked->section, "band"),
                       "the 'band' of monitor '%s' lies outside the sources', so little rings in "
                       "it; give a source a band that covers it",
                       asked->section.name);
    }
    band.high = fmin(band.high, model->excitations.highest_frequency);
    Resonances resonances = {0};
    const Ringdown ringing = free_ringing(record, values);
    Status status = ringdown_analyse(ringing, band, &resonances, report);
    warn_of_echoes(record, monitor, ringing, &resonances, report);
    fill_table(&resonances, grid_is_3d(&model->grid), result, pool);
    if (!pool->failed) {
        wall_q_correct(model, result, report);
    }
    if (status == STATUS_OK && monitor_has_profiles(asked) && result->row_count > 0) {
        status = !pool->failed && add_neighbours(model, &model->monitors.items[monitor], ringing,
                                                 band, &resonances)
                     ? add_profiles(record, monitor, &resonances, pool, result, report)
                     : report_out_of_memory(report);
    }
    result->summary = pool->failed ? "" : resonance_summary(result, pool);
    LIST_FREE(&resonances.found);
    if (resonances.unresolved) {
        report_warning(report, asked->section.origin,
                       "monitor '%s': the fields rang too briefly after the pulse to tell all "
                       "resonances apart, so some may be missing; set a longer 'time' in [run]",
                       asked->section.name);
    }
    if (resonances.fit_failed) {
        report_warning(report, asked->section.origin,
                       "monitor '%s': a fit of the ringing did not converge, so some resonances "
                       "may be missing; give it a narrower 'band', or move its 'position'",
                       asked->section.name);
    }
    return status;
}
