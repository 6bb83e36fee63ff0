// Runs that take a batch each, together. A copy or a launch costs a small run as much as many of
// its steps, so they share one copy in, one copy out, and the launches that all of them need.
#pragma once

#include "cuda/gpu.cuh"

class RunBatch {
  public:
    // The first of the back ends leads: it lends its device and its memory.
    RunBatch(Gpu &first, Backend *const *backends, const Batch *batches, size_t run_count);
    RunBatch(const RunBatch &) = delete;
    RunBatch &operator=(const RunBatch &) = delete;
    ~RunBatch();

    Status advance(Report *report);

  private:
    // A stretch of the staging buffer, in bytes.
    struct ByteRange {
        size_t first, size;
    };

    struct Member {
        Gpu *gpu;
        const Batch *batch;
        Box energy_box; // solid, or empty if none is wanted
        ByteRange signals, dft_phases, energy, traces;
    };

    template <class Element>
    Element *allocate(size_t length) {
        return static_cast<Element *>(pool_allocate(&pool, length, sizeof(Element)));
    }

    ByteRange add_range(size_t size);
    void lay_out_staging();
    void send();
    void take_passes();
    void fetch();
    void deliver() const;

    Gpu &leader;
    const size_t count;
    Pool pool = {};
    Member *members;
    SharedLaunches shared;
    // What goes in comes first in the staging buffer, and then what comes out. The energies do
    // both, as they must start at zero.
    size_t inbound_size = 0, outbound_start = 0, staging_size = 0;
    char *on_host = nullptr, *on_device = nullptr;
};
