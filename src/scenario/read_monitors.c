// [monitor] sections.
#include <math.h>
#include <string.h>

#include "scenario/read_ports.h"

enum { SPHERE_ANGLES = 120 };

#define RESERVED_NAMES "geometry results summary checkpoint frames"

// A monitor's files bear its name, and must not replace any others.
void check_file_names(const Reader *reader, Form *form) {
    const char *name = form->block->name, *suffix = strrchr(name, '_');
    if (name_is_listed(name, RESERVED_NAMES)) {
        form_refuse(form, "", "has the name of one of the run's own files; choose another");
    }
    if (!suffix || !name_equals(suffix, "_spectrum")) {
        return;
    }
    char *stem = pool_copy_text(&form->pool, name);
    if (mistakes_allocated(form->mistakes, stem)) {
        stem[suffix - name] = '\0';
        const Block *other = document_find(&reader->document, SECTION_MONITOR, stem);
        const char *type = other ? block_type(other) : NULL;
        if (type && strcmp(type, "probe") == 0) {
            form_refuse(form, "", "would share its files with the spectrum of %s; rename it",
                        block_title(other).text);
        }
    }
}

static void read_corners(Reader *reader, Form *form, Monitor *monitor) {
    reader_vector(reader, form, "from", monitor->from);
    reader_vector(reader, form, "to", monitor->to);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        monitor->center[axis] = (monitor->from[axis] + monitor->to[axis]) / 2;
        monitor->size[axis] = fabs(monitor->to[axis] - monitor->from[axis]);
    }
}

// A field map may be flat, or a line.
static void read_region(Reader *reader, Form *form, Monitor *monitor) {
    const char *key = form_has(form, "from") ? "to" : "size";
    if (form_has(form, "from")) {
        read_corners(reader, form, monitor);
    } else {
        reader_box(reader, form, monitor->center, monitor->size);
    }
    const double *size = monitor->size;
    if (form->sound && form_has(form, key) && size[AXIS_X] + size[AXIS_Y] + size[AXIS_Z] == 0) {
        form_refuse(form, key, "that leaves only a point; use 'type = probe' for one");
    }
}

static bool is_in_wavelengths(const Scenario *scenario, const Value *listed, const Value *band) {
    if (listed->count > 0 || band->count > 0) {
        return (listed->count > 0 ? listed : band)->dimension == DIMENSION_LENGTH;
    }
    return scenario->source_count > 0 && scenario->sources[0].waveform.in_wavelengths;
}

// A `count` of 0 stands for no profiles.
static void read_profiles(Form *form, Monitor *monitor) {
    const char *key = form_has(form, "count") ? "count" : "size";
    if (form_has(form, key) && !form_has(form, "profiles")) {
        form_refuse(form, key, "serves only the modes' profiles; add 'profiles = on'");
    }
    monitor->count = form_word(form, "profiles") != 0 ? monitor->count : 0;
}

static void read_emission(const Scenario *scenario, Form *form, Monitor *monitor) {
    if (scenario->source_count != 1 || scenario->sources[0].kind != SOURCE_POINT ||
        scenario->sources[0].amplitude == 0) {
        form_refuse(form, "type",
                    "it needs one point source, whose amplitude is not 0, as the only source; "
                    "measure the power of others "
                    "with type = flux");
    } else {
        memcpy(monitor->position, scenario->sources[0].position, sizeof monitor->position);
    }
}

// The `cut_normal` of a monitor without a cut only says which axis is tried first for layers: the
// second of its plane.
static void read_sphere(Form *form, Monitor *monitor) {
    monitor->far_directions = FAR_SPHERE;
    monitor->cut_normal = AXIS_Y;
    monitor->angles = form_has(form, "angles") ? monitor->angles : SPHERE_ANGLES;
    if (form->sound && monitor->angles % 4 != 0) {
        form_refuse(form, "angles", "a sphere needs a multiple of 4, such as 72 for steps of 5°");
    }
    form_means(form, "angles", HASH_OF((double)monitor->angles));
}

static void read_monostatic(const Reader *reader, Form *form, Monitor *monitor) {
    const Scenario *scenario = reader->scenario;
    monitor->far_directions = FAR_MONOSTATIC;
    monitor->cut_normal = reader->axes == AXES_3D ? AXIS_Y : AXIS_Z;
    if (form_has(form, "cut") || form_has(form, "angles")) {
        form_refuse(form, form_has(form, "cut") ? "cut" : "angles",
                    "'directions = monostatic' takes only the direction back to the source; "
                    "remove one of the two keys");
    } else if (scenario->source_count == 0 || scenario->sources[0].kind != SOURCE_PLANE) {
        form_refuse(form, "directions", "an echo needs a [source] with type = plane");
    }
}

void read_frequencies(Reader *reader, Form *form, Monitor *monitor) {
    Scenario *scenario = reader->scenario;
    const Value *listed =
        form_value(form, form_has(form, "frequency") ? "frequency" : "frequencies");
    monitor->frequencies = (Numbers){
        pool_copy(&scenario->pool, listed->numbers, listed->count, sizeof(double)), listed->count};
    monitor->band = form_band(form, "band");
    monitor->in_wavelengths = is_in_wavelengths(scenario, listed, form_value(form, "band"));
    monitor->count = form_whole(form, "count");
    if (monitor->band.low > 0 && monitor->band.low == monitor->band.high) {
        form_refuse(form, "band", "its ends must differ");
    }
    form_means(form, "band", HASH_OF(monitor->band.low, monitor->band.high));
    form_means(form, "frequencies frequency", hash_numbers(0, monitor->frequencies));
}

void read_monitor(Reader *reader, Form *form) {
    Scenario *scenario = reader->scenario;
    Monitor *monitor = &scenario->monitors[scenario->monitor_count++];
    *monitor = (Monitor){.section = form_section(form, &scenario->pool),
                         .kind = (MonitorKind)form_word(form, "type"),
                         .spacing = form_number(form, "spacing"),
                         .maps_absorption = form_word(form, "absorption") > 0,
                         .fully_sampled = form_word(form, "sampling") != 0,
                         .mode = form_whole(form, "mode"),
                         .mode_count = form_whole(form, "modes"),
                         .family = read_mode_family(reader, form),
                         .angles = form_whole(form, "angles"),
                         .cut_normal = (Axis)form_word(form, "cut"),
                         .component = reader_component(reader, form, "component")};
    read_frequencies(reader, form, monitor);
    if (!form_has(form, "component") && scenario->source_count > 0) {
        monitor->component = scenario->sources[0].component;
    }
    if (monitor->kind == MONITOR_RESONANCE) {
        read_profiles(form, monitor);
    }
    reader_only_3d(reader, form, "cut");
    if (form_word(form, "directions") > 0) {
        read_monostatic(reader, form, monitor);
    } else if (form_word(form, "cut") > AXIS_Z) {
        read_sphere(form, monitor);
    }
    reader_vector(reader, form, "position", monitor->position);
    if (form_has(form, "from") && monitor->kind != MONITOR_FIELD) {
        monitor->direction = read_crossing(reader, form, monitor->from, monitor->to);
    } else {
        read_region(reader, form, monitor);
    }
    if (monitor->kind == MONITOR_BANDS) {
        read_bands(reader, form, monitor);
    } else if (monitor->kind == MONITOR_EMISSION) {
        read_emission(scenario, form, monitor);
    }
    form_means(form, "component", HASH_OF(monitor->component));
    check_file_names(reader, form);
    check_name_against_ports(reader, form);
}
