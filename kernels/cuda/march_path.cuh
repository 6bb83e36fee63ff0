// A 3-D problem's passes on a GPU: the march, and the sparse stage around it.
#pragma once

#include "cuda/launchers.cuh"

class MarchPath {
  public:
    // Uploads the plan, and sets the view's `patches` and `bulk`.
    void upload(CudaDevice &device, const MarchPlan &host, FieldView &view);

    // The most steps, up to `wanted`, that one pass can take.
    int steps_within(int wanted) const;

    // One step is taken in place. More go from the view's state to `spare`, and swap the two.
    void take_pass(CudaDevice &device, FieldView &view, State &spare, int steps,
                   const Real *signals, Real *traces) const;

  private:
    void step_sparse_cells(CudaDevice &device, FieldView view, const State &spare, int steps,
                           const Real *signals) const;
    void advance_sparse_poles(CudaDevice &device, const FieldView &view) const;

    MarchPlan plan = {};
    Real *injections = nullptr, *probes = nullptr; // the tables of sparse_stage.h
};
