#include "sources/sources.h"

#include "grid/site.h"
#include "sources/band_source.h"
#include "sources/beam.h"
#include "sources/current_sources.h"
#include "sources/lumped_source.h"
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
    case SOURCE_LUMPED:
        return lumped_source_build(builder, report);
    case SOURCE_BANDS:
        return band_source_build(builder, report);
    case SOURCE_SILENT:
        return STATUS_OK;
    }
    __builtin_unreachable();
}

// Of the injections from `first` on.
static Box bounds_of(const Currents *currents, size_t first) {
    Box box = {0};
    for (size_t k = first; k < currents->injections.count; k++) {
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const int64_t index = site_index(currents->injections.items[k].site, axis);
            box.from[axis] = k > first ? index_min(box.from[axis], index) : index;
            box.to[axis] = index_max(box.to[axis], index + 1);
        }
    }
    return box;
}

Status sources_build(const Media *media, const Excitations *excitations, const BlochWaves *bloch,
                     Pool *pool, Sources *sources, Problem *problem, Report *report) {
    SourceInfo *items = pool_allocate(pool, excitations->count, sizeof *items);
    ModeCache *modes = pool_copy(pool, &(ModeCache){.pool = pool}, 1, sizeof *modes);
    if (!items || !modes) {
        return report_out_of_memory(report);
    }
    Currents currents = {media, scaling_of(media->scenario, media->grid), .pool = pool, bloch};
    Status worst = STATUS_OK;
    double lead = 0;
    for (size_t k = 0; k < excitations->count; k++) {
        SourceBuilder builder = {&media->scenario->sources[k], &excitations->items[k], media,
                                 .currents = &currents, modes};
        const size_t first = currents.injections.count;
        items[k].first_generator = currents.generators.count;
        const Status status = build_source(&builder, &items[k], report);
        items[k].generator_end = currents.generators.count;
        items[k].sites = bounds_of(&currents, first);
        items[k].lag = builder.lag;
        lead = builder.lead > lead ? builder.lead : lead;
        worst = status > worst ? status : worst;
    }
    *sources =
        (Sources){.excitations = excitations, .items = items, .lead = lead, .bloch = bloch, modes};
    currents_finish(&currents, problem, &sources->scaling, &sources->signals);
    return worst == STATUS_OK && pool->failed ? report_out_of_memory(report) : worst;
}
