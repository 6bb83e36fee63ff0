#include "cpu/pole_vectors.h"

#include <string.h>

enum { CACHED_COEFFICIENTS = 1 << 12, NO_MEDIUM = -1 };

// The media of one vector's lanes.
typedef struct {
    int32_t media[POLE_LANES];
} LaneMedia;

// A vector before it has joined a group.
typedef struct {
    uint32_t family; // the medium that stands for it
    bool lone;
    PoleVector vector;
} LineVector;

typedef struct {
    LaneMedia lanes;
    PoleVector vector; // with no cells if the entry is empty
} CachedVector;

typedef struct {
    const Problem *problem;
    const uint32_t *families; // by medium
    LIST(LineVector) line;
    LIST(PoleGroup) groups;
    LIST(PoleVector) vectors;
    LIST(Real) coefficients;
    size_t state_length;
    CachedVector
        cache[CACHED_COEFFICIENTS]; // by hash, so that most vectors share their coefficients
    bool failed;
} Builder;

#define RETURN_IF_DIFFERENT(a, b)                                                                  \
    if ((a) != (b)) {                                                                              \
        return (a) < (b) ? -1 : 1;                                                                 \
    }

// Orders the numbers of media, and gives 0 for two of one family.
static int compare_families(const void *first, const void *second, void *context) {
    const Problem *problem = context;
    const Medium *a = &problem->media[*(const uint32_t *)first];
    const Medium *b = &problem->media[*(const uint32_t *)second];
    RETURN_IF_DIFFERENT(a->branch_count, b->branch_count)
    for (uint32_t k = 0; k < a->branch_count; k++) {
        RETURN_IF_DIFFERENT(problem->branches[a->first_branch + k].pole_count,
                            problem->branches[b->first_branch + k].pole_count)
    }
    for (uint32_t k = 0; k < a->pole_count; k++) {
        const Pole *of_a = &problem->poles[a->first_pole + k];
        const Pole *of_b = &problem->poles[b->first_pole + k];
        RETURN_IF_DIFFERENT(of_a->damping, of_b->damping)
        RETURN_IF_DIFFERENT(of_a->spring, of_b->spring)
    }
    return 0;
}

static const uint32_t *find_families(const Problem *problem, Pool *pool) {
    uint32_t *order = pool_allocate(pool, problem->medium_count, sizeof *order);
    uint32_t *families = pool_allocate(pool, problem->medium_count, sizeof *families);
    if (pool->failed) {
        return NULL;
    }
    for (uint32_t k = 0; k < problem->medium_count; k++) {
        order[k] = k;
    }
    qsort_r(order, problem->medium_count, sizeof *order, compare_families, (void *)problem);
    for (size_t k = 0; k < problem->medium_count; k++) {
        const bool known = k > 0 && !compare_families(&order[k - 1], &order[k], (void *)problem);
        families[order[k]] = known ? families[order[k - 1]] : order[k];
    }
    return families;
}

// Appends the coefficients of lanes of one family. The vector lacks its column.
static PoleVector new_vector(Builder *builder, const LaneMedia *lanes, uint32_t family) {
    const Problem *problem = builder->problem;
    const Medium shape = problem->media[family];
    const size_t length = (size_t)(shape.pole_count + shape.branch_count) * POLE_LANES;
    PoleVector vector = {.coefficients = (uint32_t)(builder->coefficients.count / POLE_LANES)};
    if (!LIST_RESERVE(&builder->coefficients, length)) {
        builder->failed = true;
        return vector;
    }
    Real *rows =
        memset(builder->coefficients.items + builder->coefficients.count, 0, length * sizeof(Real));
    builder->coefficients.count += length;
    for (int c = 0; c < POLE_LANES; c++) {
        if (lanes->media[c] == NO_MEDIUM) {
            continue;
        }
        const Medium *medium = &problem->media[lanes->media[c]];
        vector.cells |= (uint16_t)(1 << c);
        vector.lone_cells |= (uint16_t)(medium_is_lone(problem, medium) << c);
        for (uint32_t k = 0; k < shape.pole_count; k++) {
            rows[k * POLE_LANES + c] = problem->poles[medium->first_pole + k].strength;
        }
        for (uint32_t b = 0; b < shape.branch_count; b++) {
            rows[(shape.pole_count + b) * POLE_LANES + c] =
                problem->branches[medium->first_branch + b].inverse_share;
        }
    }
    return vector;
}

static void add_vector(Builder *builder, const LaneMedia *lanes, uint32_t family, int32_t x) {
    uint32_t hash = 0;
    for (int c = 0; c < POLE_LANES; c++) {
        hash = (hash + (uint32_t)lanes->media[c]) * 0x9e3779b1U;
    }
    CachedVector *cached = &builder->cache[(hash >> 16) % CACHED_COEFFICIENTS];
    if (!cached->vector.cells || memcmp(&cached->lanes, lanes, sizeof *lanes) != 0) {
        cached->lanes = *lanes;
        cached->vector = new_vector(builder, lanes, family);
    }
    PoleVector vector = cached->vector;
    vector.x = x;
    const bool lone = vector.lone_cells == vector.cells && !builder->problem->loss_acts_on_poles;
    builder->failed |= !LIST_PUSH(&builder->line, (LineVector){family, lone, vector});
}

