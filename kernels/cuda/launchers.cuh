// What the kernels' files offer the back end. Pointers, those within a Problem too, are the GPU's.
#pragma once

#include "cuda/device.cuh"

// plain.cu: one step in place, with that step's signals and traces.
void launch_plain_step(CudaDevice &device, const FieldView &grid, const Real *signals,
                       Real *traces);
void launch_currents(CudaDevice &device, const FieldView &grid, Phase phase, const Real *signals);

// tiles.cu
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

// march.cu. An axis has four arrays of psi, which belong to H and E in turn.
enum { PSI_HZ, PSI_EZ, PSI_H_ACROSS, PSI_E_ACROSS, PSI_COUNT }; // along x and y
enum { PSI_HX, PSI_EX, PSI_HY, PSI_EY };                        // along z

struct MarchPass {
    FieldView view; // with the state that the pass reads
    State out;
    const PlaneCpml *plane_cpml; // points to that of plane 0
    const Real *injections;
    Real *probes;

    // The launcher fills in the rest. Strides are in elements.
    const Brick *bricks = nullptr;
    Real *psi_in[AXES_3D][PSI_COUNT] = {}, *psi_out[AXES_3D][PSI_COUNT] = {};
    int64_t length = 0;
    uint32_t pitch = 0, plane = 0, psi_x_pitch = 0, psi_plane[AXES_2D] = {};
    uint32_t planes = 0, low_z = 0, high_z = 0;
    int32_t inner_from = 0, inner_to = 0; // while step 0 is in these planes, none meets an end
    int32_t period_z = 0;                 // INT32_MAX for none
    bool ragged = false;                  // whether a period along x splits a quad
    Real one = 1;
};

void launch_march(CudaDevice &device, MarchPass pass, const BrickPlan &plan);

// pack.cu
void launch_transfer(CudaDevice &device, PackJob transfer);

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
    Box box; // solid
    double *rows;

    unsigned blocks() const {
        return flat_blocks(box_row_count(&box) * WARP_LANES).x;
    }
};

void launch_row_energies(CudaDevice &device, const EnergyJob *jobs, size_t count);
void launch_average(CudaDevice &device, const FieldView &view, Phase phase, Real weight,
                    Real *average);

// picture.cu
void launch_coarsening(CudaDevice &device, const FieldView &view, const PictureRequest &request,
                       float *blocks);
void launch_rotation(CudaDevice &device, const PictureRequest &request, const float *blocks,
                     float *pixels);
