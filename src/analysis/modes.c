// The result of a modes monitor: a row and a set of maps for each frequency and guided mode.
#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "core/format.h"
#include "grid/nodes.h"
#include "monitors/frequencies.h"

// A smaller imaginary part of an index, as a share, is rounding.
static const double LEAST_LOSS = 1e-10;
// A mode with a longer tail is not reliable.
static const double UNRELIABLE_TAIL = 0.1;
enum { MOST_SUMMARISED = 4 };

enum { MODE, N_EFF, GROUP_INDEX, LOSS, TE_FRACTION, IMPEDANCE, COLUMN_COUNT };

typedef struct {
    const GuidedModes *modes;
    LIST(FrequencyBin) bins; // one a row
    LIST(size_t) numbers;
    size_t at_top; // how many modes are guided at the highest frequency
    double tail;
} Rows;

static Status test_guided(const Rows *rows, size_t number, double frequency, bool *is_guided,
                          Report *report) {
    Pool pool = {0};
    Mode mode;
    const Status status = guided_modes_solve(rows->modes, number, frequency, &pool, &mode, report);
    *is_guided = status == STATUS_OK && mode.fields[0];
    pool_free(&pool);
    return status;
}

static Status list_rows(const Model *model, const Monitor *monitor, Rows *rows, Report *report) {
    for (size_t k = 0; k < frequency_count(&model->excitations, monitor); k++) {
        const double frequency = frequency_at(&model->excitations, monitor, k);
        for (size_t number = 0; number < rows->modes->count; number++) {
            bool is_guided;
            TRY(test_guided(rows, number, frequency, &is_guided, report));
            if (is_guided && !(LIST_PUSH(&rows->bins, (FrequencyBin){.hertz = frequency}) &&
                               LIST_PUSH(&rows->numbers, number))) {
                return report_out_of_memory(report);
            }
            rows->at_top = is_guided && number >= rows->at_top ? number + 1 : rows->at_top;
        }
    }
    return STATUS_OK;
}

static void list_points(const Guide *guide, Pool *pool, Numbers points[AXES_3D]) {
    const Grid *grid = guide->media->grid;
    const Axis normal = guide->face.normal;
    points[normal] = (Numbers){pool_copy(pool, &guide->line.from[normal], 1, sizeof(double)), 1};
    for (int across = ACROSS_U; across < (int)grid_axes(grid) - 1; across++) {
        const GuideSpan *span = &guide->across[across];
        double *positions = pool_allocate(pool, (size_t)span->count, sizeof *positions);
        for (int64_t k = 0; positions && k < span->count; k++) {
            positions[k] = node_position(grid, span->axis, (double)(span->first + k));
        }
        points[span->axis] = (Numbers){positions, (size_t)span->count};
    }
}

// The mean of the sites around a node. One past a wall is the image of its opposite.
static double complex at_node(const Guide *guide, const Mode *mode, GuideField field,
                              GuidePlace node) {
    const Grid *grid = guide->media->grid;
    double complex sum = 0;
    for (int corner = 0; corner < 1 << ACROSS_AXES; corner++) {
        GuidePlace place = node;
        double factor = 1;
        for (Across across = ACROSS_U; (int)across < (int)grid_axes(grid) - 1; across++) {
            const GuideSpan *span = &guide->across[across];
            place.at[across] -= field_is_staggered(field, across) && (corner >> across & 1);
            const Side side = place.at[across] < 0 ? SIDE_LOW : SIDE_HIGH;
            const bool is_past =
                place.at[across] < 0 ||
                place.at[across] == span->count - field_is_staggered(field, across);
            if (is_past && !span->wraps && !span->open[side] &&
                side_is_wall(grid, span->axis, side) &&
                wall_share(grid, guide_site(guide, field, place)) == 0) {
                place.at[across] += side == SIDE_LOW ? 1 : -1;
                factor *= wall_parity(grid, guide_site(guide, field, place).slot, span->axis, side);
            }
        }
        const int64_t element = guide_element(guide, field, place);
        sum += element < 0 ? 0 : factor * mode->fields[field][element];
    }
    return sum / (1 << ACROSS_AXES);
}

