#include "model/launch.h"

#include <math.h>

#include "core/format.h"
#include "model/link.h"

Status launch_build(Model *model, size_t source, Launch *launch, Report *report) {
    return plane_wave_build(model, source, launch, report);
}

Status launch_check_medium(const Model *model, size_t source, Site scalar, Site vector,
                           Report *report) {
    const Section *section = &model->scenario->sources[source].section;
    const double frequency = model->excitations[source].frequency;
    const double complex square =
        site_inertia(model, scalar, frequency) * site_inertia(model, vector, frequency);
    if (isfinite(cabs(square)) && creal(square) > 0) {
        return STATUS_OK;
    }
    const char *shape = shape_near(model, scalar);
    return report_error(report, section_origin(section, "position"),
                        "source '%s' starts in %s '%s', a metal that carries no wave at %s; start "
                        "it in a dielectric",
                        section->name, shape == NULL ? "the domain's" : "shape",
                        shape == NULL ? "background" : shape,
                        format_quantity(frequency, "Hz", 4).text);
}
