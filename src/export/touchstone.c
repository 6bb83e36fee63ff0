#include "export/touchstone.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "analysis/network.h"
#include "export/file.h"
#include "monitors/port.h"
#include "scenario/limits.h"

enum { PAIRS_PER_LINE = 4 };
// Ω: the reference of a port that has no voltage and current of its own.
static const double NOMINAL = 50;

// One S-parameter. Its columns are NULL if it was not measured.
typedef struct {
    const double *size, *phase, *reliable;
} Entry;

typedef struct {
    const Scenario *scenario;
    size_t size, monitors; // its ports, and those of them that measure
    size_t driven;         // the measured column, unless [port] sections are excited
    const Result *first;
    Entry *entries;                 // by row, then column
    double references[LIMIT_PORTS]; // Ω, of excited ports' matrices; 0 where there is none
    bool is_version_2;              // it alone gives each port its own reference
} Network;

// Whether the port lies across the source's guide, and measures what comes back in the same mode.
static bool faces_source(const Monitor *port, const Source *source) {
    bool faces = source->kind == SOURCE_MODE && port->direction.axis == source->direction.axis &&
                 port->direction.sign != source->direction.sign && port->mode == source->mode &&
                 port->family == source->family;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double middle = (source->from[axis] + source->to[axis]) / 2;
        faces &= port->from[axis] == port->to[axis] ||
                 (port->from[axis] - middle) * (port->to[axis] - middle) < 0;
    }
    return faces;
}

// With a [source], the driven port is the first that faces it.
static Network network_of(const Scenario *scenario) {
    if (scenario->port_count > 0) {
        return (Network){scenario, scenario->port_count, .monitors = scenario->port_count};
    }
    Network network = {.scenario = scenario};
    bool found = false;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        if (scenario->monitors[m].kind == MONITOR_PORT) {
            found |= faces_source(&scenario->monitors[m], port_reference(scenario));
            network.driven += !found;
            network.monitors++;
        }
    }
    network.size = network.monitors + (network.monitors > 0 && !found);
    return network;
}

size_t touchstone_port_count(const Scenario *scenario) {
    return network_of(scenario).size;
}

void touchstone_note_gaps(const Scenario *scenario, Report *report) {
    const Network network = network_of(scenario);
    if (scenario->port_count > scenario->source_count) {
        report_note(report,
                    "the Touchstone file has 0 in the %zu columns of the ports that were not "
                    "excited, so do not cascade it or convert it as it is",
                    scenario->port_count - scenario->source_count);
    } else if (scenario->port_count == 0 && network.size > 1) {
        report_note(
            report,
            "the Touchstone file has S(i,%zu) for i = 1 to %zu; its other %zu entries were "
            "not measured and are written as 0, so do not cascade it or convert it as it is",
            network.driven + 1, network.monitors, network.size * network.size - network.monitors);
    }
}

static const double *values_of(const Result *result, const char *name) {
    return result_column(result, name)->values;
}

bool touchstone_is_possible(const Results *results, Report *report) {
    const Result *first = NULL;
    for (const Result *port = results->items; port < results->items + results->count; port++) {
        if (port->kind == RESULT_NETWORK) {
            return true;
        }
        if (port->kind != RESULT_PORT) {
            continue;
        }
        first = first == NULL ? port : first;
        if (port->row_count != first->row_count ||
            memcmp(values_of(port, "frequency_hz"), values_of(first, "frequency_hz"),
                   port->row_count * sizeof(double)) != 0) {
            report_warning(report, port->monitor->section.origin,
                           "no Touchstone file is written, as ports '%s' and '%s' have different "
                           "frequencies; give all ports the same 'band' and 'count'",
                           first->stem, port->stem);
            return false;
        }
    }
    return first != NULL;
}

static void write_gaps(FILE *stream, const Network *network) {
    const Scenario *scenario = network->scenario;
    if (scenario->port_count == 0) {
        fprintf(stream, "! Measured: S(i,%zu) for i = 1 to %zu, from the line of source '%s'.\n",
                network->driven + 1, network->monitors, port_reference(scenario)->section.name);
    }
    for (size_t run = 0;
         run < scenario->source_count && scenario->source_count < scenario->port_count; run++) {
        fprintf(stream, "! Measured: S(i,%zu) for all i.\n", scenario->sources[run].port + 1);
    }
    if (scenario->port_count != scenario->source_count) {
        fprintf(stream, "! All other entries are NOT MEASURED, and are written as 0.\n");
    }
}

static double reference_of(const Network *network, size_t port) {
    return port < LIMIT_PORTS && network->references[port] > 0 ? network->references[port]
                                                               : NOMINAL;
}

static void write_keywords(FILE *stream, const Network *network, size_t frequencies) {
    fprintf(stream, "[Number of Ports] %zu\n%s[Number of Frequencies] %zu\n[Reference]",
            network->size, network->size == 2 ? "[Two-Port Data Order] 21_12\n" : "", frequencies);
    for (size_t port = 0; port < network->size; port++) {
        fprintf(stream, " %.6g", reference_of(network, port));
    }
    fprintf(stream, "\n[Network Data]\n");
}