// The field that a slot holds, and its sign.
static GuideField field_in_slot(const Guide *guide, Slot slot, double *sign) {
    GuideField field = E_U;
    while (guide_site(guide, field, (GuidePlace){0}).slot != slot) {
        field++;
    }
    const GuideField e = field == H_U ? E_U : E_V;
    *sign = field < H_U ? 1
                        : tangential_h_sign(
                              guide->media->grid, guide_site(guide, e, (GuidePlace){0}).slot,
                              field == H_ALONG ? guide->across[ACROSS_U].axis : guide->face.normal);
    return field;
}

// The maps carry 1 W, or 1 W/m.
static bool fill_maps(const Model *model, const Guide *guide, const Mode *mode, size_t row,
                      Pool *pool, const Result *result) {
    double power = 0;
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        const double *areas = guide_areas(guide, (GuideField)across, pool);
        for (size_t n = 0; areas && n < guide_size(guide); n++) {
            power +=
                areas[n] * creal(mode->fields[across][n] * conj(mode->fields[H_U + across][n])) / 2;
        }
    }
    const double scale = 1 / sqrt(fabs(power) * grid_reference_area(&model->grid));
    const int64_t columns = guide->across[ACROSS_U].count,
                  points = columns * guide->across[ACROSS_V].count;
    for (size_t c = 0; c < result->map_count && !pool->failed; c++) {
        double sign;
        const GuideField field = field_in_slot(guide, field_map_slot(model, c), &sign);
        double complex *values = result->maps[c].values + row * (size_t)points;
#pragma omp parallel for if (grid_is_3d(&model->grid))
        for (int64_t n = 0; n < points; n++) {
            values[n] = sign * scale *
                        at_node(guide, mode, field, (GuidePlace){{n % columns, n / columns}});
        }
        disk_pool_passed(result->disk, (size_t)points * sizeof *values);
    }
    return !pool->failed;
}

static size_t column_count(const GuidedModes *modes) {
    return modes->conductors.kind == GUIDE_DIELECTRIC ? IMPEDANCE : COLUMN_COUNT;
}

// False if memory ran out.
static bool fill_impedance(const GuidedModes *modes, const Mode *mode, size_t row,
                           const Column *columns) {
    if (column_count(modes) <= IMPEDANCE) {
        return true;
    }
    LineImpedance found;
    const bool had_memory = line_impedance(&modes->guide, &modes->conductors, mode, &found);
    columns[IMPEDANCE].values[row] = creal(found.ohms);
    return had_memory;
}

static Status fill_row(const Model *model, Rows *rows, size_t row, const Column *columns,
                       const Result *result, Report *report) {
    const Guide *guide = &rows->modes->guide;
    const double frequency = rows->bins.items[row].hertz;
    Pool pool = {0};
    Mode mode;
    Status status = guided_modes_solve_slope(rows->modes, rows->numbers.items[row], frequency,
                                             &pool, &mode, report);
    if (status == STATUS_OK) {
        const double complex index = mode_index(guide, &mode, frequency);
        const double nepers = fabs(cimag(index)) < LEAST_LOSS * creal(index)
                                  ? 0
                                  : 2 * PI * frequency / SPEED_OF_LIGHT * cimag(index);
        columns[MODE].values[row] = (double)rows->numbers.items[row];
        columns[N_EFF].values[row] = creal(index);
        columns[GROUP_INDEX].values[row] = mode_group_index(guide, &mode);
        columns[LOSS].values[row] = 20 / log(10) * nepers;
        columns[TE_FRACTION].values[row] = mode_te_fraction(guide, &mode);
        result_column(result, "reliable")->values[row] = mode.tail <= UNRELIABLE_TAIL;
        rows->tail = fmax(rows->tail, mode.tail);
        status = fill_impedance(rows->modes, &mode, row, columns) &&
                         fill_maps(model, guide, &mode, row, &pool, result)
                     ? STATUS_OK
                     : report_out_of_memory(report);
    }
    pool_free(&pool);
    return status;
}

