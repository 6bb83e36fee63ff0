#include "cpu/halo.h"

#include "cpu/workers.h"

// A halo along x has a span in each row, and each would wait for main memory.
enum { SPANS_A_JOB = 256, SPANS_AHEAD = 16 };

CpuHalo cpu_halo_create(const StateLocator *locator, const BackendOptions *options, Pool *pool) {
    CpuHalo own = {options->halo, .threads = options->threads};
    for (HaloWay way = HALO_SENT; way < HALO_WAYS; way++) {
        own.spans[way] = halo_spans_create(own.halo, way, locator, pool);
        own.buffers[way] = pool_allocate(pool, own.spans[way].length, sizeof(Real));
        halo_spans_place(own.halo, &own.spans[way], own.buffers[way]);
    }
    return own;
}

typedef struct {
    const CpuHalo *halo;
    const State *state;
    HaloWay way;
} HaloCopy;

static Real *stored_values(const HaloCopy *copy, const HaloSpan *span) {
    return state_array(copy->state, span->array) + span->stored;
}

static void copy_some_spans(const void *context, int64_t job, int worker) {
    (void)worker;
    const HaloCopy *copy = context;
    const HaloSpans *all = &copy->halo->spans[copy->way];
    const int64_t count = (int64_t)all->span_count;
    const bool packs = copy->way == HALO_SENT;
    for (int64_t n = job * SPANS_A_JOB; n < index_min((job + 1) * SPANS_A_JOB, count); n++) {
        const HaloSpan *span = &all->spans[n],
                       *ahead = &all->spans[index_min(n + SPANS_AHEAD, count - 1)];
        __builtin_prefetch(stored_values(copy, ahead));
        __builtin_prefetch(stored_values(copy, ahead) + ahead->length - 1);
        Real *stored = stored_values(copy, span),
             *packed = copy->halo->buffers[copy->way] + span->packed;
        memcpy(packs ? packed : stored, packs ? stored : packed,
               (size_t)span->length * sizeof(Real));
    }
}

static void copy_spans(const CpuHalo *halo, const State *state, HaloWay way) {
    const HaloSpans *spans = &halo->spans[way];
    run_jobs(copy_some_spans, &(HaloCopy){halo, state, way},
             divide_up((int64_t)spans->span_count, SPANS_A_JOB),
             workers_for(halo->threads, (int64_t)spans->length));
}

bool cpu_halo_exchange(const CpuHalo *halo, const State *state) {
    copy_spans(halo, state, HALO_SENT);
    const bool exchanged = halo_exchange(halo->halo, halo->spans[HALO_SENT].transfers,
                                         halo->spans[HALO_RECEIVED].transfers);
    copy_spans(halo, state, HALO_RECEIVED);
    return exchanged;
}