// Adds one vector for each family among the lanes.
static void add_families(Builder *builder, LaneMedia left, int32_t x) {
    for (int first = 0; first < POLE_LANES; first++) {
        if (left.media[first] == NO_MEDIUM) {
            continue;
        }
        const uint32_t family = builder->families[left.media[first]];
        LaneMedia own;
        for (int c = 0; c < POLE_LANES; c++) {
            const int32_t medium = left.media[c];
            const bool joins = medium != NO_MEDIUM && builder->families[medium] == family;
            own.media[c] = joins ? medium : NO_MEDIUM;
            left.media[c] = joins ? NO_MEDIUM : medium;
        }
        add_vector(builder, &own, family, x);
    }
}

// Repeats the last vector, which a run fills, as far as that run fills more. Returns the next x.
static int32_t repeat_vector(Builder *builder, int32_t x, int32_t end) {
    for (; x + POLE_LANES <= end && !builder->failed; x += POLE_LANES) {
        LineVector next = builder->line.items[builder->line.count - 1];
        next.vector.x = x;
        builder->failed |= !LIST_PUSH(&builder->line, next);
    }
    return x;
}

static void list_vectors(Builder *builder, const SiteSpan *span, const SiteSpan *end) {
    for (int32_t x = 0; span < end && !builder->failed;) {
        x = (int32_t)index_max(x, span->site.i / POLE_LANES * POLE_LANES);
        LaneMedia lanes;
        memset(&lanes, NO_MEDIUM, sizeof lanes);
        for (const SiteSpan *run = span; run < end && run->site.i < x + POLE_LANES; run++) {
            const int64_t to = index_min(run->site.i + run->length - x, POLE_LANES);
            for (int64_t c = index_max(run->site.i - x, 0); c < to; c++) {
                lanes.media[c] = (int32_t)builder->problem->runs[run->index].medium;
            }
        }
        add_families(builder, lanes, x);
        x = span->site.i <= x ? repeat_vector(builder, x + POLE_LANES, span->site.i + span->length)
                              : x + POLE_LANES;
        while (span < end && span->site.i + span->length <= x) {
            span++;
        }
    }
}

static int compare_groups(const LineVector *a, const LineVector *b) {
    RETURN_IF_DIFFERENT(a->family, b->family)
    return a->lone - b->lone;
}

static int compare_vectors(const void *first, const void *second) {
    const LineVector *a = first, *b = second;
    const int order = compare_groups(a, b);
    return order ? order : a->vector.x - b->vector.x;
}

static bool group_has_p(const Problem *problem, const PoleGroup *group, uint32_t k) {
    return !group->lone || problem->poles[group->medium.first_pole + k].spring != 0;
}

// Which of a vector's rows is p of pole k.
static int32_t row_of_p(const Problem *problem, const PoleGroup *group, uint32_t k) {
    int32_t row = (int32_t)group->medium.pole_count;
    for (uint32_t before = 0; before < k; before++) {
        row += group_has_p(problem, group, before);
    }
    return row;
}

// A group whose vectors equal those of a recent one shares them, which keeps them in the cache.
static void share_vectors(Builder *builder, PoleGroup *group) {
    enum { RECENT_GROUPS = 12 };
    const PoleVector *vectors = builder->vectors.items;
    for (size_t back = 1; back <= RECENT_GROUPS && back <= builder->groups.count; back++) {
        const PoleGroup *other = &builder->groups.items[builder->groups.count - back];
        if (other->count == group->count &&
            memcmp(vectors + other->first_vector, vectors + group->first_vector,
                   (size_t)group->count * sizeof *vectors) == 0) {
            builder->vectors.count = group->first_vector;
            group->first_vector = other->first_vector;
            return;
        }
    }
}

static void add_group(Builder *builder, const LineVector *first, size_t count) {
    PoleGroup group = {.medium = builder->problem->media[first->family],
                       .lone = first->lone,
                       .count = (int32_t)count,
                       .first_vector = builder->vectors.count,
                       .first_state = builder->state_length};
    group.state_length = POLE_LANES * row_of_p(builder->problem, &group, group.medium.pole_count);
    builder->state_length += pole_group_length(&group);
    if (!LIST_RESERVE(&builder->vectors, count)) {
        builder->failed = true;
        return;
    }
    for (size_t k = 0; k < count; k++) {
        builder->vectors.items[builder->vectors.count++] = first[k].vector;
    }
    share_vectors(builder, &group);
    builder->failed |= !LIST_PUSH(&builder->groups, group);
}

