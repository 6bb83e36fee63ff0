#include "scenario/read_ports.h"

#include <math.h>
#include <string.h>

#include "scenario/read_elements.h"

#define NETWORK_NAME "ports"
#define SEPARATORS ", \t"

// Of the pulse at ports on dielectric guides, and at lumped ones, as shares of its frequency.
static const double SHORT_PULSE_WIDTH = 0.2, LUMPED_PULSE_WIDTH = 0.6;

ModeFamily read_mode_family(const Reader *reader, Form *form) {
    if (!form_value(form, "polarization")->text) {
        return MODES_ALL;
    }
    const ModeFamily family = (ModeFamily)(MODES_TE + form_word(form, "polarization"));
    const Polarization own = family == MODES_TE ? POLARIZATION_TE : POLARIZATION_TM;
    if (reader->axes == AXES_2D && reader->polarization_is_known &&
        reader->scenario->domain.polarization != own) {
        form_refuse(form, "polarization",
                    "all modes of this 2-D domain are %s; remove the key, or change "
                    "'polarization' in [domain]",
                    family == MODES_TE ? "tm, with E along z" : "te, with E in the x-y plane");
    }
    return family;
}

void check_name_against_ports(const Reader *reader, Form *form) {
    const char *name = form->block->name;
    if (reader->document.counts[SECTION_PORT] > 0 && name_equals(name, NETWORK_NAME)) {
        form_refuse(form, "", "has the name of the S-matrix's files; choose another");
    } else if (form->block->kind != SECTION_PORT &&
               document_find(&reader->document, SECTION_PORT, name)) {
        form_refuse(form, "", "would share its files with the port of that name; rename it");
    }
}

static void read_lumped_port(Reader *reader, Form *form, Monitor *port) {
    port->kind = MONITOR_LUMPED;
    port->element = reader->scenario->element_count;
    LumpedElement *resistor = read_gap(reader, form);
    resistor->resistance = form_number(form, "impedance");
    resistor->is_port = true;
    memcpy(port->from, resistor->from, sizeof port->from);
    memcpy(port->to, resistor->to, sizeof port->to);
    port->direction = (Direction){resistor->axis, element_sign(resistor)};
}

void read_port(Reader *reader, Form *form) {
    Scenario *scenario = reader->scenario;
    Monitor *port = &scenario->monitors[scenario->monitor_count++];
    *port = (Monitor){.section = form_section(form, &scenario->pool),
                      .kind = MONITOR_PORT,
                      .is_port_section = true};
    if (form_is_lumped(form)) {
        read_lumped_port(reader, form, port);
    } else {
        port->mode = form_whole(form, "mode");
        port->family = read_mode_family(reader, form);
        port->direction = read_crossing(reader, form, port->from, port->to);
    }
    check_file_names(reader, form);
    check_name_against_ports(reader, form);
}

// {INFINITY, 0} if the monitor names no frequencies.
static Band band_of(const Monitor *monitor) {
    Band band = monitor->band.high > 0 ? monitor->band : (Band){INFINITY, 0};
    for (size_t k = 0; monitor->frequencies.values && k < monitor->frequencies.count; k++) {
        band.low = fmin(band.low, monitor->frequencies.values[k]);
        band.high = fmax(band.high, monitor->frequencies.values[k]);
    }
    return band;
}

static Waveform pulse_over(Band band, bool in_wavelengths) {
    return (Waveform){WAVEFORM_GAUSSIAN, (band.low + band.high) / 2, band,
                      .in_wavelengths = in_wavelengths};
}

// A guide between conductors or walls has a cut-off, near which waves hardly leave.
static bool may_have_cut_off(const Reader *reader) {
    const Domain *domain = &reader->scenario->domain;
    bool may = false;
    for (int n = 0; n < SIDE_COUNT * (int)domain_axes(domain); n++) {
        may |= !boundary_is_open(domain->boundary[n / SIDE_COUNT][n % SIDE_COUNT]);
    }
    for (size_t k = 0; k < reader->known.count; k++) {
        const Material *material = &reader->known.items[k].material;
        may |= reader->known.items[k].used &&
               (material->perfect_conductor || material->conductivity > 0);
    }
    return may;
}

static Waveform pulse_of_ports(const Reader *reader, const Monitor *network) {
    const bool has_modes = scenario_has_monitor(reader->scenario, MONITOR_PORT);
    Waveform waveform = pulse_over(band_of(network), network->in_wavelengths);
    waveform.may_hold_dc = !has_modes;
    waveform.least_width = !has_modes                 ? LUMPED_PULSE_WIDTH
                           : may_have_cut_off(reader) ? 0
                                                      : SHORT_PULSE_WIDTH;
    return waveform;
}

