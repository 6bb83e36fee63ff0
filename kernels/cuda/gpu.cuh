// A problem and its state on a GPU.
#pragma once

#include "cuda/march_path.cuh"
#include "cuda/perspective.cuh"

// It has room for a job from every run.
template <class Job>
struct JobList {
    Job *jobs;
    size_t count;

    void add(const Job &job) {
        jobs[count++] = job;
    }
};

// The launches that several runs share.
struct SharedLaunches {
    JobList<InjectionJob> injections;
    JobList<TileJob> tiles, graded_tiles;
    JobList<EnergyJob> energies;
};

struct Gpu : Backend {
    // Failures are left in `device`.
    Gpu(const Problem &host, const BackendOptions &options);

    // These queue a batch whose arrays are the GPU's: start_batch, then both pass calls until
    // finish_pass returns false. What start_pass leaves in `shared` is launched before finish_pass.
    void start_batch(const Batch &next);
    void start_pass(SharedLaunches &shared);
    bool finish_pass();
    EnergyJob energy_job(Box box, EnergySum *sum) const;

    Real *average_array();

    CudaDevice device;
    const Problem &given;
    GpuHalo halo;
    Phasor *sums = nullptr;
    FieldView view = {};  // with the current state
    Buffer<char> staging; // of the RunBatch that it leads
    Buffer<float> blocks, pixels;
    Buffer<int32_t> block_edges[AXES_2D];
    Buffer<Real> block_shares[AXES_2D];
    Buffer<double> block_centres[AXES_2D];
    Buffer<Real> excerpt;
    GpuPerspective perspective;
    Buffer<SumSlice> slices;
    Buffer<DftProjection> projections;

  private:
    enum KernelPath { PATH_PLAIN, PATH_TILES, PATH_MARCH };

    void upload_problem(const Problem &host);
    void upload_lanes(const LaneSites &lanes);
    void plan_tiles(const Problem &host);
    void plan_march(const Problem &host, int depth);
    void plan_dft_samples(const Problem &host, int least_rows);
    void plan_sides();
    State zero_state();
    void upload_views();
    const Real *pass_injections(SharedLaunches &shared);
    void start_tiles(SharedLaunches &shared);

    KernelPath path;
    State spare = {};               // what the next tuned pass writes
    const FieldView *views[2] = {}; // in the GPU's memory: with the current state, and the spare

    Buffer<Real> average;

    const TilePass *tile_passes[2] = {}; // to the spare state, and back
    const Tile *tiles = nullptr;
    unsigned tile_count = 0, rim_tiles = 0, tile_shared_bytes = 0;
    MarchPath march;
    GhostSpans ghosts = {};
    DftPlan dft = {};
    Real *samples = nullptr;

    Batch batch = {};
    StepPass pass = {};
    PassClock clock = {};
    int64_t injected_from = 0, injected_to = 0; // steps of the batch
    int64_t accumulated = 0;                    // DFT samples of the batch
    int sample_rows = 0;
    Buffer<Real> injections;
};
