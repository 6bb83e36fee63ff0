#include "sources/mode_source.h"
#include "model/model.h"

#include "modes/mode.h"
#include "sources/filter.h"

// The mode has the source's amplitude and phase on the line itself, wherever the sites lie.
static Status light(const Model *model, const Guide *guide, double amplitude,
                    const FilterBand *band, Pool *pool, IncidentSamples *links, Report *report) {
    for (size_t k = 0; k < guide->count; k++) {
        const Site inside = guide_site(guide, SLOT_EZ, (int64_t)k);
        const TfsfPair link = link_into(&model->grid, inside, guide->line.direction);
        if (!LIST_PUSH(links, (IncidentSample){.link = link})) {
            return report_out_of_memory(report);
        }
    }
    for (size_t f = 0; f < band->count; f++) {
        Mode mode;
        TRY(mode_solve(model, guide, band->hertz[f], pool, &mode, report));
        const double complex on_face = amplitude * cexp(I * mode.beta * guide->offset);
        const double complex inside = on_face * cexp(I * mode.beta / 2);
        for (size_t k = 0; k < guide->count; k++) {
            links->items[k].z[f] = inside * mode.z[k];
            links->items[k].g[f] = -on_face * mode.g[k];
        }
    }
    return STATUS_OK;
}

Status mode_source_build(Model *model, size_t source, SourceInfo *launch, Report *report) {
    const Source *given = &model->scenario->sources[source];
    const Excitation *excitation = &model->excitations.items[source];
    const FilterBand band = filter_band(excitation);
    Guide guide;
    TRY(guide_open(model, guide_line_of_source(given), &guide, report));
    TRY(mode_check(model, &guide, (Band){band.hertz[0], band.hertz[band.count - 1]}, report));
    Pool pool = {0};
    IncidentSamples links = {0};
    Status status = light(model, &guide, given->amplitude, &band, &pool, &links, report);
    if (status == STATUS_OK) {
        status = filter_feed(model, excitation, &links, launch, report);
    }
    LIST_FREE(&links);
    pool_free(&pool);
    return status;
}
