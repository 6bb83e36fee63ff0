// With A and B the waves that enter and leave in all runs, S = B A⁻¹. That takes out what comes
// back from beyond the ports. Unless all ports are excited, each run's B is divided by its own
// port's A.
#include "analysis/network.h"

#include <stdio.h>

#include "analysis/measure.h"
#include "analysis/table.h"
#include "core/constants.h"
#include "core/format.h"
#include "core/linear.h"
#include "grid/mirror.h"
#include "scenario/limits.h"
#include "sim/port_runs.h"

// Errors of reciprocity and passivity above this get a warning.
static const double LARGEST_ERROR = 0.02;
// Of the launched amplitude: a wave that enters another port too is no echo from beyond it.
static const double STRAY_WAVE = 0.5;
// Of the 1 W that other monitors refer to: a larger change gets a warning.
static const double STRAY_POWER = 0.05;
// Of the launched power: less reaches the ports only if it is sent away from the device.
static const double LEAST_POWER = 1e-3;

enum { RECIPROCITY, PASSIVITY, CHECKS };
// The first port's incident power follows the checks.
enum { INCIDENT = CHECKS, TRAILING };
static const char *const PART_NAMES[NETWORK_PARTS] = {"abs", "db", "phase_deg"};

typedef struct {
    const Scenario *scenario;
    PortRuns runs; // with the current run's waves among them
    FrequencyBin *bins;
    double complex *s; // [run][port][frequency]
    bool is_square;    // B A⁻¹ can be taken
} Network;

static size_t driven_port(const Network *network, size_t run) {
    return network->scenario->sources[run].port;
}

static double complex *entry(const Network *network, size_t run, size_t port) {
    return network->s + (run * network->runs.ports + port) * network->runs.frequencies;
}

// NULL unless the port is excited.
static const double complex *reflection_at(const Network *network, size_t port) {
    for (size_t run = 0; run < network->runs.count; run++) {
        if (driven_port(network, run) == port) {
            return entry(network, run, port);
        }
    }
    return NULL;
}

// A run that has not been made counts as cut short, with no waves.
static Status gather(const Record *record, Network *network, Report *report) {
    PortRuns *runs = &network->runs;
    const size_t current = (size_t)runs->current;
    frequency_bins_fill(record, 0, network->bins);
    for (size_t port = 0; port < runs->ports; port++) {
        TRY(port_waves_measure(record, port, network->bins, port_run_waves(runs, current, port),
                               report));
    }
    network->is_square = runs->count == runs->ports;
    for (size_t run = 0; run < runs->count; run++) {
        const bool is_missing = run != current && !port_run_is_over(runs, run);
        for (size_t k = 0; k < runs->frequencies && run != current; k++) {
            const Trust trust =
                is_missing ? TRUST_CUT_SHORT : (Trust)runs->trust[run * runs->frequencies + k];
            network->bins[k].trust = trust != TRUST_RELIABLE ? trust : network->bins[k].trust;
        }
        if (is_missing) {
            memset(port_run_waves(runs, run, 0), 0,
                   runs->ports * runs->frequencies * sizeof(PortWaves));
            network->is_square = false;
        }
    }
    return STATUS_OK;
}

// The largest over the reliable frequencies, as a share of the launched amplitude.
static double entering_share(const Network *network, size_t run, size_t port) {
    const PortWaves *own = port_run_waves(&network->runs, run, driven_port(network, run));
    const PortWaves *other = port_run_waves(&network->runs, run, port);
    double share = 0;
    for (size_t k = 0; k < network->runs.frequencies; k++) {
        if (network->bins[k].trust == TRUST_RELIABLE) {
            share = fmax(share, cabs(other[k].entering / own[k].entering));
        }
    }
    return share;
}

