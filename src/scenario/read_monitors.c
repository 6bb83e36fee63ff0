// [monitor] sections.
#include <string.h>

#include "scenario/reader.h"

#define RESERVED_NAMES "geometry results summary checkpoint frames"

// A monitor's files bear its name, and must not replace any others.
static void check_file_names(const Reader *reader, Form *form) {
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

// Only a field map in 3-D may be flat.
static void check_size(const Reader *reader, Form *form, const double size[VOLUME_AXES]) {
    size_t lengths = 0;
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        lengths += size[axis] > 0;
    }
    if (form->sound && form_has(form, "size") && lengths < PLANE_AXES) {
        form_refuse(form, "size", "%s",
                    reader->axes == VOLUME_AXES ? "at most one length may be 0, for a slice"
                                                : "each length must be above 0");
    }
}

void read_monitor(Reader *reader, Form *form) {
    Scenario *scenario = reader->scenario;
    const Value *listed =
        form_value(form, form_has(form, "frequency") ? "frequency" : "frequencies");
    Monitor *monitor = &scenario->monitors[scenario->monitor_count++];
    *monitor = (Monitor){
        .section = form_section(form, &scenario->pool),
        .kind = (MonitorKind)form_word(form, "type"),
        .frequencies = {pool_copy(&scenario->pool, listed->numbers, listed->count, sizeof(double)),
                        listed->count},
        .band = form_band(form, "band"),
        .count = form_whole(form, "count"),
        .mode = form_whole(form, "mode"),
        .angles = form_whole(form, "angles"),
        .cut_normal = (Axis)form_word(form, "cut"),
        .component = reader_component(reader, form, "component")};
    if (!form_has(form, "component") && scenario->source_count > 0) {
        monitor->component = scenario->sources[0].component;
    }
    if (monitor->kind == MONITOR_PORT && reader->axes == VOLUME_AXES) {
        reader_only_2d(reader, form, "type", "in 3-D, measure the power with a flux monitor");
        return;
    }
    reader_only_3d(reader, form, "cut");
    reader_vector(reader, form, "position", monitor->position);
    if (form_has(form, "from")) {
        monitor->direction = read_crossing(reader, form, monitor->from, monitor->to);
    } else {
        reader_box(reader, form, monitor->center, monitor->size);
        check_size(reader, form, monitor->size);
    }
    if (monitor->band.low > 0 && monitor->band.low == monitor->band.high) {
        form_refuse(form, "band", "its ends must differ");
    }
    check_file_names(reader, form);
}
