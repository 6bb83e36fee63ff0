#include "sources/sources.h"
#include "model/model.h"

#include "sources/beam.h"
#include "sources/mode_source.h"

Status launch_build(Model *model, size_t source, SourceInfo *launch, Report *report) {
    switch (model->scenario->sources[source].kind) {
    case SOURCE_BEAM:
        return beam_build(model, source, launch, report);
    case SOURCE_MODE:
        return mode_source_build(model, source, launch, report);
    default:
        return plane_wave_build(model, source, launch, report);
    }
}
