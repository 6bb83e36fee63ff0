#include "model/table_checks.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"

// A table whose shortest wave is this many times the domain's size is hardly in seconds.
static const double UNLIKELY_RATIO = 1e4;

static void check_time_unit(const Domain *domain, const Source *source,
                            const Excitation *excitation, Report *report) {
    double size = 0;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        size = fmax(size, domain->size[axis]);
    }
    if (source->waveform.time_unit == 0 &&
        SPEED_OF_LIGHT / excitation->band.high > UNLIKELY_RATIO * size) {
        report_warning(
            report, section_origin(&source->section, "file"),
            "the table of source '%s' names no unit of time that is known, so it is read "
            "in seconds and lasts %s, far too long for this domain; give it a header "
            "such as 'time_ns,value' or 'time_s,value'",
            source->section.name,
            format_quantity(excitation->end - excitation->start, "s", 3).text);
    }
}

static void check_value_unit(const Source *source, Report *report) {
    const double unit = source->waveform.value_unit;
    if (unit > 0 && unit != 1 && !section_has(&source->section, "amplitude")) {
        report_warning(report, section_origin(&source->section, "file"),
                       "the header of the table of source '%s' gives its values a unit, but they "
                       "count as multiples of 'amplitude', which is 1; set 'amplitude = %g'",
                       source->section.name, unit);
    }
}

void table_checks_units(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    for (size_t k = 0; k < scenario->source_count; k++) {
        const Source *source = &scenario->sources[k];
        if (source->waveform.kind == WAVEFORM_FILE) {
            check_time_unit(&scenario->domain, source, &model->excitations[k], report);
            check_value_unit(source, report);
        }
    }
}
