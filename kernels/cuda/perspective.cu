// Reduces a volume to voxels, and casts a ray through them for each pixel.
#include "cuda/perspective.cuh"

extern "C" {
#include "cell/ray_passes.h"
}

namespace {

// A warp takes 8 x 4 pixels, whose rays stay close together.
constexpr unsigned RAY_COLUMNS = 8, RAY_ROWS = 16;

// A thread a voxel, so that a warp reads neighbouring blocks of a row.
template <bool PLAIN>
__global__ void reduce_blocks(const __grid_constant__ FieldView view,
                              const __grid_constant__ VoxelRequest request, float *voxels) {
    const int width = request.axes[AXIS_X].count, height = request.axes[AXIS_Y].count;
    const auto n = (int)flat_index();
    if (n < voxel_count(&request)) {
        voxels[n] =
            voxel_value(&view, &request, PLAIN, n % width, n / width % height, n / width / height);
    }
}

__global__ void take_samples(const float *voxels, int64_t stride, int64_t count, float *samples) {
    if (flat_index() < count) {
        samples[flat_index()] = voxels[flat_index() * stride];
    }
}

__global__ void pair_levels(const __grid_constant__ RayField field, LevelPair *pairs) {
    const auto n = (int)flat_index();
    if (n < ray_voxel_count(&field)) {
        const int next = (n + 1) % field.count[AXIS_X] == 0 ? n : n + 1;
        pairs[n] = level_pair(&field, field.per_octave > 0, field.values[n], field.values[next]);
    }
}

template <RayPass PASS, int STRIDE>
__global__ void cast_rays(const __grid_constant__ RayRequest request, const LevelPair *pairs,
                          uint32_t *rough, uint32_t *pixels) {
    for_my_cells(divide_up(request.width, STRIDE), divide_up(request.height, STRIDE),
                 [&](int64_t i, int64_t j) {
                     pass_pixel(&request, pairs, PASS, STRIDE * (int)i, STRIDE * (int)j, rough,
                                pixels);
                 });
}

template <RayPass PASS>
void launch_pass(CudaDevice &device, const RayRequest &request, const LevelPair *pairs,
                 uint32_t *rough, uint32_t *pixels) {
    constexpr int64_t STRIDE = PASS == PASS_COARSE ? 2 : 1;
    const dim3 blocks((unsigned)divide_up(request.width, STRIDE * RAY_COLUMNS),
                      (unsigned)divide_up(request.height, STRIDE * RAY_ROWS));
    device.launch(cast_rays<PASS, STRIDE>, blocks, dim3(RAY_COLUMNS, RAY_ROWS), request, pairs,
                  rough, pixels);
}

} // namespace

void GpuPerspective::reduce(CudaDevice &device, const FieldView &view, const VoxelRequest &wanted,
                            float *host_samples) {
    VoxelRequest request = wanted;
    for (int axis = 0; axis < AXES_3D; axis++) {
        VoxelAxis &own = request.axes[axis];
        const size_t taps = (size_t)own.count * own.taps;
        own.cells = device.copy_into(tap_cells[axis], own.cells, taps);
        own.weights = device.copy_into(tap_weights[axis], own.weights, taps);
    }
    const int64_t count = voxel_count(&request), sampled = voxel_sample_count(&request);
    device.launch(voxels_show_plain_field(&request) ? reduce_blocks<true> : reduce_blocks<false>,
                  flat_blocks(count), FLAT_THREADS, view, request, device.reserve(voxels, count));
    if (sampled < count) {
        device.launch(take_samples, flat_blocks(sampled), FLAT_THREADS, voxels.elements,
                      request.sample_stride, sampled, device.reserve(samples, sampled));
    }
    device.copy_out(host_samples, sampled < count ? samples.elements : voxels.elements,
                    sampled * sizeof(float));
}

void GpuPerspective::upload_tree(CudaDevice &device, SolidTree &tree) {
    if (tree.serial != tree_serial) {
        device.copy_into(nodes, tree.nodes, tree.node_count);
        device.copy_into(planes, tree.planes, tree.plane_count);
        tree_serial = tree.serial;
    }
    tree.nodes = nodes.elements;
    tree.planes = planes.elements;
}

// NULL if there is no field.
const LevelPair *GpuPerspective::find_levels(CudaDevice &device, RayField &field) {
    const int64_t count = ray_voxel_count(&field);
    if (count == 0) {
        return nullptr;
    }
    field.values = field.values ? device.copy_into(voxels, field.values, count) : voxels.elements;
    field.glow = device.copy_into(glow, field.glow, (size_t)GLOW_LEVELS * GLOW_LEVELS);
    field.slice = device.copy_into(slice, field.slice, SLICE_LEVELS);
    device.launch(pair_levels, flat_blocks(count), FLAT_THREADS, field,
                  device.reserve(pairs, count));
    return pairs.elements;
}

void GpuPerspective::cast(CudaDevice &device, const RayRequest &wanted, uint32_t *host_pixels) {
    RayRequest request = wanted;
    Strokes &lines = request.strokes;
    const int64_t tiles = stroke_tile_count(&request);
    lines.items = device.copy_into(strokes, lines.items, lines.count);
    lines.members = device.copy_into(stroke_members, lines.members, lines.starts[tiles]);
    lines.starts = device.copy_into(stroke_starts, lines.starts, tiles + 1);
    request.materials = device.copy_into(materials, request.materials, request.material_count);
    upload_tree(device, request.tree);
    const LevelPair *levels = find_levels(device, request.field);

    const size_t count = (size_t)request.width * request.height;
    launch_pass<PASS_COARSE>(device, request, levels, device.reserve(rough, count), nullptr);
    launch_pass<PASS_FILL>(device, request, levels, rough.elements, nullptr);
    if (request.smooths_edges) {
        launch_pass<PASS_EDGES>(device, request, levels, rough.elements,
                                device.reserve(pixels, count));
    }
    device.copy_out(host_pixels, request.smooths_edges ? pixels.elements : rough.elements,
                    count * sizeof(uint32_t));
}
