// The calls that a device offers. All back ends give the same bits, pictures excepted.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/energy_sum.h"
#include "core/halo.h"
#include "core/picture.h"
#include "core/problem.h"
#include "core/projection.h"
#include "core/report.h"

typedef enum { KERNELS_TUNED, KERNELS_PLAIN } Kernels;

typedef struct {
    int device; // among the back end's devices
    Kernels kernels;
    int threads;      // 0: all cores
    int depth;        // steps per pass of the tuned kernels, up to their limit; 0: their own choice
    int vector_bytes; // the widest SIMD that the CPU's tuned kernels may use; 0: any
    int dft_rows;     // DFT samples to hold at least, for fewer visits to large sums; 0: no least
    // NULL, or it makes the problem a part. All parts must then advance by the same batches, each
    // alone, and each batch ends with an exchange. It must outlive the back end.
    Halo *halo;
} BackendOptions;

typedef struct {
    char name[128];
    size_t free_bytes; // 0 for a device that works in the host's memory
    char uuid[16];     // of a GPU, whose number may differ from one process to the next
} DeviceInfo;

// A DFT sample ends a pass of the tuned kernels, so a long dft_stride is a multiple of this, which
// the GPU's deepest pass divides. The stride shapes results and checkpoints, so this must not vary.
enum { DFT_STRIDE_MULTIPLE = 12 };

// Some steps, with what goes in and what comes out. A DFT sample adds field x phase to the sums of
// every region. Samples come after steps first_dft_step, first_dft_step + dft_stride, ... of the
// batch, counted from 1.
typedef struct {
    int64_t steps;
    int64_t steps_before; // of the run, which time the refreshing of Bloch sides
    const Real *signals;  // [step][signal]
    Real *traces;         // [step][probe], written
    int64_t first_dft_step, dft_stride;
    const Phasor *dft_phases; // [sample][frequency], or NULL for no samples
    // Unless NULL, it gets the sum of f² / m over all slots of a box within the lattice, after the
    // last step. On a graded grid each term is times its site's volume.
    EnergySum *energy;
    Box energy_box;
} Batch;

SHARED_INLINE int64_t batch_dft_samples(const Batch *batch) {
    const bool any = batch->dft_phases && batch->steps >= batch->first_dft_step;
    return any ? 1 + (batch->steps - batch->first_dft_step) / batch->dft_stride : 0;
}

// Some of the DFT's sums, numbered as in a DftRegion.
typedef struct {
    size_t first, count;
} SumRange;

typedef enum {
    VARIABLE_FIELD,
    VARIABLE_PSI,
    VARIABLE_POLE,
    VARIABLE_AVERAGE,
    VARIABLE_COUPLED, // its box is one row, whose cells are the elements of STATE_COUPLED
} VariableKind;

// One variable of the state over a box, named by what it means and not by how it is stored. It has
// one value for each cell of the box, along x, then y, then z, with no padding. A cell that lacks
// the variable, such as psi outside the CPML, packs as 0 and ignores what is unpacked.
typedef struct {
    VariableKind kind;
    Slot slot;      // whose field, psi or poles
    Axis axis;      // psi only: along which the difference is taken; it is not the slot's own
    uint32_t index; // poles only: 2 k for p of each site's pole k, and 2 k + 1 for its q
    Box box;        // within the lattice
} StateBox;

static inline StateBox state_coupled_box(size_t first, size_t count) {
    const StateBox elements = {VARIABLE_COUPLED,
                               SLOT_HX,
                               AXIS_X,
                               0,
                               {{(int64_t)first, 0, 0}, {(int64_t)(first + count), 1, 1}}};
    return elements;
}

typedef struct BackendCalls BackendCalls;
// In perspective.h.
typedef struct VoxelRequest VoxelRequest;
typedef struct RayRequest RayRequest;

// The first member of each back end's own struct.
typedef struct {
    const BackendCalls *calls;
    int steps_per_pass;
    size_t bytes; // of the device's memory, the problem's arrays included
} Backend;

// Zeros come out positive from `advance` and `pack`: their sign is the one bit in which paths may
// differ, and it never reaches another number.
struct BackendCalls {
    // Describes a device, or returns the reason why there is none with that number.
    const char *(*probe)(int device, DeviceInfo *info);
    // The problem must outlive the back end.
    Status (*create)(const Problem *problem, const BackendOptions *options, Backend **backend,
                     Report *report);
    Status (*advance)(Backend *backend, const Batch *batch, Report *report);
    // Advances several back ends that share these calls and one device, each by its own batch.
    // One's failure fails them all, and leaves their states undefined.
    Status (*advance_together)(Backend *const *backends, const Batch *batches, size_t count,
                               Report *report);
    Status (*read_sums)(Backend *backend, SumRange range, Phasor *sums, Report *report);
    Status (*write_sums)(Backend *backend, SumRange range, const Phasor *sums, Report *report);
    // Writes the projection of each slice of the sums, so that they need not leave the device.
    Status (*project_sums)(Backend *backend, const SumSlice *slices, size_t count,
                           DftProjection *projections, Report *report);
    Status (*pack)(Backend *backend, const StateBox *wanted, Real *values, Report *report);
    Status (*unpack)(Backend *backend, const StateBox *given, const Real *values, Report *report);
    // Per cell, A <- A + weight (f² - A), where f² is summed over the phase's slots.
    // A starts at zero, and takes memory from the first call on.
    Status (*average)(Backend *backend, Phase phase, Real weight, Report *report);
    // Writes width x height values, row by row.
    Status (*render)(Backend *backend, const PictureRequest *request, float *pixels,
                     Report *report);
    // Writes one value for each cell of the box.
    Status (*excerpt)(Backend *backend, const Excerpt *excerpt, Real *values, Report *report);
    // In 3-D only. The voxels stay on the device until the next call, and their samples come out.
    Status (*reduce_voxels)(Backend *backend, const VoxelRequest *request, float *samples,
                            Report *report);
    // Writes width x height colours 0xRRGGBB, row by row. Their top bytes mean nothing.
    Status (*cast_rays)(Backend *backend, const RayRequest *request, uint32_t *pixels,
                        Report *report);
    void (*destroy)(Backend *backend);
};

extern const BackendCalls cpu_backend;
// In a build without CUDA, `probe` says so and the other calls are NULL.
extern const BackendCalls cuda_backend;
// The GPUs up to the first that is too old. Unlike `probe`, it opens no context on any of them.
int cuda_device_count(void);
// The second half of `render`, on the host: from the request's blocks, row by row, to its pixels.
// False if memory ran out.
bool cpu_rotate(const PictureRequest *request, const float *blocks, int threads, float *pixels);
// `cast_rays` on the host, for a request that brings its voxels or has none. False if memory ran
// out.
bool cpu_cast_rays(const RayRequest *request, int threads, uint32_t *pixels);