static void check_entering(Network *network, Report *report) {
    for (size_t n = 0; n < network->runs.count * network->runs.ports; n++) {
        const size_t run = n / network->runs.ports, port = n % network->runs.ports;
        const double share =
            port == driven_port(network, run) ? 0 : entering_share(network, run, port);
        if (share > STRAY_WAVE) {
            const Section *section = &network->scenario->monitors[port].section;
            report_warning(report, section_origin(section, "direction"),
                           "when '%s' is excited, %.0f%% of its amplitude enters the device at "
                           "'%s' too, so the matrix is not that of the "
                           "device; let each 'direction' point away from it, give each port a mode "
                           "of its own, and lead the guides into the PML",
                           network->scenario->sources[run].section.name, 100 * share,
                           section->name);
            network->is_square = false;
            return;
        }
    }
}

// `work` holds two square matrices. Aᵀ Sᵀ = Bᵀ.
static void solve_bin(const Network *network, size_t k, double complex *work) {
    const size_t runs = network->runs.count, ports = network->runs.ports;
    double complex *a = work, *b = work + ports * ports;
    for (size_t n = 0; n < runs * ports; n++) {
        const PortWaves waves = port_run_waves(&network->runs, n % runs, n / runs)[k];
        a[n] = waves.entering;
        b[n] = waves.leaving;
    }
    const bool is_solved = network->is_square && network->bins[k].trust != TRUST_CUT_SHORT &&
                           linear_solve((Matrix){a, ports, ports}, (Matrix){b, ports, ports});
    for (size_t n = 0; n < runs * ports; n++) {
        const size_t run = n % runs, port = n / runs;
        const double complex launched =
            port_run_waves(&network->runs, run, driven_port(network, run))[k].entering;
        const double complex s =
            is_solved ? b[n] : port_run_waves(&network->runs, run, port)[k].leaving / launched;
        entry(network, run, port)[k] = isfinite(cabs(s)) ? s : 0;
    }
}

// The largest |S(i, j) - S(j, i)|.
static double reciprocity_error(const Network *network, size_t k) {
    double error = 0;
    for (size_t n = 0; n < network->runs.count * network->runs.count; n++) {
        const size_t a = n / network->runs.count, b = n % network->runs.count;
        error = fmax(error, cabs(entry(network, a, driven_port(network, b))[k] -
                                 entry(network, b, driven_port(network, a))[k]));
    }
    return error;
}

// By how much the largest singular value exceeds 1.
static double passivity_error(const Network *network, size_t k, double complex *work) {
    const size_t runs = network->runs.count, ports = network->runs.ports;
    double values[LIMIT_PORTS];
    for (size_t n = 0; n < runs * ports; n++) {
        work[n] = entry(network, n / ports, n % ports)[k];
    }
    return linear_singular_vectors((Matrix){work, ports, runs}, values) ? fmax(values[0] - 1, 0)
                                                                        : 1;
}

// "s21", or from ten ports on "s2_1".
static ShortText entry_name(size_t ports, size_t out, size_t in) {
    ShortText name;
    snprintf(name.text, sizeof name.text, ports < 10 ? "%zu%zu" : "%zu_%zu", out + 1, in + 1);
    return name;
}

static Column *create_table(const Network *network, const Spectra *spectra, Pool *pool,
                            Result *result) {
    const size_t ports = network->runs.ports, entries = network->runs.count * ports;
    Column *wanted = pool_allocate(pool, NETWORK_PARTS * entries + TRAILING, sizeof *wanted);
    if (!wanted) {
        return NULL;
    }
    for (size_t n = 0; n < NETWORK_PARTS * entries; n++) {
        const ShortText numbers = entry_name(ports, n / NETWORK_PARTS % ports,
                                             driven_port(network, n / NETWORK_PARTS / ports));
        const char *name = table_text(pool, "s%s_%s", numbers.text, PART_NAMES[n % NETWORK_PARTS]);
        const char *label = table_text(pool, "S%s", numbers.text);
        wanted[n] = n % NETWORK_PARTS == NETWORK_PHASE
                        ? phase_column(name, label)
                        : value_column(name, label, n % NETWORK_PARTS == NETWORK_DB ? "dB" : "");
    }
    wanted[NETWORK_PARTS * entries + RECIPROCITY] =
        (Column){"reciprocity_error", "Reciprocity error", "", .role = COLUMN_QUALITY};
    wanted[NETWORK_PARTS * entries + PASSIVITY] =
        (Column){"passivity_error", "Passivity error", "", .role = COLUMN_QUALITY};
    wanted[NETWORK_PARTS * entries + INCIDENT] =
        (Column){"incident_power", "Incident power", "", .role = COLUMN_QUALITY};
    return table_create_spectral(result, spectra, wanted, NETWORK_PARTS * entries + TRAILING, 1,
                                 pool);
}

