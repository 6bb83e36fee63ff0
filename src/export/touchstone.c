#include "export/touchstone.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "export/file.h"
#include "monitors/port.h"

enum { PAIRS_PER_LINE = 4 };

typedef struct {
    const Source *source;
    LIST(const Result *) ports; // the measured ones
    size_t size, driven;        // of the matrix, and its measured column
} Network;

// Whether the port lies across the source's guide, and measures what comes back in the same mode.
static bool faces_source(const Monitor *port, const Source *source) {
    const Axis across = other_axis(source->direction.axis);
    const double middle = (source->from[across] + source->to[across]) / 2;
    return port->direction.axis == source->direction.axis &&
           port->direction.sign != source->direction.sign && port->mode == source->mode &&
           (port->from[across] - middle) * (port->to[across] - middle) < 0;
}

// The driven port is the first that faces the source.
static Network network_of(const Scenario *scenario) {
    Network network = {.source = port_reference(scenario)};
    bool found = false;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        if (scenario->monitors[m].kind == MONITOR_PORT) {
            found |= faces_source(&scenario->monitors[m], network.source);
            network.driven += !found;
            network.size++;
        }
    }
    network.size += network.size > 0 && !found;
    return network;
}

size_t touchstone_port_count(const Scenario *scenario) {
    return network_of(scenario).size;
}

void touchstone_note_gaps(const Scenario *scenario, Report *report) {
    const Network network = network_of(scenario);
    size_t measured = 0;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        measured += scenario->monitors[m].kind == MONITOR_PORT;
    }
    if (network.size > 1) {
        report_note(
            report,
            "the Touchstone file has S(i,%zu) for i = 1 to %zu; its other %zu entries were "
            "not measured and are written as 0, so do not cascade it or convert it as it is",
            network.driven + 1, measured, network.size * network.size - measured);
    }
}

static const double *values_of(const Result *result, const char *name) {
    return result_column(result, name)->values;
}

bool touchstone_is_possible(const Results *results, Report *report) {
    const Result *first = NULL;
    for (const Result *port = results->items; port < results->items + results->count; port++) {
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

// Lines such as "! Port[1] = in" are how other programs read the ports' names.
static void write_header(FILE *stream, const Network *network) {
    const size_t column = network->driven + 1;
    const char *source = network->source->section.name;
    fprintf(stream, "! Amplitudes of guided modes, normalised to power, for exp(+j omega t).\n");
    fprintf(stream, "! Measured: S(i,%zu) for i = 1 to %zu, from the line of source '%s'.\n",
            column, network->ports.count, source);
    fprintf(stream, "! All other entries are NOT MEASURED, and are written as 0.\n");
    fprintf(stream, "! The 50 ohms are nominal: every port is matched to its guide.\n");
    for (size_t p = 0; p < network->size; p++) {
        fprintf(stream, "! Port[%zu] = %s\n", p + 1,
                p < network->ports.count ? network->ports.items[p]->stem : source);
    }
    fprintf(stream, "# Hz S MA R 50\n");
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
        if (column == network->driven && row < network->ports.count) {
            const Result *port = network->ports.items[row];
            reliable &= values_of(port, "reliable")[bin] != 0;
            fprintf(stream, " %.12g %.12g", values_of(port, "s_abs")[bin],
                    0 - values_of(port, "s_phase_deg")[bin]);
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
static int write_network(FILE *stream, const void *content) {
    const Network *network = content;
    const size_t count = network->ports.items[0]->row_count;
    const double *frequencies = values_of(network->ports.items[0], "frequency_hz");
    const double **order = calloc(count, sizeof *order);
    if (order == NULL) {
        return ENOMEM;
    }
    for (size_t k = 0; k < count; k++) {
        order[k] = &frequencies[k];
    }
    qsort(order, count, sizeof *order, compare_frequencies);
    write_header(stream, network);
    for (size_t k = 0; k < count; k++) {
        if (k == 0 || *order[k] > *order[k - 1]) {
            fprintf(stream, "%.12g", *order[k]);
            write_matrix(stream, network, (size_t)(order[k] - frequencies));
        }
    }
    free(order);
    return 0;
}

Status touchstone_save(const char *path, const Scenario *scenario, const Results *results,
                       Report *report) {
    Network network = network_of(scenario);
    bool listed = true;
    for (const Result *port = results->items; port < results->items + results->count; port++) {
        listed = listed && (port->kind != RESULT_PORT || LIST_PUSH(&network.ports, port));
    }
    const Status status =
        listed ? file_write(path, write_network, &network, report) : report_out_of_memory(report);
    LIST_FREE(&network.ports);
    return status;
}
