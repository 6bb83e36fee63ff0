// The CUDA back end's calls. Each one waits for the GPU before it returns.
#include <cstdio>
#include <memory>
#include <new>

#include "cuda/run_batch.cuh"

namespace {

constexpr int OLDEST_ARCHITECTURE = 75;

bool is_recent(const cudaDeviceProp &properties) {
    return 10 * properties.major + properties.minor >= OLDEST_ARCHITECTURE;
}

const char *probe(int device, DeviceInfo *info) {
    int driver = 0, count = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        return "no NVIDIA driver is installed";
    }
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess && (device < 0 || device >= count)) {
        return "there is no GPU with that number";
    }
    cudaDeviceProp properties = {};
    size_t total_bytes = 0;
    error = error ? error : cudaGetDeviceProperties(&properties, device);
    error = error ? error : cudaSetDevice(device);
    error = error ? error : cudaMemGetInfo(&info->free_bytes, &total_bytes);
    if (error) {
        return cudaGetErrorString(error);
    }
    snprintf(info->name, sizeof info->name, "%.127s", properties.name);
    memcpy(info->uuid, &properties.uuid, sizeof info->uuid);
    return is_recent(properties) ? nullptr : "the GPU's compute capability is below 7.5";
}

Status create(const Problem *problem, const BackendOptions *options, Backend **backend,
              Report *report) {
    std::unique_ptr<Gpu> gpu(new (std::nothrow) Gpu(*problem, *options));
    if (!gpu) {
        return report_out_of_memory(report);
    }
    TRY(gpu->device.finish(report));
    *backend = gpu.release();
    return STATUS_OK;
}

Gpu &selected(Backend *backend) {
    Gpu &gpu = *static_cast<Gpu *>(backend);
    gpu.device.select();
    return gpu;
}

Status advance_together(Backend *const *backends, const Batch *batches, size_t count,
                        Report *report) {
    return RunBatch(selected(backends[0]), backends, batches, count).advance(report);
}

Status advance(Backend *backend, const Batch *batch, Report *report) {
    TRY(advance_together(&backend, batch, 1, report));
    const Halo *halo = static_cast<Gpu *>(backend)->halo.halo;
    return halo ? halo->team->check(halo->team, report) : STATUS_OK;
}

Status read_sums(Backend *backend, SumRange range, Phasor *sums, Report *report) {
    Gpu &gpu = selected(backend);
    gpu.device.copy_out(sums, gpu.sums + range.first, range.count * sizeof *sums);
    return gpu.device.finish(report);
}

Status write_sums(Backend *backend, SumRange range, const Phasor *sums, Report *report) {
    Gpu &gpu = selected(backend);
    gpu.device.copy_in(gpu.sums + range.first, sums, range.count * sizeof *sums);
    return gpu.device.finish(report);
}

Status project_sums(Backend *backend, const SumSlice *slices, size_t count,
                    DftProjection *projections, Report *report) {
    Gpu &gpu = selected(backend);
    CudaDevice &device = gpu.device;
    device.copy_in(device.reserve(gpu.slices, count), slices, count * sizeof *slices);
    launch_sum_projection(device, gpu.sums, gpu.slices.elements, count,
                          device.reserve(gpu.projections, count));
    device.copy_out(projections, gpu.projections.elements, count * sizeof *projections);
    return device.finish(report);
}

// With room for the values in the GPU's memory.
PackJob transfer_of(Gpu &gpu, const StateBox &what, bool unpack) {
    if (what.kind == VARIABLE_AVERAGE) {
        gpu.average_array();
    }
    return {gpu.view,
            what,
            gpu.device.reserve(gpu.excerpt, box_cell_count(&gpu.view.problem.lattice, &what.box)),
            unpack,
            gpu.given.cpml[what.axis],
            nullptr};
}

size_t bytes_of(const PackJob &transfer) {
    return box_cell_count(&transfer.view.problem.lattice, &transfer.what.box) * sizeof(Real);
}

Status pack(Backend *backend, const StateBox *wanted, Real *values, Report *report) {
    Gpu &gpu = selected(backend);
    const PackJob transfer = transfer_of(gpu, *wanted, false);
    launch_transfer(gpu.device, transfer);
    gpu.device.copy_out(values, transfer.values, bytes_of(transfer));
    return gpu.device.finish(report);
}

