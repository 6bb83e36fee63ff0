#include "model/launch.h"

#include "model/beam.h"
#include "model/mode_source.h"

Status launch_build(Model *model, size_t source, Launch *launch, Report *report) {
    switch (model->scenario->sources[source].kind) {
    case SOURCE_BEAM:
        return beam_build(model, source, launch, report);
    case SOURCE_MODE:
        return mode_source_build(model, source, launch, report);
    default:
        return plane_wave_build(model, source, launch, report);
    }
}
