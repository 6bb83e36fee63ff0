// A problem's currents, pole runs, coupled sites and probes, found by the row that they lie in.
#pragma once

#include "core/pool.h"
#include "core/problem.h"

typedef enum { SPANS_CURRENTS, SPANS_POLES, SPANS_COUPLED, SPANS_PROBES, SPAN_KIND_COUNT } SpanKind;

// The cells of one of them.
typedef struct {
    Site site;
    int32_t length;
    size_t index, line;
} SiteSpan;

// Sorted by line and column. The spans of line n are those from first[n] to first[n + 1].
typedef struct {
    SiteSpan *spans;
    size_t *first;
} SpanIndex;

// A line is one slot of one row.
static inline size_t span_line(const Lattice *lattice, int64_t j, int64_t k, Slot slot) {
    return (size_t)(k * lattice->count[AXIS_Y] + j) * lattice_slots(lattice) + slot;
}

typedef struct {
    const SiteSpan *first, *end;
} SiteSpans;

// Those of a line that have cells with from <= i < to.
SiteSpans spans_between(const SpanIndex *index, size_t line, int64_t from, int64_t to);

// Sets the pool's `failed` if memory ran out.
void spans_index(const Problem *problem, SpanIndex indices[SPAN_KIND_COUNT], Pool *pool);
SpanIndex spans_index_kind(const Problem *problem, SpanKind kind, Pool *pool);
