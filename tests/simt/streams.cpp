// A stream runs its work as late as CUDA allows: only when the host or another stream waits for it.
// So a result that is used without that wait is stale.
#include <deque>
#include <mutex>
#include <utility>

#include "cuda_runtime.h"

struct Stream {
    std::deque<simt::Work> pending;
    size_t queued = 0, done = 0;
};

struct Event {
    Stream *stream;
    size_t queued;
};

static Stream per_thread_name;
Stream *const cudaStreamPerThread = &per_thread_name;

static Stream &own(cudaStream_t stream) {
    thread_local Stream per_thread;
    return stream == cudaStreamPerThread ? per_thread : *stream;
}

static void run_up_to(Event event) {
    static std::recursive_mutex one_kernel_at_a_time;
    const std::lock_guard lock(one_kernel_at_a_time);
    for (Stream &stream = *event.stream; stream.done < event.queued;) {
        const simt::Work work = std::move(stream.pending.front());
        stream.pending.pop_front();
        stream.done++;
        work();
    }
}

cudaError_t simt::enqueue(cudaStream_t stream, Work work) {
    own(stream).pending.push_back(std::move(work));
    own(stream).queued++;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    run_up_to({&own(stream), own(stream).queued});
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *most) {
    *least = *most = 0;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned /*flags*/,
                                         int /*priority*/) {
    *stream = new Stream;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    cudaStreamSynchronize(cudaStreamPerThread);
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned /*flags*/) {
    *event = new Event{};
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    *event = {&own(stream), own(stream).queued};
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return simt::enqueue(stream, [recorded = *event] { run_up_to(recorded); });
}
