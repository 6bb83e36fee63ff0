// What the cells of a run show, by a direct reading of core/picture.h.
#pragma once

#include "conformance/run.h"

enum { SHOW_COUNT = SHOW_AVERAGE + 1 };

// A run whose state has been read, and the average that it should hold.
typedef struct {
    Trial trial;
    Run run;
    double *average;
} Scene;

void scene_open(Scene *scene, const Recipe *recipe, int64_t steps);
void scene_close(Scene *scene);
double scene_field(const Scene *scene, Slot slot, int64_t cell);
double scene_shown(const Scene *scene, Show show, Slot slot, Cell place);
// Both in the back end and in the scene.
void scene_gather_average(Scene *scene, Phase phase, Real weight);
