// A scenario that the window's thread and the simulation's thread share. It never changes.
#pragma once

#include <stdatomic.h>

#include "scenario/silent.h"

typedef struct {
    const Scenario *scenario;
    Scenario *owned; // NULL for the scenario that the program was started with
    atomic_int holders;
    unsigned document;     // an edit keeps it, and a scene that is opened gets a new one
    SilentScenario silent; // for the simulation's thread alone
} Scene;

// Takes over `scenario`, even on failure. The caller is the first holder.
Status scene_adopt(Scenario *scenario, unsigned document, Scene **scene, Report *report);
// Lets go of the scene in *holder and holds `scene` there. Either may be NULL.
void scene_assign(Scene **holder, Scene *scene);
