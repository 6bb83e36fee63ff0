#include "sources/lumped_source.h"

#include "geometry/gap.h"

Status lumped_source_build(const SourceBuilder *builder, Report *report) {
    const Scenario *scenario = builder->media->scenario;
    const LumpedElement *port =
        &scenario->elements[scenario->monitors[builder->source->port].element];
    Gap gap;
    if (!gap_find(builder->media->geometry, port, &gap)) {
        return report_out_of_memory(report);
    }
    const uint32_t signals = currents_add_excitation(builder->currents, builder->excitation, 0);
    const double density = element_sign(port) * lumped_drive(port) / gap.area;
    for (int64_t n = 0; n < box_site_count(&gap.sites); n++) {
        currents_add_phasor(builder->currents, site_in_box(&gap.sites, gap.slot, n), density,
                            signals);
    }
    return STATUS_OK;
}