Status unpack(Backend *backend, const StateBox *given, const Real *values, Report *report) {
    Gpu &gpu = selected(backend);
    const PackJob transfer = transfer_of(gpu, *given, true);
    gpu.device.copy_in(transfer.values, values, bytes_of(transfer));
    launch_transfer(gpu.device, transfer);
    return gpu.device.finish(report);
}

Status average(Backend *backend, Phase phase, Real weight, Report *report) {
    Gpu &gpu = selected(backend);
    launch_average(gpu.device, gpu.view, phase, weight, gpu.average_array());
    return gpu.device.finish(report);
}

void upload_block_tables(Gpu &gpu, PictureRequest &request) {
    for (int axis = 0; axis < AXES_2D; axis++) {
        BlockTable &table = request.tables[axis];
        const int64_t cells = box_extent(&request.region, (Axis)axis);
        table.edges = gpu.device.copy_into(gpu.block_edges[axis], table.edges, table.count + 1);
        table.shares = gpu.device.copy_into(gpu.block_shares[axis], table.shares, cells);
        table.centres = gpu.device.copy_into(gpu.block_centres[axis], table.centres, table.count);
    }
}

Status render(Backend *backend, const PictureRequest *wanted, float *pixels, Report *report) {
    Gpu &gpu = selected(backend);
    CudaDevice &device = gpu.device;
    FieldView view = gpu.view;
    PictureRequest request = *wanted;
    if (has_block_tables(&request)) {
        upload_block_tables(gpu, request);
    }
    if (lattice_is_3d(&view.problem.lattice)) {
        Real *slice = device.reserve(gpu.excerpt, box_area(&request.region));
        launch_excerpt(device, view, slice_excerpt(&request), slice);
        show_slice(slice, &view, &request);
    }
    const size_t pixel_count = (size_t)request.width * request.height;
    float *blocks =
        device.reserve(gpu.blocks, block_count(&request, AXIS_X) * block_count(&request, AXIS_Y));
    launch_coarsening(device, view, request, blocks);
    launch_rotation(device, request, blocks, device.reserve(gpu.pixels, pixel_count));
    device.copy_out(pixels, gpu.pixels.elements, pixel_count * sizeof(float));
    return device.finish(report);
}

Status excerpt(Backend *backend, const Excerpt *wanted, Real *values, Report *report) {
    Gpu &gpu = selected(backend);
    const size_t count = box_cell_count(&gpu.view.problem.lattice, &wanted->box);
    launch_excerpt(gpu.device, gpu.view, *wanted, gpu.device.reserve(gpu.excerpt, count));
    gpu.device.copy_out(values, gpu.excerpt.elements, count * sizeof(Real));
    return gpu.device.finish(report);
}

Status reduce_voxels(Backend *backend, const VoxelRequest *request, float *samples,
                     Report *report) {
    Gpu &gpu = selected(backend);
    gpu.perspective.reduce(gpu.device, gpu.view, *request, samples);
    return gpu.device.finish(report);
}

Status cast_rays(Backend *backend, const RayRequest *request, uint32_t *pixels, Report *report) {
    Gpu &gpu = selected(backend);
    gpu.perspective.cast(gpu.device, *request, pixels);
    return gpu.device.finish(report);
}

void destroy(Backend *backend) {
    delete static_cast<Gpu *>(backend);
}

} // namespace

const BackendCalls cuda_backend = {.probe = probe,
                                   .create = create,
                                   .advance = advance,
                                   .advance_together = advance_together,
                                   .read_sums = read_sums,
                                   .write_sums = write_sums,
                                   .project_sums = project_sums,
                                   .pack = pack,
                                   .unpack = unpack,
                                   .average = average,
                                   .render = render,
                                   .excerpt = excerpt,
                                   .reduce_voxels = reduce_voxels,
                                   .cast_rays = cast_rays,
                                   .destroy = destroy};

int cuda_device_count(void) {
    int count = 0;
    cudaDeviceProp properties = {};
    while (cudaGetDeviceProperties(&properties, count) == cudaSuccess && is_recent(properties)) {
        count++;
    }
    return count;
}
