#include "monitors/port.h"

#include <math.h>

#include "modes/mode.h"

const Source *port_reference(const Scenario *scenario) {
    for (size_t s = 0; s < scenario->source_count; s++) {
        if (scenario->sources[s].kind == SOURCE_MODE) {
            return &scenario->sources[s];
        }
    }
    return NULL;
}

// A mode source's own face has the total field on one side only. A port on the same line steps a
// cell into the source's wave, and its phase is referred back to the line.
Status port_guide(const Media *media, const Monitor *port, Guide *guide, Report *report) {
    const Scenario *scenario = media->scenario;
    const Axis across = other_axis(port->direction.axis);
    TRY(guide_open(media, guide_line_of_port(port), guide, report));
    for (const Source *source = scenario->sources;
         source < scenario->sources + scenario->source_count; source++) {
        if (source->kind != SOURCE_MODE || source->direction.axis != port->direction.axis) {
            continue;
        }
        Guide driven;
        TRY(guide_open(media, guide_line_of_source(source), &driven, report));
        if (driven.face.index == guide->face.index &&
            driven.face.from[across] < guide->face.to[across] &&
            guide->face.from[across] < driven.face.to[across]) {
            guide_shift(guide, source->direction.sign * port->direction.sign);
        }
    }
    return STATUS_OK;
}

Status port_place(const MonitorBuilder *builder, Report *report) {
    const Monitor *port = builder->monitor;
    MonitorInfo *info = builder->info;
    if (port_reference(builder->media->scenario) == NULL) {
        return report_error(report, section_origin(&port->section, "type"),
                            "port '%s' measures relative to a mode source, and there is none; add "
                            "a source with 'type = mode', or use a 'flux' monitor",
                            port->section.name);
    }
    Guide guide;
    TRY(port_guide(builder->media, port, &guide, report));
    info->faces = (FluxFaces){.items = {guide.face}, .count = 1};
    Band band = {.low = INFINITY};
    for (size_t k = 0; k < info->frequencies.count; k++) {
        band.low = fmin(band.low, info->frequencies.values[k]);
        band.high = fmax(band.high, info->frequencies.values[k]);
    }
    return mode_check(&guide, band, report);
}
