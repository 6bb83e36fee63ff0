#include "adjoint/sensitivity.h"

#include "analysis/map_values.h"
#include "analysis/measure.h"
#include "analysis/network.h"
#include "analysis/orders.h"
#include "core/constants.h"
#include "model/design_monitors.h"
#include "sim/lumped_waves.h"

typedef struct {
    const Sensitivities *all;
    const Result *result;
    size_t monitor;
    Spectra spectra;
    double complex *by_sums;
    Pool pool;
} Transposer;

// A result refers to the monitors of the model's scenario.
static size_t monitor_of(const Model *model, const Result *result) {
    return (size_t)(result->monitor - model->scenario->monitors);
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

Status sensitivity_check(const Model *model, const Result *result, const char *name,
                         Report *report) {
    static const char *const OF_S[] = {
        "resistance",      "reactance",      "vswr", "reciprocity_error",
        "passivity_error", "incident_power", NULL};
    const Origin origin = result->monitor->section.origin;
    const FieldMap *density = result_density(result);
    if (result->kind == RESULT_PROBE) {
        return report_error(report, origin,
                            "the record of '%s' in time has no gradient; give the probe "
                            "'frequencies', and use '%s_spectrum'",
                            result->stem, result->stem);
    }
    if (!monitor_is_differentiated(model, monitor_of(model, result))) {
        return report_error(report, origin,
                            "result '%s' has no gradient in this run; " DIFFERENTIABLE_RESULTS
                            " have, unless the run was made for other monitors",
                            result->stem);
    }
    if (is_among(name, OF_S) ||
        (density && (strcmp(name, density->name) == 0 || strcmp(name, "absorbed_power") == 0))) {
        return report_error(report, origin,
                            "'%s' of result '%s' has no gradient; compute it from %s", name,
                            result->stem, density ? "the fields or a flux" : "the S-parameters");
    }
    return STATUS_OK;
}

// NULL if the objective does not depend on it.
static const double complex *sensitivity_to(const Transposer *job, const char *name) {
    const double complex *found = NULL;
    for (const Sensitivity *own = job->all->items; own < job->all->items + job->all->count; own++) {
        found = own->result == job->result && strcmp(own->name, name) == 0 ? own->by : found;
    }
    return found;
}

static double by_cell(const Transposer *job, const char *name, size_t row) {
    const double complex *by = sensitivity_to(job, name);
    return by ? creal(by[row]) : 0;
}

// By the complex value whose columns are NAME_abs, NAME_db and NAME_phase_deg. The names of the
// first and the last are given, and they stand together.
static double complex by_phasor(const Transposer *job, const Column *size, const Column *phase,
                                size_t row) {
    const double modulus = size->values[row];
    const double by_db = phase > size + 1 ? by_cell(job, size[1].name, row) : 0;
    const double complex by_logarithm =
        by_db * 20 / log(10) - I * by_cell(job, phase->name, row) * 180 / PI;
    return (by_cell(job, size->name, row) + (modulus > 0 ? by_logarithm / modulus : 0)) *
           cexp(-I * phase->values[row] * PI / 180);
}

static void probe_transpose(const Transposer *job) {
    const Model *model = job->spectra.model;
    const Column *first = &job->result->columns[2];
    for (size_t n = 0; n < grid_slots(&model->grid) * job->spectra.count; n++) {
        const size_t place = n / job->spectra.count, bin = n % job->spectra.count;
        spectra_probe_transpose(&job->spectra, field_map_slot(model, place), bin,
                                by_phasor(job, first + 2 * place, first + 2 * place + 1, bin),
                                job->by_sums);
    }
}

static bool field_transpose(const Transposer *job) {
    const Model *model = job->spectra.model;
    bool done = true;
    for (size_t place = 0; place < grid_slots(&model->grid) && done; place++) {
        const double complex *by = sensitivity_to(job, job->result->maps[place].name);
        const Slot slot = field_map_slot(model, place);
        const DftRegion *region = &model->whole.dft_regions[job->spectra.info->first_region + slot];
        done =
            !by || map_values_transpose(&job->spectra, slot, by, job->by_sums + region->first_sum);
    }
    return done;
}

static void flux_transpose(const Transposer *job) {
    for (size_t bin = 0; bin < job->spectra.count; bin++) {
        spectra_power_transpose(&job->spectra, 0, job->spectra.info->faces.count, bin,
                                by_cell(job, "power", bin), job->by_sums);
    }
}

// By the powers through the scattered-field faces and the total-field ones, over the intensity.
static void sections_transpose(const Transposer *job, size_t bin, double by_scattered,
                               double by_total) {
    const Spectra *spectra = &job->spectra;
    const MonitorInfo *info = spectra->info;
    const double intensity =
        plane_wave_intensity(&spectra->model->sources.items[0].plane, spectra->bins[bin].hertz);
    if (isnormal(intensity)) {
        spectra_power_transpose(spectra, 0, info->first_total_face, bin, by_scattered / intensity,
                                job->by_sums);
        spectra_power_transpose(spectra, info->first_total_face, info->faces.count, bin,
                                by_total / intensity, job->by_sums);
    }
}

static void scattering_transpose(const Transposer *job) {
    for (size_t bin = 0; bin < job->spectra.count; bin++) {
        const double by_both = by_cell(job, "extinction", bin);
        sections_transpose(job, bin, by_cell(job, "scattering", bin) + by_both,
                           -by_cell(job, "absorption", bin) - by_both);
    }
}

// An order that does not travel on a side is given as 0 there.
static Order by_order(const Transposer *job, OrderSide side, size_t row) {
    static const char *const NAMES[ORDER_SIDES][5] = {
        {"r", "r_s", "r_p", "r_phase_deg", "r_cross_phase_deg"},
        {"t", "t_s", "t_p", "t_phase_deg", "t_cross_phase_deg"}};
    const char *const *names = NAMES[side];
    if (result_column(job->result, names[0])->values[row] == 0) {
        return (Order){0};
    }
    const double by_both =
        job->result->kind == RESULT_DIFFRACTION ? by_cell(job, names[0], row) : 0;
    return (Order){by_both + by_cell(job, names[1], row), by_both + by_cell(job, names[2], row),
                   by_cell(job, names[3], row), by_cell(job, names[4], row)};
}

// A transmission monitor has only the order 0.
static bool order_row_transpose(const Transposer *job, size_t bin, size_t row) {
    OrderRange range = {.end = {1, 1}};
    const int axes = (int)grid_axes(&job->spectra.model->grid) - 1;
    for (int n = 0; n < axes && job->result->kind == RESULT_DIFFRACTION; n++) {
        range.first[n] = (int64_t)job->result->columns[2 + n].values[row];
        range.end[n] = range.first[n] + 1;
    }
    bool done = true;
    for (OrderSide side = REFLECTED; side < ORDER_SIDES && done; side++) {
        const Order by = by_order(job, side, row);
        done = (by.s == 0 && by.p == 0 && by.phase == 0 && by.cross_phase == 0) ||
               orders_transpose(&job->spectra, side, bin, &range, &by, job->by_sums);
    }
    return done;
}

static bool transmission_transpose(const Transposer *job) {
    const double period = face_area(&job->spectra.model->grid, &job->spectra.info->faces.items[0]);
    bool done = true;
    for (size_t bin = 0; bin < job->spectra.count && done; bin++) {
        const double by_lost = by_cell(job, "a", bin);
        sections_transpose(job, bin, (by_cell(job, "r", bin) - by_lost) / period,
                           (by_cell(job, "t", bin) - by_lost) / period);
        done = order_row_transpose(job, bin, bin);
    }
    return done;
}

static bool diffraction_transpose(const Transposer *job) {
    bool done = true;
    for (size_t row = 0, bin = 0; row < job->result->row_count && done; row++) {
        while (job->spectra.bins[bin].hertz != job->result->columns[0].values[row]) {
            bin++;
        }
        done = order_row_transpose(job, bin, row);
    }
    return done;
}

static double complex by_s(const Transposer *job, size_t bin) {
    return by_phasor(job, result_column(job->result, "s_abs"),
                     result_column(job->result, "s_phase_deg"), bin);
}

static void load_transpose(const Transposer *job) {
    const Spectra *spectra = &job->spectra;
    const Column *size = result_column(job->result, "voltage_abs");
    const double ohms = spectra->model->scenario->elements[spectra->monitor->element].resistance;
    for (size_t bin = 0; bin < spectra->count; bin++) {
        const double complex voltage =
            lumped_voltage(spectra->record, job->monitor, spectra->bins, bin);
        lumped_voltage_transpose(spectra->record, job->monitor, spectra->bins, bin,
                                 by_phasor(job, size, size + 1, bin) +
                                     by_cell(job, "power", bin) * conj(voltage) / ohms,
                                 job->by_sums);
    }
}

static Status port_transpose(Transposer *job, Report *report) {
    const Spectra *spectra = &job->spectra;
    PortWaves *by_waves = pool_allocate(&job->pool, spectra->count, sizeof *by_waves);
    for (size_t bin = 0; by_waves && bin < spectra->count; bin++) {
        by_waves[bin].leaving =
            by_s(job, bin) * port_per_incident(spectra->model, spectra->bins[bin].hertz);
    }
    return by_waves ? port_waves_transpose(spectra->record, job->monitor, spectra->bins, by_waves,
                                           job->by_sums, report)
                    : report_out_of_memory(report);
}

// Of the matrix's result or a port's own: by S, and S.
static void entry_of(const Transposer *job, size_t port, size_t bin, double complex *by_entry,
                     double complex *entry) {
    const Column *size =
        job->result->kind == RESULT_NETWORK
            ? network_column(job->result, job->spectra.model->scenario, 0, port, NETWORK_ABS)
        : port == job->monitor ? result_column(job->result, "s_abs")
                               : NULL;
    *by_entry = size ? by_phasor(job, size, size + NETWORK_PHASE, bin) : 0;
    *entry = size ? size->values[bin] * cexp(I * size[NETWORK_PHASE].values[bin] * PI / 180) : 0;
}

// S is each port's leaving wave over the one that enters at the driven port.
static Status network_transpose(Transposer *job, Report *report) {
    const Spectra *spectra = &job->spectra;
    const Scenario *scenario = spectra->model->scenario;
    const size_t count = spectra->count, driven = scenario->sources->port;
    PortWaves *launched = pool_allocate(&job->pool, count, sizeof *launched);
    PortWaves *by_waves = pool_allocate(&job->pool, scenario->port_count * count, sizeof *by_waves);
    bool *matters = pool_allocate(&job->pool, scenario->port_count, sizeof *matters);
    if (job->pool.failed) {
        return report_out_of_memory(report);
    }
    TRY(port_waves_measure(spectra->record, driven, spectra->bins, launched, report));
    for (size_t n = 0; n < scenario->port_count * count; n++) {
        const size_t port = n / count, bin = n % count;
        double complex by_entry, entry;
        entry_of(job, port, bin, &by_entry, &entry);
        if (by_entry != 0 && launched[bin].entering != 0) {
            by_waves[n].leaving = by_entry / launched[bin].entering;
            by_waves[driven * count + bin].entering -= by_waves[n].leaving * entry;
            matters[port] = matters[driven] = true;
        }
    }
    for (size_t port = 0; port < scenario->port_count; port++) {
        TRY(matters[port] ? port_waves_transpose(spectra->record, port, spectra->bins,
                                                 by_waves + port * count, job->by_sums, report)
                          : STATUS_OK);
    }
    return STATUS_OK;
}

static Status transpose(Transposer *job, const Record *record, Report *report) {
    const size_t ports = record->model->scenario->port_count;
    const bool is_network = ports > 0 && job->monitor <= ports;
    TRY(spectra_open(record, is_network ? 0 : job->monitor, &job->pool, &job->spectra, report));
    if (is_network) {
        return network_transpose(job, report);
    }
    bool had_memory = true;
    switch (job->result->kind) {
    case RESULT_PORT:
        return port_transpose(job, report);
    case RESULT_LOAD:
        load_transpose(job);
        break;
    case RESULT_PROBE_SPECTRUM:
        probe_transpose(job);
        break;
    case RESULT_FLUX:
        flux_transpose(job);
        break;
    case RESULT_SCATTERING:
        scattering_transpose(job);
        break;
    case RESULT_FIELD:
        had_memory = field_transpose(job);
        break;
    case RESULT_TRANSMISSION:
        had_memory = transmission_transpose(job);
        break;
    case RESULT_DIFFRACTION:
        had_memory = diffraction_transpose(job);
        break;
    default: // sensitivity_check has refused it
        break;
    }
    return had_memory ? STATUS_OK : report_out_of_memory(report);
}

Status sensitivities_transpose(const Record *record, const Sensitivities *all, const Result *result,
                               double complex *by_sums, Report *report) {
    bool matters = false;
    for (size_t k = 0; k < all->count; k++) {
        matters |= all->items[k].result == result;
    }
    Transposer job = {all, result, .monitor = monitor_of(record->model, result)};
    job.by_sums = by_sums;
    const Status status = matters ? transpose(&job, record, report) : STATUS_OK;
    pool_free(&job.pool);
    return status;
}
