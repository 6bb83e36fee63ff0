// What the kernels' files offer the back end. Pointers, those within a Problem too, are the GPU's.
#pragma once

#include "cuda/device.cuh"

// plain.cu: one step in place, with that step's signals and traces.
void launch_plain_step(CudaDevice &device, const FieldView &grid, const Real *signals,
                       Real *traces);
void launch_currents(CudaDevice &device, const FieldView &grid, Phase phase, const Real *signals);

// The sites that lie inside a box, or else those outside it. Zeroed, it takes all.
struct SiteFilter {
    Box box;
    bool inside;

    __device__ bool takes(CellIndex place) const {
        return box_holds(&box, place.at) == inside;
    }
};

// Advances the fluxes of some coupled sites, and then the fields of some.
void launch_coupled_sites(CudaDevice &device, const FieldView &grid, SiteFilter fluxes = {},
                          SiteFilter fields = {});

// tiles.cu and tiles_graded.cu
struct TilePass {
    Problem problem;
    State in, out;
    const SparseOp *ops;
    const HeldWindow *held_windows;
    const PoleBatch *pole_batches;
    const PoleItem *pole_items;
    const PoleTerm *pole_terms;
    char *scratch;
    const StripMedium *strip_media;
    const StripRow *strip_rows;
    const LaneSite *sites; // the problem has their fluxes and terms
    const uint32_t *state_sources;
    Real *window_states; // for those that find no room in shared memory
};

// What changes from one pass of a run to the next.
struct TileJob {
    const TilePass *pass;
    const Tile *tiles;
    const Real *injections; // [step][current]: what each adds to its field
    Real *traces;           // [step][probe]
    unsigned tile_count, shared_bytes;
    int steps;

    unsigned blocks() const {
        return tile_count;
    }
};

struct InjectionJob {
    const TilePass *pass;
    const Real *signals;
    Real *injections;
    int64_t count; // steps times currents

    unsigned blocks() const {
        return flat_blocks(count).x;
    }
};

// These take one job for each of several runs.
void launch_injections(CudaDevice &device, const InjectionJob *jobs, size_t count);
void launch_tiles(CudaDevice &device, const TileJob *jobs, size_t count);
void launch_graded_tiles(CudaDevice &device, const TileJob *jobs, size_t count);

// pack.cu
void launch_transfer(CudaDevice &device, PackJob transfer);
void launch_ghost_refresh(CudaDevice &device, const State &state, const GhostSpans &spans);
void launch_halo_copy(CudaDevice &device, const State &state, const HaloSpans &spans, HaloWay way,
                      Real *buffer);

// excerpt.cu
void launch_excerpt(CudaDevice &device, const FieldView &view, Excerpt excerpt, Real *values);

// dft.cu
int64_t dft_job_cells(const Problem &host, GpuLimits limits);
void launch_sampling(CudaDevice &device, const FieldView &view, const DftPlan &plan, Real *row);
void launch_dft_accumulation(CudaDevice &device, const Problem &problem, const DftPlan &plan,
                             const Real *samples, int row_count, const Phasor *dft_phases,
                             Phasor *sums);
void launch_sum_projection(CudaDevice &device, const Phasor *sums, const SumSlice *slices,
                           size_t count, DftProjection *projections);

// energy.cu
struct EnergyJob {
    const FieldView *view;
    Box box;        // solid
    EnergySum *sum; // zeroed

    // More would only add more often to the one sum.
    static constexpr int64_t MOST_WARPS = 1 << 15;

    unsigned blocks() const {
        return flat_blocks(index_min(box_row_count(&box), MOST_WARPS) * WARP_LANES).x;
    }
};

void launch_energies(CudaDevice &device, const EnergyJob *jobs, size_t count);
void launch_average(CudaDevice &device, const FieldView &view, Phase phase, Real weight,
                    Real *average);

// picture.cu
void launch_coarsening(CudaDevice &device, const FieldView &view, const PictureRequest &request,
                       float *blocks);
void launch_rotation(CudaDevice &device, const PictureRequest &request, const float *blocks,
                     float *pixels);
