// A 3-D problem's passes on a GPU: the march, and the sparse stage around it.
#pragma once

#include "cuda/gpu_halo.cuh"
#include "cuda/march_pass.cuh"

class MarchPath {
  public:
    // Uploads the plan, and sets the view's `patches` and `bulk`.
    void upload(CudaDevice &device, const MarchPlan &host, const GpuHalo &halo, FieldView &view);

    // The most steps, up to `wanted`, that one pass can take.
    int steps_within(int wanted) const;

    // Both copies of the state, at rest. They share the sparse poles and the coupled sites,
    // which advance in place.
    void allocate(CudaDevice &device, State &state, State &spare);

    // Takes two steps or more from the view's state to `spare`, and swaps the two. It packs the
    // halo unless that is NULL.
    void take_pass(CudaDevice &device, FieldView &view, State &spare, int steps,
                   const Real *signals, Real *traces, const GpuHalo *halo) const;

  private:
    State zero_state(CudaDevice &device) const;
    void step_sparse_cells(CudaDevice &device, FieldView view, const State &spare, int steps,
                           const Real *signals) const;
    void advance_replaced_sites(CudaDevice &device, const FieldView &view, SiteFilter sites = {},
                                SiteFilter coupled_fields = {}) const;
    void march_rim_first(CudaDevice &device, MarchPass &pass, int steps, const GpuHalo &halo) const;

    MarchPlan plan = {};
    size_t rim_bricks[MOST_MARCH_STEPS + 1] = {};  // by steps
    const Real *first_copy = nullptr;              // its Hx
    const StateBoxes *boxes[2] = {};               // by copy
    Real *injections = nullptr, *probes = nullptr; // the tables of sparse_stage.h
};
