// What a GPU keeps from one picture in perspective to the next.
#pragma once

#include "cuda/device.cuh"

// In core/perspective.h.
struct RayField;
struct Shade;
struct SolidTree;
struct Stroke;
struct TreeNode;
struct TreePlane;

class GpuPerspective {
  public:
    // As `reduce_voxels` and `cast_rays` of a back end. Failures are left in the device.
    void reduce(CudaDevice &device, const FieldView &view, const VoxelRequest &wanted,
                float *host_samples);
    void cast(CudaDevice &device, const RayRequest &wanted, uint32_t *host_pixels);

  private:
    void upload_tree(CudaDevice &device, SolidTree &tree);
    const uint32_t *find_levels(CudaDevice &device, RayField &field);

    Buffer<int32_t> tap_cells[AXES_3D];
    Buffer<float> tap_weights[AXES_3D];
    Buffer<float> voxels, samples;
    Buffer<uint32_t> pairs, rough, pixels;

    uint64_t tree_serial = 0;
    Buffer<TreeNode> nodes;
    Buffer<TreePlane> planes;
    Buffer<Shade> glow, slice, materials;
    Buffer<Stroke> strokes;
    Buffer<uint32_t> stroke_starts, stroke_members;
};
