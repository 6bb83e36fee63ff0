// What the kernels' files offer the back end. Pointers, those within a Problem too, are the GPU's.
#pragma once

#include "cuda/device.cuh"

// plain.cu: one step in place, with that step's signals and traces.
void launch_plain_step(CudaDevice &device, const PlainGrid &grid, const Real *signals,
                       Real *traces);
// The sparse parts of such a step: a phase's currents and poles, and the probes.
void launch_sparse_ops(CudaDevice &device, const PlainGrid &grid, Phase phase, const Real *signals);
void launch_probes(CudaDevice &device, const PlainGrid &grid, Real *traces);

// tiles.cu
struct TilePass {
    Problem problem;
    State in, out;
    const SparseOp *ops;
    Real *scratch;
    const HeldRun *held_runs;
    const uint32_t *run_numbers;
};

// What changes from one pass of a run to the next.
struct TileJob {
    const TilePass *pass;
    const Tile *tiles;
    const Real *injections; // [step][current]: what each adds to its flux
    Real *traces;           // [step][probe]
    unsigned tile_count;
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

// march.cu: the dense updates of a volume's pass.
struct PsiLayout {
    int64_t row, plane, length; // elements to the next row, plane and component
};

struct MarchPass {
    Problem problem;
    State in, out;
    BrickPlan plan;
    const CellGroup *groups;
    State stage_row;
    // Filled by the launcher.
    int64_t plane_stride = 0;
    PsiLayout psi[AXES_3D] = {};
};

void launch_march(CudaDevice &device, MarchPass pass, int steps);

// sparse_stage.cu: fills a sparse stage's row.
void launch_sparse_cells(CudaDevice &device, const FieldView &volume, const SparseStage &stage,
                         const State &row);

// pack.cu
void launch_transfer(CudaDevice &device, PackJob transfer);

// excerpt.cu
void launch_excerpt(CudaDevice &device, const FieldView &view, Excerpt excerpt, Real *values);

// dft.cu
void launch_sampling(CudaDevice &device, const FieldView &view, const DftPlan &plan, Real *row);
void launch_dft_accumulation(CudaDevice &device, const Problem &problem, const DftPlan &plan,
                             const Real *samples, int row_count, const Phasor *dft_phases,
                             Phasor *sums);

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
