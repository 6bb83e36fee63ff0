// What the kernels' files offer the back end. Pointers, those within a Problem too, are the GPU's.
#pragma once

#include "cuda/device.cuh"

// plain.cu: one step in place, with that step's signals and traces.
void launch_plain_step(Device &device, const PlainGrid &grid, const Real *signals, Real *traces);

// tiles.cu
struct TilePass {
    Problem problem;
    State in, out;
    const Tile *tiles;
    const Mark *marks;
    Real *scratch;
    int steps;
    const Real *injections; // [step][current]: what each adds to its flux
    Real *traces;           // [step][tap]
};

void launch_injections(Device &device, const Problem &problem, const Real *signals, int64_t steps,
                       Real *injections);
void launch_tiles(Device &device, const TilePass &pass, size_t tile_count);

// folds.cu
void launch_sampling(Device &device, const Subject &subject, const FoldPlan &plan, Real *row);
void launch_folding(Device &device, const Problem &problem, const FoldPlan &plan,
                    const Real *samples, int row_count, const Phasor *twiddles, Phasor *sums);

// energy.cu
void launch_row_energies(Device &device, const Subject &subject, Box box, double *rows);
void launch_average(Device &device, const Subject &subject, Phase phase, Real weight,
                    Real *average);

// picture.cu
void launch_coarsening(Device &device, const Subject &subject, const PictureRequest &request,
                       float *blocks);
void launch_rotation(Device &device, const PictureRequest &request, const float *blocks,
                     float *pixels);