static void check_errors(const Network *network, const Column *checks, Pool *pool, Result *result,
                         Report *report) {
    double worst[CHECKS] = {0}, reliable[CHECKS] = {0};
    for (size_t n = 0; n < CHECKS * result->row_count; n++) {
        const double error = checks[n % CHECKS].values[n / CHECKS];
        worst[n % CHECKS] = fmax(worst[n % CHECKS], error);
        reliable[n % CHECKS] = fmax(reliable[n % CHECKS],
                                    network->bins[n / CHECKS].trust == TRUST_RELIABLE ? error : 0);
    }
    const size_t runs = network->runs.count;
    result->summary = table_text(
        pool, "%zu x %zu S-parameters, %spassive within %.2g, at %s", network->runs.ports, runs,
        runs > 1 ? table_text(pool, "reciprocal within %.2g, ", worst[RECIPROCITY]) : "",
        worst[PASSIVITY], table_range(result, table_spectral_column(result), pool));
    if (fmax(reliable[RECIPROCITY], reliable[PASSIVITY]) > LARGEST_ERROR) {
        const bool gains = reliable[PASSIVITY] > reliable[RECIPROCITY];
        report_warning(
            report, network->scenario->monitors->section.origin,
            "the S-matrix is %.2g away from %s, which its errors are at least; keep the ports on "
            "straight guides, apart from "
            "each other and from the device, and let them reach further into the cladding",
            reliable[gains ? PASSIVITY : RECIPROCITY], gains ? "passive" : "reciprocal");
    }
}

static void check_incident(const Network *network, const double *watts, Report *report) {
    const Scenario *scenario = network->scenario;
    double worst = 1;
    for (size_t k = 0; k < network->runs.frequencies; k++) {
        const bool is_worse = fabs(watts[k] - 1) > fabs(worst - 1);
        worst = network->bins[k].trust == TRUST_RELIABLE && is_worse ? watts[k] : worst;
    }
    if (fabs(worst - 1) > STRAY_POWER && scenario->monitor_count > scenario->port_count + 1) {
        report_warning(report, scenario->sources->section.origin,
                       "waves come back from behind port '%s', so other monitors see up to %.3g "
                       "times its 1 W; S and the gains allow for that. Lead its guide into the PML",
                       scenario->sources->section.name, worst);
    }
}

static void check_direction(const Network *network, const Grid *grid, size_t run, Report *report) {
    const Monitor *port = &network->scenario->monitors[driven_port(network, run)];
    const Axis axis = port->direction.axis;
    double power = 0;
    bool is_known = false;
    for (size_t n = 0; n < network->runs.ports * network->runs.frequencies; n++) {
        power = fmax(power, pow(cabs(entry(network, run, 0)[n]), 2));
        is_known |= network->bins[n % network->runs.frequencies].trust == TRUST_RELIABLE;
    }
    if (port->kind == MONITOR_PORT && is_known && power < LEAST_POWER &&
        port->direction.sign * (port->from[axis] - mirror_position(grid, axis)) < 0) {
        report_warning(report, section_origin(&port->section, "direction"),
                       "next to nothing from '%s' reaches any port, and its 'direction' points "
                       "into the domain; it is the way in which waves "
                       "leave the device, so try %c%c",
                       port->section.name, port->direction.sign > 0 ? '-' : '+', "xyz"[axis]);
    }
}