static void add_line(Builder *builder, const SiteSpan *first, const SiteSpan *end) {
    builder->line.count = 0;
    list_vectors(builder, first, end);
    LineVector *line = builder->line.items;
    const size_t count = builder->line.count;
    if (end - first > 1 && count > 1) {
        qsort(line, count, sizeof *line, compare_vectors);
    }
    for (size_t from = 0, to = 1; to <= count; to++) {
        if (to == count || compare_groups(&line[from], &line[to]) != 0) {
            add_group(builder, line + from, to - from);
            from = to;
        }
    }
}

PoleVectors pole_vectors_create(const Problem *problem, Pool *pool) {
    const size_t lines = (size_t)lattice_rows(&problem->lattice) * lattice_slots(&problem->lattice);
    size_t *first_group = pool_allocate(pool, lines + 1, sizeof *first_group);
    PoleVectors poles = {.problem = problem, .first_group = first_group};
    if (problem->run_count == 0 || pool->failed) {
        return poles;
    }
    Pool work = {0};
    const SpanIndex index = spans_index_kind(problem, SPANS_POLES, &work);
    const uint32_t *families = find_families(problem, &work);
    Builder *builder = pool_allocate(&work, 1, sizeof *builder);
    if (!work.failed) {
        builder->problem = problem;
        builder->families = families;
        for (size_t line = 0; line < lines && !builder->failed; line++) {
            add_line(builder, index.spans + index.first[line], index.spans + index.first[line + 1]);
            first_group[line + 1] = builder->groups.count;
        }
        poles.groups = pool_adopt(pool, builder->groups.items);
        poles.vectors = pool_adopt(pool, builder->vectors.items);
        poles.coefficients =
            pool_copy(pool, builder->coefficients.items, builder->coefficients.count, sizeof(Real));
        poles.state_length = builder->state_length;
        LIST_FREE(&builder->coefficients);
        LIST_FREE(&builder->line);
    }
    pool->failed |= work.failed || builder->failed;
    pool_free(&work);
    return poles;
}

// How many of some vectors start before a column.
static int32_t vectors_before(const PoleVector *vectors, int32_t count, int64_t column) {
    int32_t low = 0;
    for (int32_t high = count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (vectors[middle].x < column) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

PoleGroup pole_group_between(const PoleVectors *poles, PoleGroup group, int64_t from, int64_t to) {
    const PoleVector *vectors = poles->vectors + group.first_vector;
    const int32_t skipped = vectors_before(vectors, group.count, from - POLE_LANES + 1);
    group.count = vectors_before(vectors + skipped, group.count - skipped, to);
    group.first_vector += (size_t)skipped;
    group.first_state += (size_t)skipped * (size_t)group.state_length;
    return group;
}

// `first_cell` is where the job's values have column 0 of the group's row.
static void transfer_group(const PoleVectors *poles, const PoleGroup *group, const PackJob *job,
                           int64_t first_cell) {
    const Problem *problem = poles->problem;
    const Box *box = &job->what.box;
    const uint32_t k = job->what.index / 2;
    const bool is_p = job->what.index % 2 == 0;
    if (k >= group->medium.pole_count) {
        return;
    }
    // As in pole_has_p, even where the lanes beside a lone cell give it room for one.
    const bool lone_cells_lack_it = is_p && !problem->loss_acts_on_poles &&
                                    problem->poles[group->medium.first_pole + k].spring == 0;
    const size_t row = is_p ? (size_t)row_of_p(problem, group, k) : k;
    for (int32_t n = 0; n < group->count; n++) {
        const PoleVector *vector = &poles->vectors[group->first_vector + n];
        const unsigned cells = vector->cells & ~(lone_cells_lack_it ? vector->lone_cells : 0);
        const size_t first =
            group->first_state + (size_t)n * (size_t)group->state_length + row * POLE_LANES;
        const int64_t to = index_min(box->to[AXIS_X] - vector->x, POLE_LANES);
        for (int64_t c = index_max(box->from[AXIS_X] - vector->x, 0); c < to; c++) {
            if (cells >> c & 1) {
                transfer_value(job, job->view.state.array[STATE_POLES] + first + c,
                               first_cell + vector->x + c);
            }
        }
    }
}

void pole_vectors_transfer(const PoleVectors *poles, const PackJob *job, int64_t row) {
    const Box *box = &job->what.box;
    const CellIndex place = box_row_place(box, row);
    const size_t line =
        span_line(&poles->problem->lattice, place.at[AXIS_Y], place.at[AXIS_Z], job->what.slot);
    for (size_t n = poles->first_group[line]; n < poles->first_group[line + 1]; n++) {
        const PoleGroup group =
            pole_group_between(poles, poles->groups[n], box->from[AXIS_X], box->to[AXIS_X]);
        transfer_group(poles, &group, job, row * box_extent(box, AXIS_X) - box->from[AXIS_X]);
    }
}
