// The bands monitor: the modes along a path through the Brillouin zone, numbered, and their gaps.
#include "analysis/band_modes.h"
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "media/surroundings.h"
#include "scenario/band_path.h"

// A narrower gap, as a share of its middle, may be two bands that cross between the points.
static const double LEAST_GAP = 0.01;

// Shares: by which the grid may move a mode, and of the top, up to which a light line is near the
// centre.
static const double SLACK = 0.005, NEAR_CENTRE = 0.25;

typedef struct {
    Resonances modes;
    size_t slow_modes;  // at or near 0 Hz, which the record is too short for
    double light_line;  // Hz
    double vacuum_line; // Hz: that of vacuum
    double reach;       // Hz: how far light moves on from the point before
} BandPoint;

typedef struct {
    BandPoint *points;
    size_t count;
    bool is_open; // whether the modes above the light line leak
    Band band;
} Diagram;

static size_t count_below(const BandPoint *point, double frequency) {
    size_t count = 0;
    while (count < point->modes.found.count &&
           point->modes.found.items[count].frequency < frequency) {
        count++;
    }
    return count;
}

// The bands that start at 0 Hz, one for each polarisation at most. Near the zone's centre they lie
// below the light line, and below the modes that ring at the centre.
static size_t count_acoustic_bands(const Model *model, const Diagram *diagram) {
    double nearest = INFINITY, cutoff = 0;
    for (const BandPoint *point = diagram->points; point < diagram->points + diagram->count;
         point++) {
        if (point->vacuum_line > 0) {
            nearest = fmin(nearest, point->vacuum_line);
        } else {
            cutoff =
                point->modes.found.count > 0 ? point->modes.found.items[0].frequency : INFINITY;
        }
    }
    int64_t count = 0;
    for (const BandPoint *point = diagram->points; point < diagram->points + diagram->count;
         point++) {
        if (point->vacuum_line <= fmax(nearest, NEAR_CENTRE * diagram->band.high)) {
            const double limit = fmin((1 + SLACK) * point->vacuum_line, (1 - SLACK) * cutoff);
            count = index_max(count, (int64_t)count_below(point, limit));
        }
    }
    return diagram->is_open ? 0 : (size_t)index_min(count, grid_axes(&model->grid) - 1);
}

// What rings on the light line of an open domain is a wave that grazes its sides.
static void drop_grazing_waves(BandPoint *point) {
    const size_t first = count_below(point, point->light_line);
    const size_t end = count_below(point, (1 + SLACK) * point->light_line);
    for (size_t n = end; n < point->modes.found.count; n++) {
        point->modes.found.items[first + n - end] = point->modes.found.items[n];
    }
    point->modes.found.count -= end - first;
}

// False if memory ran out.
static bool find_modes(const Record *record, Diagram *diagram) {
    const Model *model = record->model;
    Scenario plain = *model->scenario;
    plain.materials = (Material *)model_plain_materials(model);
    const double index =
        surroundings_indices(&plain, model->surroundings, model->excitations.main_frequency,
                             grid_largest_cell(&model->grid))
            .most;
    bool found = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : found)
    for (size_t point = 0; point < diagram->count; point++) {
        BandPoint *own = &diagram->points[point];
        own->vacuum_line = SPEED_OF_LIGHT * band_path_wave_number(model->scenario, point);
        own->light_line = own->vacuum_line / index;
        own->reach = SPEED_OF_LIGHT * (band_path_distance(model->scenario, point) -
                                       band_path_distance(model->scenario, point - (point > 0)));
        found = found && band_modes_find(record, point, diagram->band.high, &own->modes);
        if (diagram->is_open) {
            drop_grazing_waves(own);
        }
    }
    const size_t acoustic = count_acoustic_bands(model, diagram);
    for (BandPoint *point = diagram->points; point < diagram->points + diagram->count; point++) {
        const size_t seen = count_below(point, (1 + SLACK) * point->vacuum_line);
        point->slow_modes = acoustic > seen ? acoustic - seen : 0;
    }
    return found;
}

// Bands count from 0 here. One that was not found lies above the search, or leaks.
static double band_frequency(const Diagram *diagram, const BandPoint *point, size_t band) {
    if (band < point->slow_modes) {
        return 0;
    }
    const size_t n = band - point->slow_modes;
    const double frequency =
        n < point->modes.found.count ? point->modes.found.items[n].frequency : INFINITY;
    return diagram->is_open && frequency >= point->light_line ? NAN : frequency;
}

// Between a band and the next, at all points; zeros if there is none. It ends at the diagram's top.
static Band gap_above(const Diagram *diagram, size_t band) {
    Band gap = {0, INFINITY};
    for (const BandPoint *point = diagram->points; point < diagram->points + diagram->count;
         point++) {
        gap.low = fmax(gap.low, band_frequency(diagram, point, band));
        gap.high = fmin(gap.high, band_frequency(diagram, point, band + 1));
    }
    const bool is_gap = gap.low > 0 && (isfinite(gap.high) || !diagram->is_open);
    gap.high = fmin(gap.high, diagram->band.high);
    return is_gap && gap.high - gap.low > LEAST_GAP * (gap.high + gap.low) / 2 ? gap : (Band){0};
}

static bool create_table(const Grid *grid, size_t rows, Result *result, Pool *pool) {
    const Column place[] = {{"point", "Point", .unit = ""},
                            {"kx", "kx", .unit = ""},
                            {"ky", "ky", .unit = ""},
                            {"kz", "kz", .unit = ""}};
    const Column mode[] = {{"band", "Band", .unit = ""},
                           value_column("frequency_hz", "Frequency", "Hz"),
                           value_column("q", "Q", ""),
                           value_column("wavelength_m", "Wavelength", "m"),
                           {"light_line_hz", "Light line", .unit = "Hz"},
                           value_column("gap_from_hz", "Gap from", "Hz"),
                           value_column("gap_to_hz", "Gap to", "Hz")};
    table_create(result, place, 1 + (size_t)grid_axes(grid), rows, pool);
    return !pool->failed && table_append(result, mode, COUNT_OF(mode), pool);
}