static void warn_of_missing(const Model *model, const Monitor *monitor, const Rows *rows,
                            Report *report) {
    const Origin origin = section_origin(&monitor->section, "modes");
    const size_t all = rows->at_top * frequency_count(&model->excitations, monitor);
    if (rows->at_top < rows->modes->count) {
        report_warning(report, origin,
                       "monitor '%s' finds only %zu of %zu modes guided; the others have no rows",
                       monitor->section.name, rows->at_top, rows->modes->count);
    }
    if (rows->bins.count < all) {
        report_warning(
            report, origin,
            "monitor '%s': %zu of %zu rows are left out, where a mode is below its cut-off",
            monitor->section.name, all - rows->bins.count, all);
    }
    guided_modes_warn_of_tail(&rows->modes->guide, rows->tail, report);
}

// The first few modes at the middle row's frequency.
static const char *summarise(const Result *result, const Column *columns, Pool *pool) {
    const RowRange rows = result_middle_rows(result);
    const char *text = "";
    for (size_t row = rows.first;
         row < rows.first + rows.count && row < rows.first + MOST_SUMMARISED; row++) {
        const char *kind =
            result_column(result, "impedance")
                ? table_text(pool, "%.4g Ω", columns[IMPEDANCE].values[row])
                : table_text(pool, "%.0f%% TE", 100 * columns[TE_FRACTION].values[row]);
        text = table_text(pool, "%s%sn_eff %.5g (%s)", text, row > rows.first ? ", " : "",
                          columns[N_EFF].values[row], kind);
    }
    const Column *spectral = table_spectral_column(result);
    return table_text(pool, "%s, at %s", text,
                      table_value(spectral->values[rows.first], spectral->unit, 4, pool));
}

static Status tabulate(const Model *model, const Monitor *monitor, Rows *rows, Pool *pool,
                       Result *result, Report *report) {
    const Column wanted[COLUMN_COUNT] = {
        [MODE] = {"mode", "Mode", "", .role = COLUMN_AXIS},
        [N_EFF] = value_column("n_eff", "Effective index", ""),
        [GROUP_INDEX] = value_column("group_index", "Group index", ""),
        [LOSS] = value_column("loss_db_per_m", "Loss", "dB/m"),
        [TE_FRACTION] = value_column("te_fraction", "TE fraction", ""),
        [IMPEDANCE] = value_column("impedance", "Impedance", "Ω"),
    };
    MonitorInfo info = {0};
    list_points(&rows->modes->guide, pool, info.points);
    const Spectra spectra = {.model = model,
                             .monitor = monitor,
                             .info = &info,
                             .bins = rows->bins.items,
                             .count = rows->bins.count};
    const Column *columns =
        pool->failed
            ? NULL
            : table_create_spectral(result, &spectra, wanted, column_count(rows->modes), 1, pool);
    if (!columns) {
        return report_out_of_memory(report);
    }
    TRY(field_maps_create(&spectra, pool, result, report));
    for (size_t row = 0; row < rows->bins.count; row++) {
        TRY(fill_row(model, rows, row, columns, result, report));
    }
    warn_of_missing(model, monitor, rows, report);
    result->summary = summarise(result, columns, pool);
    return STATUS_OK;
}

Status modes_measure(const Model *model, size_t monitor, Pool *pool, Result *result,
                     Report *report) {
    Rows rows = {.modes = model->monitors.items[monitor].modes};
    Status status = list_rows(model, result->monitor, &rows, report);
    if (status == STATUS_OK) {
        status = tabulate(model, result->monitor, &rows, pool, result, report);
    }
    LIST_FREE(&rows.bins);
    LIST_FREE(&rows.numbers);
    return status;
}
