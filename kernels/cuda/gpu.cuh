// A problem and its state on a GPU.
#pragma once

#include "cuda/launchers.cuh"

struct Gpu : Backend {
    // Failures are left in `device`.
    Gpu(const Problem &host, const BackendOptions &options);

    // These queue a batch's work: start_batch, then both pass calls until finish_pass returns
    // false, then finish_batch. start_pass returns whether it left a job, to be launched before
    // finish_pass.
    void start_batch(const Batch &next);
    bool start_pass(TileJob *job);
    bool finish_pass();
    void finish_batch();

    void *find_range(StateRange range);
    Real *average_array();

    Device device;
    Subject subject = {}; // with the current state
    Buffer<double> row_energies;
    Buffer<float> blocks, pixels;
    Buffer<Real> excerpt;

  private:
    enum Path { PATH_PLAIN, PATH_TILES, PATH_MARCH };

    void upload_problem(const Problem &host);
    void plan_tiles(const Problem &host);
    void plan_bricks(const Problem &host);
    void plan_folds(const Problem &host);
    State zero_state(StateArray end);
    const Real *pass_injections();
    void march(const Real *step_signals, Real *step_traces);

    Path path;
    State spare = {}; // what the next tuned pass writes
    Phasor *sums = nullptr;
    Buffer<Real> average;
    Real *ez = nullptr;
    const TilePass *tile_passes[2] = {}; // to the spare state, and back
    const Tile *tiles = nullptr;
    unsigned tile_count = 0;
    BrickPlan bricks = {};
    FoldPlan folds = {};
    Real *samples = nullptr;

    Batch batch = {};
    Pass pass = {};
    int64_t done = 0, injected_from = 0, injected_to = 0; // steps of the batch
    int64_t folded = 0;                                   // folds of the batch
    int sample_rows = 0;
    Buffer<Real> signals, traces, injections;
    Buffer<Phasor> twiddles;
};
