// Streams run their work as late as CUDA allows: only when something waits for it. So a result
// that is used without the wait that it needs is stale.
#include <deque>
#include <memory>
#include <set>
#include <utility>

#include "cuda_runtime.h"

namespace {

struct Queue {
    std::deque<simt::Work> pending;
    uint64_t started = 0;
};

// A point in a queue. It may outlive its stream.
struct Mark {
    std::shared_ptr<Queue> queue;
    uint64_t position = 0;

    void operator()() const {
        while (queue != nullptr && queue->started < position) {
            const simt::Work work = std::move(queue->pending.front());
            queue->pending.pop_front();
            queue->started++;
            work();
        }
    }
};

} // namespace

struct CUstream_st {
    bool is_blocking = true; // it takes turns with the default stream
    std::shared_ptr<Queue> queue = std::make_shared<Queue>();

    Mark end() const {
        return {queue, queue->started + queue->pending.size()};
    }
};

struct CUevent_st {
    Mark mark;
};

static CUstream_st default_stream;
static std::set<cudaStream_t> streams;

// The stream itself, after it has been made to wait for whatever CUDA orders before new work.
static CUstream_st &ordered(cudaStream_t stream) {
    if (stream == nullptr) {
        for (cudaStream_t other : streams) {
            if (other->is_blocking) {
                default_stream.queue->pending.emplace_back(other->end());
            }
        }
        return default_stream;
    }
    if (stream->is_blocking) {
        stream->queue->pending.emplace_back(default_stream.end());
    }
    return *stream;
}

void simt::enqueue(cudaStream_t stream, Work work) {
    ordered(stream).queue->pending.push_back(std::move(work));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    *least = 0;
    *greatest = -5;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    *stream = new CUstream_st{flags != cudaStreamNonBlocking};
    streams.insert(*stream);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int /*priority*/) {
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    if (streams.erase(stream) == 0) {
        return simt::raise(cudaErrorInvalidValue);
    }
    stream->end()();
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    ordered(stream).end()();
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
    for (cudaStream_t stream : streams) {
        cudaStreamSynchronize(stream);
    }
    return cudaStreamSynchronize(nullptr);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned /*flags*/) {
    *event = new CUevent_st;
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    if (event == nullptr) {
        return simt::raise(cudaErrorInvalidValue);
    }
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    event->mark = ordered(stream).end();
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    event->mark();
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    simt::enqueue(stream, event->mark);
    return cudaSuccess;
}
