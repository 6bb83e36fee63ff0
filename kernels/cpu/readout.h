// What is taken from the whole field between steps. Functions return false if memory ran out.
#pragma once

#include "cell/pack.h"
#include "cell/pixel.h"
#include "cpu/pole_vectors.h"

bool cpu_energy(const FieldView *view, Box box, int threads, EnergySum *energy);
void cpu_average(const FieldView *view, Phase phase, Real weight, int threads);
void cpu_excerpt(const FieldView *view, Excerpt excerpt, int threads, Real *values);
// `vectors` is NULL if the poles lie as in the Problem.
void cpu_transfer(PackJob transfer, const PoleVectors *vectors, int threads);
bool cpu_render(const FieldView *view, const PictureRequest *request, int threads, float *pixels);
void cpu_reduce_voxels(const FieldView *view, const VoxelRequest *request, int threads,
                       float *voxels);