static void mark_excited(const Reader *reader, Form *form, size_t count, bool *excited) {
    char *text = pool_copy_text(&form->pool, form_value(form, "excite")->text), *rest = NULL;
    bool any = false;
    for (char *name = text ? strtok_r(text, SEPARATORS, &rest) : NULL; name && form->sound;
         name = strtok_r(NULL, SEPARATORS, &rest)) {
        const bool is_port = document_find(&reader->document, SECTION_PORT, name) != NULL;
        for (size_t p = 0; p < count; p++) {
            const char *own = reader->scenario->monitors[p].section.name;
            excited[p] |= name_equals(name, is_port ? own : "all");
        }
        any = true;
        if (!is_port && !name_equals(name, "all")) {
            form_refuse(form, "excite", "there is no [port %s]; give 'all', or names such as '%s'",
                        phrase_excerpt(name).text, reader->scenario->monitors->section.name);
        }
    }
    if (mistakes_allocated(form->mistakes, text) && !any) {
        form_refuse(form, "excite", "give 'all', or the names of some ports");
    }
}

// It launches the port's wave into the device.
static Source source_of_port(const Monitor *port, size_t number, Waveform waveform) {
    Source source = {port->section,
                     port->kind == MONITOR_LUMPED ? SOURCE_LUMPED : SOURCE_MODE,
                     waveform,
                     .amplitude = 1,
                     .direction = {port->direction.axis, -port->direction.sign},
                     .mode = port->mode,
                     .family = port->family,
                     .port = number};
    memcpy(source.from, port->from, sizeof source.from);
    memcpy(source.to, port->to, sizeof source.to);
    return source;
}

static void excite_ports(Reader *reader, Form *form, const Monitor *network) {
    Scenario *scenario = reader->scenario;
    const size_t count = scenario->monitor_count;
    bool excited[LIMIT_PORTS] = {false};
    mark_excited(reader, form, count, excited);
    const Waveform waveform = pulse_of_ports(reader, network);
    uint64_t hash = 0;
    for (size_t p = 0; p < count; p++) {
        if (excited[p]) {
            Source *source = &scenario->sources[scenario->source_count++];
            *source = source_of_port(&scenario->monitors[p], p, waveform);
            source->component = source->kind == SOURCE_LUMPED
                                    ? (Component)(COMPONENT_EX + source->direction.axis)
                                    : reader_component(reader, form, "component");
            hash = hash_number(hash, (double)p + 1);
        }
    }
    form_means(form, "excite", scenario->source_count == count ? 0 : hash);
    scenario->monitors[scenario->monitor_count++] = *network;
    scenario->port_count = count;
}

void read_ports(Reader *reader, Form *form) {
    Scenario *scenario = reader->scenario;
    Monitor network = {form_section(form, &scenario->pool), .kind = MONITOR_NETWORK};
    network.section.name = NETWORK_NAME;
    read_frequencies(reader, form, &network);
    for (Monitor *port = scenario->monitors; port < scenario->monitors + scenario->monitor_count;
         port++) {
        port->frequencies = network.frequencies;
        port->band = network.band;
        port->count = network.count;
        port->in_wavelengths = network.in_wavelengths;
    }
    if (!form->sound) {
        return;
    }
    if (scenario->monitor_count == 0) {
        form_refuse(form, "", "there is no port; add a section such as [port in]");
    } else if (reader->document.counts[SECTION_SOURCE] > 0) {
        if (form_has(form, "excite")) {
            form_refuse(form, "excite",
                        "beside a [source], ports only measure; remove the key, or the source");
        }
    } else if (band_of(&network).high == 0) {
        mistake(form->mistakes, scenario->monitors->section.origin,
                "the ports need frequencies; give [ports] a 'band' or 'frequencies', such as "
                "'band = 1.5, 1.6 um'");
    } else {
        excite_ports(reader, form, &network);
    }
}

void read_modes_alone(Reader *reader) {
    Scenario *scenario = reader->scenario;
    bool is_alone = scenario->source_count == 0 && scenario->monitor_count > 0;
    Band band = {INFINITY, 0};
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const Band own = band_of(&scenario->monitors[m]);
        is_alone &= scenario->monitors[m].kind == MONITOR_MODES;
        band = (Band){fmin(band.low, own.low), fmax(band.high, own.high)};
    }
    if (!is_alone || reader->mistakes.found.count > 0) {
        return;
    }
    const Monitor *first = scenario->monitors;
    if (band.high == 0) {
        mistake(&reader->mistakes, first->section.origin,
                "with no source, monitor '%s' needs 'wavelength', 'frequencies' or 'band'",
                first->section.name);
        return;
    }
    scenario->sources[scenario->source_count++] =
        (Source){first->section, SOURCE_SILENT, pulse_over(band, first->in_wavelengths),
                 .component = first->component};
}