static Status tabulate(const Network *network, const Spectra *spectra, Pool *pool, Result *result,
                       Report *report) {
    const size_t ports = network->runs.ports, entries = network->runs.count * ports;
    const Column *columns = create_table(network, spectra, pool, result);
    double complex *work = pool_allocate(pool, 2 * ports * ports, sizeof *work);
    if (!columns || !work) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < spectra->count; k++) {
        solve_bin(network, k, work);
        for (size_t n = 0; n < entries; n++) {
            const double complex s = entry(network, n / ports, n % ports)[k];
            columns[NETWORK_PARTS * n + NETWORK_ABS].values[k] = cabs(s);
            columns[NETWORK_PARTS * n + NETWORK_DB].values[k] = decibels(cabs(s) * cabs(s));
            columns[NETWORK_PARTS * n + NETWORK_PHASE].values[k] = carg(s) * 180 / PI;
        }
        columns[NETWORK_PARTS * entries + RECIPROCITY].values[k] = reciprocity_error(network, k);
        columns[NETWORK_PARTS * entries + PASSIVITY].values[k] = passivity_error(network, k, work);
        columns[NETWORK_PARTS * entries + INCIDENT].values[k] =
            pow(cabs(port_run_waves(&network->runs, 0, driven_port(network, 0))[k].entering), 2);
    }
    check_incident(network, columns[NETWORK_PARTS * entries + INCIDENT].values, report);
    check_errors(network, columns + NETWORK_PARTS * entries, pool, result, report);
    for (size_t run = 0; run < network->runs.count; run++) {
        check_direction(network, &spectra->model->grid, run, report);
    }
    return STATUS_OK;
}

Status network_measure(const Record *record, Pool *pool, Result *results, Report *report) {
    const Model *model = record->model;
    const PortRuns *runs = record->runs;
    const size_t entries = runs->count * runs->ports * runs->frequencies;
    Network network = {model->scenario, *runs,
                       pool_allocate(pool, runs->frequencies, sizeof(FrequencyBin)),
                       .s = pool_allocate(pool, entries, sizeof(double complex))};
    network.runs.waves = pool_copy(pool, runs->waves, entries, sizeof(PortWaves));
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    TRY(gather(record, &network, report));
    check_entering(&network, report);
    Spectra spectra = {record,
                       model,
                       results[runs->ports].monitor,
                       .bins = network.bins,
                       .count = runs->frequencies,
                       .stopped_by_decay =
                           record->stopped_by == STOP_DECAY && !port_runs_are_pending(runs)};
    spectra_warn(&spectra, report);
    TRY(tabulate(&network, &spectra, pool, &results[runs->ports], report));
    for (size_t port = 0; port < runs->ports; port++) {
        spectra.info = &model->monitors.items[port];
        TRY(port_tabulate(&spectra, entry(&network, 0, port), reflection_at(&network, port), pool,
                          &results[port], report));
        results[runs->ports].is_circuit |= results[port].is_circuit;
    }
    return STATUS_OK;
}

const Column *network_column(const Result *result, const Scenario *scenario, size_t run,
                             size_t port, NetworkPart part) {
    const size_t leading = 2; // the frequency and the wavelength
    return &result->columns[leading + NETWORK_PARTS * (run * scenario->port_count + port) + part];
}

bool network_has_run(const Result *result, const Scenario *scenario, size_t run) {
    bool has_waves = false;
    for (size_t port = 0; port < scenario->port_count; port++) {
        const double *sizes = network_column(result, scenario, run, port, NETWORK_ABS)->values;
        for (size_t row = 0; row < result->row_count; row++) {
            has_waves |= sizes[row] != 0;
        }
    }
    return has_waves;
}
