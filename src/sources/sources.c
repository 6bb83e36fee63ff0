#include "sources/sources.h"

#include "sources/beam.h"
#include "sources/current_sources.h"
#include "sources/mode_source.h"

static Status build_source(SourceBuilder *builder, SourceInfo *info, Report *report) {
    switch (builder->source->kind) {
    case SOURCE_POINT:
    case SOURCE_LINE:
        return current_source_build(builder, report);
    case SOURCE_PLANE:
        return plane_wave_build(builder, &info->plane, report);
    case SOURCE_BEAM:
        return beam_build(builder, report);
    case SOURCE_MODE:
        return mode_source_build(builder, report);
    }
    __builtin_unreachable();
}

Status sources_build(const Media *media, const Excitations *excitations, Pool *pool,
                     Sources *sources, Problem *problem, Report *report) {
    SourceInfo *items = pool_allocate(pool, excitations->count, sizeof *items);
    if (!items) {
        return report_out_of_memory(report);
    }
    Currents currents = {media, scaling_of(media->scenario, media->grid), .pool = pool};
    Status worst = STATUS_OK;
    for (size_t k = 0; k < excitations->count; k++) {
        SourceBuilder builder = {&media->scenario->sources[k], &excitations->items[k], media,
                                 .currents = &currents};
        const Status status = build_source(&builder, &items[k], report);
        items[k].lag = builder.lag;
        worst = status > worst ? status : worst;
    }
    *sources = (Sources){.excitations = excitations, .items = items};
    currents_finish(&currents, problem, &sources->scaling, &sources->signals);
    return worst == STATUS_OK && pool->failed ? report_out_of_memory(report) : worst;
}