// Lines such as "! Port[1] = in" are how other programs read the ports' names.
static void write_header(FILE *stream, const Network *network, size_t frequencies) {
    const Scenario *scenario = network->scenario;
    fprintf(stream, "! Amplitudes of guided modes, normalised to power, for exp(+j omega t).\n");
    write_gaps(stream, network);
    fprintf(stream, "! Every port is matched to its guide. Lumped ports and lines give their "
                    "impedance; elsewhere the 50 ohms are nominal.\n");
    for (size_t m = 0, p = 0; p < network->monitors; m++) {
        if (m < scenario->port_count || scenario->monitors[m].kind == MONITOR_PORT) {
            fprintf(stream, "! Port[%zu] = %s\n", ++p, scenario->monitors[m].section.name);
        }
    }
    if (network->size > network->monitors) {
        fprintf(stream, "! Port[%zu] = %s\n", network->size,
                port_reference(scenario)->section.name);
    }
    fprintf(stream, "%s# Hz S MA R %.6g\n", network->is_version_2 ? "[Version] 2.0\n" : "",
            reference_of(network, 0));
    if (network->is_version_2) {
        write_keywords(stream, network, frequencies);
    }
}

// A two-port is written by columns on one line, and a larger matrix by rows.
static void write_matrix(FILE *stream, const Network *network, size_t bin) {
    const size_t size = network->size;
    bool reliable = true;
    for (size_t entry = 0; entry < size * size; entry++) {
        const size_t row = size == 2 ? entry % size : entry / size;
        const size_t column = size == 2 ? entry / size : entry % size;
        if (size > 2 && entry > 0 && column % PAIRS_PER_LINE == 0) {
            fputc('\n', stream);
        }
        const Entry *s = &network->entries[row * size + column];
        if (s->size) {
            reliable &= s->reliable[bin] != 0;
            fprintf(stream, " %.12g %.12g", s->size[bin], 0 - s->phase[bin]);
        } else {
            fputs(" 0 0", stream);
        }
    }
    fputs(reliable ? "\n" : " ! not reliable\n", stream);
}

static int compare_frequencies(const void *a, const void *b) {
    const double first = **(const double *const *)a, second = **(const double *const *)b;
    return (first > second) - (first < second);
}

// The format wants rising frequencies, each once.
static int write_network(FILE *stream, const Network *network) {
    const size_t count = network->first->row_count;
    const double *frequencies = values_of(network->first, "frequency_hz");
    const double **order = calloc(count, sizeof *order);
    if (order == NULL) {
        return ENOMEM;
    }
    for (size_t k = 0; k < count; k++) {
        order[k] = &frequencies[k];
    }
    qsort(order, count, sizeof *order, compare_frequencies);
    size_t distinct = 0;
    for (size_t k = 0; k < count; k++) {
        if (k == 0 || *order[k] > *order[distinct - 1]) {
            order[distinct++] = order[k];
        }
    }
    write_header(stream, network, distinct);
    for (size_t k = 0; k < distinct; k++) {
        fprintf(stream, "%.12g", *order[k]);
        write_matrix(stream, network, (size_t)(order[k] - frequencies));
    }
    fputs(network->is_version_2 ? "[End]\n" : "", stream);
    free(order);
    return 0;
}

static void take_matrix(Network *network, const Result *result) {
    const Scenario *scenario = network->scenario;
    for (size_t n = 0; n < scenario->source_count * network->size; n++) {
        const size_t run = n / network->size, row = n % network->size;
        network->entries[row * network->size + scenario->sources[run].port] =
            (Entry){network_column(result, scenario, run, row, NETWORK_ABS)->values,
                    network_column(result, scenario, run, row, NETWORK_PHASE)->values,
                    values_of(result, "reliable")};
    }
}

// A line's has four digits, so that equal lines have the same.
static void take_references(Network *network, const Results *results) {
    for (size_t port = 0; port < network->scenario->port_count; port++) {
        const Result *result = &results->items[port];
        const double ohms = result->reference, digit = pow(10, floor(log10(ohms)) - 3);
        network->references[port] =
            ohms > 0 && result->monitor->kind == MONITOR_PORT ? round(ohms / digit) * digit : ohms;
        network->is_version_2 |= reference_of(network, port) != reference_of(network, 0);
    }
}

static void take_results(Network *network, const Results *results) {
    size_t row = 0;
    for (const Result *result = results->items; result < results->items + results->count;
         result++) {
        if (result->kind == RESULT_NETWORK) {
            take_matrix(network, result);
            network->first = result;
        } else if (result->kind == RESULT_PORT && network->scenario->port_count == 0) {
            network->entries[row++ * network->size + network->driven] =
                (Entry){values_of(result, "s_abs"), values_of(result, "s_phase_deg"),
                        values_of(result, "reliable")};
            network->first = result;
        }
    }
}

int touchstone_write(FILE *stream, const Scenario *scenario, const Results *results) {
    Network network = network_of(scenario);
    network.entries = calloc(network.size * network.size + 1, sizeof *network.entries);
    if (!network.entries) {
        return ENOMEM;
    }
    take_results(&network, results);
    take_references(&network, results);
    const int error = network.first ? write_network(stream, &network) : EINVAL;
    free(network.entries);
    return error;
}

typedef struct {
    const Scenario *scenario;
    const Results *results;
} Content;

static int write_content(FILE *stream, const void *context) {
    const Content *content = context;
    return touchstone_write(stream, content->scenario, content->results);
}

Status touchstone_save(const char *path, const Scenario *scenario, const Results *results,
                       Report *report) {
    return file_write(path, write_content, &(Content){scenario, results}, report);
}
