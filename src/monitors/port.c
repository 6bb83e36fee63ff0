#include "monitors/port.h"
#include "model/model.h"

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
Status port_guide(const Model *model, const Monitor *port, Guide *guide, Report *report) {
    const Scenario *scenario = model->scenario;
    const Axis across = other_axis(port->direction.axis);
    TRY(guide_open(model, guide_line_of_port(port), guide, report));
    for (const Source *source = scenario->sources;
         source < scenario->sources + scenario->source_count; source++) {
        if (source->kind != SOURCE_MODE || source->direction.axis != port->direction.axis) {
            continue;
        }
        Guide launch;
        TRY(guide_open(model, guide_line_of_source(source), &launch, report));
        if (launch.face.index == guide->face.index &&
            launch.face.from[across] < guide->face.to[across] &&
            guide->face.from[across] < launch.face.to[across]) {
            guide_shift(guide, source->direction.sign * port->direction.sign);
        }
    }
    return STATUS_OK;
}

Status port_place(const Model *model, const Monitor *port, Sampler *sampler, Report *report) {
    if (port_reference(model->scenario) == NULL) {
        return report_error(report, section_origin(&port->section, "type"),
                            "port '%s' measures relative to a mode source, and there is none; add "
                            "a source with 'type = mode', or use a 'flux' monitor",
                            port->section.name);
    }
    Guide guide;
    TRY(port_guide(model, port, &guide, report));
    sampler->faces = (Faces){.items = {guide.face}, .count = 1};
    Band band = {.low = INFINITY};
    for (size_t k = 0; k < sampler->frequencies.count; k++) {
        band.low = fmin(band.low, sampler->frequencies.values[k]);
        band.high = fmax(band.high, sampler->frequencies.values[k]);
    }
    return mode_check(model, &guide, band, report);
}