static void fill_row(const Scenario *scenario, const Diagram *diagram, size_t point, size_t n,
                     Result *result, size_t row) {
    const BandPoint *own = &diagram->points[point];
    const Resonance mode = own->modes.found.items[n];
    const bool leaks = isnan(band_frequency(diagram, own, own->slow_modes + n));
    const Band gap = leaks ? (Band){0} : gap_above(diagram, own->slow_modes + n);
    const double values[] = {leaks ? 0 : (double)(own->slow_modes + n + 1),
                             mode.frequency,
                             mode.frequency / (2 * mode.width),
                             SPEED_OF_LIGHT / mode.frequency,
                             own->light_line,
                             gap.low,
                             gap.high};
    Column *column = result->columns;
    column++->values[row] = (double)point;
    for (Axis axis = AXIS_X; axis < domain_axes(&scenario->domain); axis++) {
        column++->values[row] = band_path_k(&scenario->band_path, point, axis);
    }
    for (size_t c = 0; c < COUNT_OF(values); c++) {
        column[c].values[row] = values[c];
    }
}

// Counts the rows, and fills them if the result has its columns.
static size_t list_rows(const Scenario *scenario, const Diagram *diagram, Result *result) {
    size_t rows = 0;
    for (size_t point = 0; point < diagram->count; point++) {
        const Resonances *modes = &diagram->points[point].modes;
        for (size_t n = 0; n < modes->found.count; n++) {
            const double frequency = modes->found.items[n].frequency;
            const bool is_shown = frequency >= diagram->band.low && frequency <= diagram->band.high;
            if (is_shown && result->columns) {
                fill_row(scenario, diagram, point, n, result, rows);
            }
            rows += is_shown;
        }
    }
    return rows;
}

static const char *gap_end(const Result *result, double hertz, Pool *pool) {
    return result->monitor->in_wavelengths ? table_value(SPEED_OF_LIGHT / hertz, "m", 4, pool)
                                           : table_value(hertz, "Hz", 4, pool);
}

static const char *bands_summary(const Diagram *diagram, const Result *result, Pool *pool) {
    size_t bands = 0, gaps = 0;
    for (size_t point = 0; point < diagram->count; point++) {
        const BandPoint *own = &diagram->points[point];
        bands =
            (size_t)index_max((int64_t)bands, (int64_t)(own->slow_modes + own->modes.found.count));
    }
    const char *text =
        table_text(pool, "%zu modes at %zu points", result->row_count, diagram->count);
    for (size_t band = 0; band < bands; band++) {
        const Band gap = gap_above(diagram, band);
        if (gap.high > diagram->band.low) {
            text = table_text(pool, "%s; a gap above band %zu from %s to %s%s", text, band + 1,
                              gap_end(result, gap.low, pool), gap_end(result, gap.high, pool),
                              gap.high == diagram->band.high ? " or beyond" : "");
            gaps++;
        }
    }
    return gaps > 0 ? text : table_text(pool, "%s; no gap", text);
}

// No band is steeper than light, so a larger step from the point before shows a missing mode.
static bool has_jump(const Diagram *diagram, const BandPoint *point) {
    const BandPoint *before = point - (point > diagram->points);
    const double top = diagram->band.high;
    bool jumps = false;
    for (size_t band = 0; !diagram->is_open; band++) {
        const double from = fmin(band_frequency(diagram, before, band), top);
        const double to = fmin(band_frequency(diagram, point, band), top);
        if (from == top && to == top) {
            break;
        }
        jumps |= from > 0 && to > 0 && fabs(to - from) > point->reach + SLACK * top;
    }
    return jumps;
}

static void warn_of_unresolved(const Diagram *diagram, const Section *section, Report *report) {
    size_t count = 0;
    for (size_t point = 0; point < diagram->count; point++) {
        count +=
            diagram->points[point].modes.unresolved || has_jump(diagram, &diagram->points[point]);
    }
    if (count > 0) {
        report_warning(
            report, section->origin,
            "monitor '%s': at %zu or more of %zu points the fields rang too briefly to tell all "
            "modes apart, so bands may be missing and gaps false; set a longer 'time' in "
            "[run], or a narrower 'band'",
            section->name, count, diagram->count);
    }
}

Status bands_measure(const Record *record, Pool *pool, Result *result, Report *report) {
    const Model *model = record->model;
    const size_t count = band_path_points(&model->scenario->band_path);
    Diagram diagram = {pool_allocate(pool, count, sizeof(BandPoint)), count,
                       grid_has_boundary(&model->grid, BOUNDARY_PML) ||
                           grid_has_boundary(&model->grid, BOUNDARY_ABSORBER),
                       result->monitor->band};
    const bool found =
        diagram.points && find_modes(record, &diagram) &&
        create_table(&model->grid, list_rows(model->scenario, &diagram, result), result, pool);
    if (found) {
        list_rows(model->scenario, &diagram, result);
        result->summary = bands_summary(&diagram, result, pool);
        warn_of_unresolved(&diagram, &result->monitor->section, report);
    }
    for (size_t point = 0; diagram.points && point < count; point++) {
        LIST_FREE(&diagram.points[point].modes.found);
    }
    return found ? STATUS_OK : report_out_of_memory(report);
}
