// What is taken from the whole field between steps. Functions return false if memory ran out.
#pragma once

#include "cell/pixel.h"

bool cpu_energy(const Subject *subject, Box box, int threads, double *energy);
void cpu_average(const Subject *subject, Phase phase, Real weight, int threads, Real *average);
void cpu_excerpt(const Subject *subject, Excerpt excerpt, int threads, Real *values);
bool cpu_render(const Subject *subject, const PictureRequest *request, int threads, float *pixels);
