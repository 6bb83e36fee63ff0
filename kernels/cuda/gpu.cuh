// A problem and its state on a GPU.
#pragma once

#include "cuda/launchers.cuh"

struct Gpu : Backend {
    // Failures are left in `device`.
    Gpu(const Problem &host, const BackendOptions &options);

    // Queues a batch's work.
    void advance(const Batch &batch);
    void *find_range(StateRange range);
    Real *average_array();

    Device device;
    Subject subject = {}; // with the current state
    Buffer<double> row_energies;
    Buffer<float> blocks, pixels;

  private:
    void upload_problem(const Problem &host);
    void plan_tiles(const Problem &host);
    void plan_folds(const Problem &host);
    State zero_state();
    const Real *injections_for(const Batch &batch, int64_t done, int steps);
    void take_pass(const Batch &batch, int64_t done, int steps);

    Kernels kernels;
    Phasor *sums = nullptr;
    Buffer<Real> average;
    Real *ez = nullptr;      // plain
    TilePass tile_pass = {}; // tuned: its `out` is the spare state
    size_t tile_count = 0;
    FoldPlan folds = {};
    Real *samples = nullptr;
    Buffer<Real> signals, traces, injections;
    Buffer<Phasor> twiddles;
    int64_t injected_from = 0, injected_to = 0; // steps of the batch
};
