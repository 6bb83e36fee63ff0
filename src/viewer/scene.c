#include "viewer/scene.h"

#include <stdlib.h>

Status scene_adopt(Scenario *scenario, unsigned document, Scene **scene, Report *report) {
    *scene = malloc(sizeof **scene);
    if (!*scene) {
        scenario_free(scenario);
        return report_out_of_memory(report);
    }
    **scene = (Scene){scenario, scenario, 1, .document = document};
    return STATUS_OK;
}

void scene_assign(Scene **holder, Scene *scene) {
    Scene *old = *holder;
    *holder = scene;
    if (scene) {
        atomic_fetch_add(&scene->holders, 1);
    }
    if (old && atomic_fetch_sub(&old->holders, 1) == 1 && old->owned) {
        scenario_free(old->owned);
        free(old);
    }
}
