#include "monitors/port.h"

#include "monitors/frequencies.h"

static const Source *first_of_kind(const Scenario *scenario, SourceKind kind) {
    for (size_t s = 0; s < scenario->source_count; s++) {
        if (scenario->sources[s].kind == kind) {
            return &scenario->sources[s];
        }
    }
    return NULL;
}

const Source *port_reference(const Scenario *scenario) {
    const Source *mode = first_of_kind(scenario, SOURCE_MODE);
    return mode ? mode : first_of_kind(scenario, SOURCE_BEAM);
}

static bool share_face(const Guide *a, const Guide *b) {
    bool share = a->face.normal == b->face.normal && a->face.index == b->face.index;
    for (int across = ACROSS_U; share && across < (int)grid_axes(a->media->grid) - 1; across++) {
        const Axis axis = a->across[across].axis;
        share = a->face.from[axis] < b->face.to[axis] && b->face.from[axis] < a->face.to[axis];
    }
    return share;
}

// A mode source's own face has the total field on one side only. A port on the same line steps a
// cell into the source's wave, and its phase is referred back to the line.
static void leave_sources(const Scenario *scenario, Guide *guide) {
    Report repeated = {0};
    for (const Source *source = scenario->sources;
         source < scenario->sources + scenario->source_count; source++) {
        Guide driven;
        if (source->kind == SOURCE_MODE &&
            guide_open(guide->media, guide_line_of_source(source), &driven, &repeated) ==
                STATUS_OK &&
            share_face(&driven, guide)) {
            guide_shift(guide, source->direction.sign * guide->line.direction.sign);
        }
    }
    report_free(&repeated);
}

static void note_passive_ports(const MonitorBuilder *builder, Report *report) {
    const Scenario *scenario = builder->media->scenario;
    if (builder->monitor == scenario->monitors && builder->monitor->is_port_section &&
        scenario->port_count == 0) {
        report_note(report,
                    "beside a [source] the ports are not excited, and measure relative to '%s'",
                    port_reference(scenario)->section.name);
    }
}

Status port_place(const MonitorBuilder *builder, Report *report) {
    const Monitor *port = builder->monitor;
    const Media *media = builder->media;
    MonitorInfo *info = builder->info;
    if (media->scenario->port_count == 0 && port_reference(media->scenario) == NULL) {
        return report_error(
            report, section_origin(&port->section, "type"),
            "port '%s' measures relative to a mode source or a beam, and there is none; add "
            "a source with 'type = mode', or use a 'flux' monitor",
            port->section.name);
    }
    note_passive_ports(builder, report);
    Guide guide;
    TRY(guide_open(media, guide_line_of_monitor(port), &guide, report));
    leave_sources(media->scenario, &guide);
    for (Across across = grid_is_3d(media->grid) ? ACROSS_U : ACROSS_V; across < ACROSS_AXES;
         across++) {
        FluxFace *face = &info->faces.items[info->faces.count++];
        *face = guide.face;
        face->e_slot = slot_of(PHASE_E, guide.across[across].axis);
    }
    return guided_mode_open(&guide, frequency_range(builder->sources->excitations, port),
                            builder->sources->modes, &info->modes, report);
}

Status modes_place(const MonitorBuilder *builder, Report *report) {
    const Monitor *monitor = builder->monitor;
    Guide guide;
    TRY(guide_open(builder->media, guide_line_of_monitor(monitor), &guide, report));
    return guided_modes_open(&guide, frequency_range(builder->sources->excitations, monitor),
                             (size_t)monitor->mode_count, builder->sources->modes,
                             &builder->info->modes, report);
}
