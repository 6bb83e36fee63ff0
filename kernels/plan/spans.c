#include "plan/spans.h"

#include <stdlib.h>

static int compare_spans(const void *first, const void *second) {
    const SiteSpan *a = first, *b = second;
    return a->site.i - b->site.i;
}

static SiteSpan span_of(const Problem *problem, SpanKind kind, size_t index) {
    const Site site = kind == SPANS_POLES     ? problem->runs[index].site
                      : kind == SPANS_COUPLED ? problem->coupling.sites[index].site
                      : kind == SPANS_PROBES  ? problem->probe_sites[index]
                                              : problem->currents[index].site;
    return (SiteSpan){site, kind == SPANS_POLES ? problem->runs[index].length : 1, index,
                      span_line(&problem->lattice, site.j, site.k, site.slot)};
}

SpanIndex spans_index_kind(const Problem *problem, SpanKind kind, Pool *pool) {
    const size_t count = kind == SPANS_POLES     ? problem->run_count
                         : kind == SPANS_COUPLED ? problem->coupling.site_count
                         : kind == SPANS_PROBES  ? problem->probe_site_count
                                                 : problem->current_count;
    const size_t lines =
        span_line(&problem->lattice, 0, lattice_planes(&problem->lattice), SLOT_HX);
    const SpanIndex index = {pool_allocate(pool, count, sizeof(SiteSpan)),
                             pool_allocate(pool, lines + 1, sizeof(size_t))};
    if (pool->failed || count == 0) {
        return index;
    }
    // A counting sort by line, and then each line on its own.
    for (size_t k = 0; k < count; k++) {
        index.first[span_of(problem, kind, k).line]++;
    }
    for (size_t line = 0; line < lines; line++) {
        index.first[line + 1] += index.first[line];
    }
    for (size_t k = count; k-- > 0;) {
        const SiteSpan span = span_of(problem, kind, k);
        index.spans[--index.first[span.line]] = span;
    }
    for (size_t line = 0; line < lines; line++) {
        if (index.first[line + 1] > index.first[line] + 1) {
            qsort(index.spans + index.first[line], index.first[line + 1] - index.first[line],
                  sizeof(SiteSpan), compare_spans);
        }
    }
    return index;
}

void spans_index(const Problem *problem, SpanIndex indices[SPAN_KIND_COUNT], Pool *pool) {
    for (SpanKind kind = 0; kind < SPAN_KIND_COUNT; kind++) {
        indices[kind] = spans_index_kind(problem, kind, pool);
    }
}

SiteSpans spans_between(const SpanIndex *index, size_t line, int64_t from, int64_t to) {
    size_t low = index->first[line], high = index->first[line + 1];
    const size_t last = high;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (index->spans[middle].site.i + index->spans[middle].length > from) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    while (high < last && index->spans[high].site.i < to) {
        high++;
    }
    return (SiteSpans){index->spans + low, index->spans + high};
}
