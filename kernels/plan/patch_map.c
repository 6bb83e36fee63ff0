#include "plan/patch_map.h"

#include <string.h>

#include "plan/spans.h"

enum { CACHED_RECORDS = 4096 };

typedef struct {
    const Problem *problem;
    const BulkPoles *bulk;
    SpanIndex spans[SPAN_KIND_COUNT], bulk_spans;
    PatchMap map;
    uint32_t *rows;
    int tables[TABLE_COUNT], table_count; // those that differ from record to record
    int32_t *columns;                     // the lattice's index for each of the map's, or -1
} Compressor;

// One row of patches through all planes. It numbers its words, records and patches from 0.
typedef struct {
    LIST(uint32_t) words;
    LIST(Real) records; // [record][table][RECORD_REALS]
    LIST(SparsePatch) sparse;
    size_t first_word, first_record, first_sparse; // in the whole map
    bool failed;
} PatchStrip;

// What a thread needs for the row of patches that it is working on.
typedef struct {
    const Compressor *compressor;
    int64_t j[PATCH_SIDE], k;       // in the lattice, or -1 past its ends
    Real *strengths;                // [pole][axis][row][column]
    uint32_t *flags;                // [row][column]: bits of a word
    uint32_t cache[CACHED_RECORDS]; // by hash: a record's number, plus 1
} PatchRow;

static size_t record_length(const Compressor *compressor) {
    return (size_t)compressor->table_count * RECORD_REALS;
}

// The problem's array for a table of m or g.
static const Real *source_array(const Problem *problem, int table, Axis axis) {
    const Slot slot = slot_of((Phase)(table % PHASE_COUNT), axis);
    return table < TABLE_CONDUCTANCE ? problem->inverse_material[slot] : problem->conductance[slot];
}

// The lattice's index for one of the map's, or -1.
static int32_t source_index(const Compressor *compressor, Axis axis, int64_t index) {
    const Lattice *lattice = &compressor->problem->lattice;
    index += compressor->map.origin[axis];
    return index < lattice->count[axis] + PATCH_MARGIN ? (int32_t)lattice_wrap(lattice, axis, index)
                                                       : -1;
}

static bool row_exists(const PatchRow *row, int r) {
    return row->j[r] >= 0 && row->k >= 0;
}

// Of all slots in a row of the lattice.
static SiteSpans spans_of_row(const Compressor *compressor, const SpanIndex *index, int64_t j,
                              int64_t k) {
    const size_t line = span_line(&compressor->problem->lattice, j, k, SLOT_HX);
    return (SiteSpans){index->spans + index->first[line],
                       index->spans + index->first[line + SLOTS_3D]};
}

static bool same_bulk_runs(const Compressor *compressor, int64_t j, int64_t k, int64_t other_k) {
    const PoleRun *runs = compressor->bulk->runs;
    const SiteSpans a = spans_of_row(compressor, &compressor->bulk_spans, j, k),
                    b = spans_of_row(compressor, &compressor->bulk_spans, j, other_k);
    bool same = a.end - a.first == b.end - b.first;
    for (const SiteSpan *own = a.first, *other = b.first; same && own < a.end; own++, other++) {
        same = own->site.i == other->site.i && own->site.slot == other->site.slot &&
               own->length == other->length && runs[own->index].medium == runs[other->index].medium;
    }
    return same;
}

// Whether a row of the lattice holds nothing sparse in two planes, and the same coefficients.
static bool same_rows(const Compressor *compressor, int64_t j, int64_t k, int64_t other_k) {
    const Lattice *lattice = &compressor->problem->lattice;
    bool same = same_bulk_runs(compressor, j, k, other_k);
    for (int n = 0; same && n < 2 * SPAN_KIND_COUNT; n++) {
        const SiteSpans spans =
            spans_of_row(compressor, &compressor->spans[n / 2], j, n % 2 ? k : other_k);
        same = spans.first == spans.end;
    }
    for (int n = 0; same && n < TABLE_STRENGTH * AXES_3D; n++) {
        const Real *array = source_array(compressor->problem, n / AXES_3D, (Axis)(n % AXES_3D));
        same = !array || memcmp(array + lattice_element(lattice, 0, j, k),
                                array + lattice_element(lattice, 0, j, other_k),
                                (size_t)lattice->count[AXIS_X] * sizeof(Real)) == 0;
    }
    return same;
}

static bool repeats_plane(const PatchRow *row, int64_t other_k) {
    bool same = (row->k < 0) == (other_k < 0);
    for (int r = 0; same && r < PATCH_SIDE; r++) {
        same = !row_exists(row, r) || same_rows(row->compressor, row->j[r], row->k, other_k);
    }
    return same;
}

static Real *strength_row(const PatchRow *row, int pole, Axis axis, int r) {
    const int64_t width = row->compressor->problem->lattice.count[AXIS_X];
    return row->strengths + ((pole * AXES_3D + (int)axis) * PATCH_SIDE + r) * width;
}

static void flag_cells(const PatchRow *row, int r, const SiteSpan *span, uint32_t flag) {
    uint32_t *flags =
        row->flags + r * row->compressor->problem->lattice.count[AXIS_X] + span->site.i;
    for (int32_t c = 0; c < span->length; c++) {
        flags[c] |= flag;
    }
}

// Fills in the strengths and the flags of one of the two rows.
static void spread_spans(const PatchRow *row, int r) {
    const Compressor *compressor = row->compressor;
    for (SpanKind kind = 0; kind < SPAN_KIND_COUNT; kind++) {
        const SiteSpans spans =
            spans_of_row(compressor, &compressor->spans[kind], row->j[r], row->k);
        for (const SiteSpan *span = spans.first; span < spans.end; span++) {
            flag_cells(row, r, span, WORD_MARKED | WORD_SPARSE);
        }
    }
    const SiteSpans spans = spans_of_row(compressor, &compressor->bulk_spans, row->j[r], row->k);
    for (const SiteSpan *span = spans.first; span < spans.end; span++) {
        const Medium *medium =
            &compressor->problem->media[compressor->bulk->runs[span->index].medium];
        const Pole *poles = compressor->problem->poles + medium->first_pole;
        flag_cells(row, r, span, WORD_POLES);
        for (uint32_t k = 0; k < medium->pole_count; k++) {
            Real *strengths = strength_row(row, bulk_pole_of(compressor->bulk, poles, k),
                                           slot_axis(span->site.slot), r);
            for (int32_t c = 0; c < span->length; c++) {
                strengths[span->site.i + c] = poles[k].strength;
            }
        }
    }
}

// NULL if the row has the table's usual value throughout.
static const Real *source_row(const PatchRow *row, int table, Axis axis, int r) {
    const Problem *problem = row->compressor->problem;
    if (table >= TABLE_STRENGTH) {
        return strength_row(row, table - TABLE_STRENGTH, axis, r);
    }
    const Real *array = source_array(problem, table, axis);
    return array && row_exists(row, r)
               ? array + lattice_element(&problem->lattice, 0, row->j[r], row->k)
               : NULL;
}

// Returns the flags of the patch's word. `sources` are by table, axis and row.
static uint32_t fill_record(const PatchRow *row, const Real *const *sources, int32_t patch,
                            Real *record) {
    const Compressor *compressor = row->compressor;
    uint32_t flags = 0;
    for (int cell = 0; cell < PATCH_CELLS; cell++) {
        const int r = cell / PATCH_SIDE;
        const int32_t i = compressor->columns[PATCH_SIDE * patch + cell % PATCH_SIDE];
        const bool exists = i >= 0 && row_exists(row, r);
        flags |= exists ? row->flags[r * compressor->problem->lattice.count[AXIS_X] + i] : 0;
        for (int n = 0; n < compressor->table_count * AXES_3D; n++) {
            const int table = compressor->tables[n / AXES_3D];
            const bool of_e = table == TABLE_MATERIAL + PHASE_E;
            const Real usual = table < TABLE_CONDUCTANCE && (exists || !of_e) ? 1 : 0;
            const Real *source = sources[n * PATCH_SIDE + r];
            const Real value = record[n * PATCH_CELLS + cell] =
                exists && source ? source[i] : usual;
            const bool of_h = table < TABLE_STRENGTH && table % PHASE_COUNT == PHASE_H;
            flags |= of_h && value != usual ? WORD_MARKED : 0;
        }
    }
    return flags;
}

// The number of the record that has just been filled past the strip's last, or of an equal one.
static uint32_t keep_record(PatchRow *row, PatchStrip *strip) {
    const size_t length = record_length(row->compressor);
    const Real *record = strip->records.items + strip->records.count;
    uint64_t hash = 0;
    for (size_t n = 0; n < length * sizeof(Real); n += sizeof hash) {
        uint64_t bits;
        memcpy(&bits, (const char *)record + n, sizeof bits);
        hash = (hash << 7 | hash >> 57) + bits;
    }
    uint32_t *cached = &row->cache[(hash * 0x9e3779b97f4a7c15 >> 32) % CACHED_RECORDS];
    if (*cached == 0 ||
        memcmp(strip->records.items + (*cached - 1) * length, record, length * sizeof(Real)) != 0) {
        strip->records.count += length;
        *cached = (uint32_t)(strip->records.count / length);
    }
    return *cached - 1;
}

static void add_words(PatchRow *row, PatchStrip *strip) {
    const Compressor *compressor = row->compressor;
    const size_t cells = PATCH_SIDE * (size_t)compressor->problem->lattice.count[AXIS_X];
    memset(row->flags, 0, cells * sizeof *row->flags);
    memset(row->strengths, 0, cells * AXES_3D * compressor->bulk->count * sizeof(Real));
    const Real *sources[TABLE_COUNT * AXES_3D * PATCH_SIDE] = {0};
    for (int r = 0; r < PATCH_SIDE; r++) {
        if (row_exists(row, r)) {
            spread_spans(row, r);
        }
        for (int n = 0; n < compressor->table_count * AXES_3D; n++) {
            sources[n * PATCH_SIDE + r] =
                source_row(row, compressor->tables[n / AXES_3D], (Axis)(n % AXES_3D), r);
        }
    }
    for (int32_t patch = 0; patch < compressor->map.count[AXIS_X] && !strip->failed; patch++) {
        if (!LIST_RESERVE(&strip->records, record_length(compressor))) {
            strip->failed = true;
            return;
        }
        const uint32_t flags =
            fill_record(row, sources, patch, strip->records.items + strip->records.count);
        const SparsePatch own = {.record = keep_record(row, strip)};
        const uint32_t index = flags & WORD_SPARSE ? (uint32_t)strip->sparse.count : own.record;
        strip->failed = !LIST_PUSH(&strip->words, flags | index) ||
                        (flags & WORD_SPARSE && !LIST_PUSH(&strip->sparse, own));
    }
}

static void build_strip(const Compressor *compressor, int32_t y, PatchStrip *strip) {
    Pool pool = {0};
    const size_t cells = PATCH_SIDE * (size_t)compressor->problem->lattice.count[AXIS_X];
    PatchRow row = {.compressor = compressor,
                    .j = {source_index(compressor, AXIS_Y, (int64_t)PATCH_SIDE * y),
                          source_index(compressor, AXIS_Y, (int64_t)PATCH_SIDE * y + 1)},
                    .strengths = pool_allocate(&pool, cells * AXES_3D * compressor->bulk->count + 1,
                                               sizeof(Real)),
                    .flags = pool_allocate(&pool, cells, sizeof(uint32_t))};
    strip->failed = pool.failed;
    const int32_t *count = compressor->map.count;
    for (int64_t z = 0; z < count[AXIS_Z] && !strip->failed; z++) {
        const int64_t below = row.k;
        row.k = source_index(compressor, AXIS_Z, z);
        if (z == 0 || !repeats_plane(&row, below)) {
            add_words(&row, strip);
        }
        compressor->rows[z * count[AXIS_Y] + y] = (uint32_t)(strip->words.count - count[AXIS_X]);
    }
    pool_free(&pool);
}

// Copies a strip into the map, whose arrays are still the planner's to write.
static void join_strip(const Compressor *compressor, int32_t y, const PatchStrip *strip,
                       const PatchPlan *plan) {
    const PatchMap *map = &plan->map;
    for (int64_t z = 0; z < map->count[AXIS_Z]; z++) {
        compressor->rows[z * map->count[AXIS_Y] + y] += (uint32_t)strip->first_word;
    }
    for (size_t n = 0; n < strip->words.count; n++) {
        const uint32_t word = strip->words.items[n];
        ((uint32_t *)map->words)[strip->first_word + n] =
            word + (uint32_t)(word & WORD_SPARSE ? strip->first_sparse : strip->first_record);
    }
    for (size_t n = 0; n < strip->sparse.count; n++) {
        plan->sparse[strip->first_sparse + n].record =
            strip->sparse.items[n].record + (uint32_t)strip->first_record;
    }
    for (size_t n = 0; n < strip->records.count / RECORD_REALS; n++) {
        Real *table = (Real *)map->tables[compressor->tables[n % compressor->table_count]];
        memcpy(table + (strip->first_record + n / compressor->table_count) * RECORD_REALS,
               strip->records.items + n * RECORD_REALS, RECORD_REALS * sizeof(Real));
    }
}

size_t patch_table_length(const PatchPlan *plan, int table) {
    return (plan->map.masks[table] ? plan->record_count : 1) * RECORD_REALS;
}

static void allocate_map(const Compressor *compressor, PatchStrip *strips, PatchPlan *plan,
                         Pool *pool) {
    for (PatchStrip *strip = strips; strip < strips + plan->map.count[AXIS_Y]; strip++) {
        strip->first_word = plan->word_count;
        strip->first_record = plan->record_count;
        strip->first_sparse = plan->sparse_count;
        plan->word_count += strip->words.count;
        plan->record_count += strip->records.count / record_length(compressor);
        plan->sparse_count += strip->sparse.count;
        pool->failed |= strip->failed;
    }
    pool->failed |= plan->word_count > WORD_INDEX;
    plan->map.words = pool_allocate(pool, plan->word_count, sizeof(uint32_t));
    plan->map.sparse = plan->sparse = pool_allocate(pool, plan->sparse_count, sizeof(SparsePatch));
    for (int table = 0; table < TABLE_COUNT; table++) {
        Real *values = pool_allocate(pool, patch_table_length(plan, table), sizeof(Real));
        for (int n = 0; values && n < RECORD_REALS; n++) {
            values[n] = table < TABLE_CONDUCTANCE ? 1 : 0;
        }
        plan->map.tables[table] = values;
    }
}

static void lay_out_map(Compressor *compressor) {
    const Problem *problem = compressor->problem;
    PatchMap *map = &compressor->map;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int margin = problem->lattice.periodic[axis] ? PATCH_MARGIN : 0;
        const int64_t cells = problem->lattice.count[axis] + 2 * (int64_t)margin;
        map->origin[axis] = -margin;
        map->count[axis] = (int32_t)divide_up(cells, axis == AXIS_Z ? 1 : PATCH_SIDE) + 1;
    }
    for (int table = 0; table < TABLE_STRENGTH + compressor->bulk->count; table++) {
        bool varies = table == TABLE_MATERIAL + PHASE_E || table >= TABLE_STRENGTH;
        for (Axis axis = AXIS_X; axis < AXES_3D && !varies; axis++) {
            varies = source_array(problem, table, axis);
        }
        if (varies) {
            map->masks[table] = WORD_INDEX;
            compressor->tables[compressor->table_count++] = table;
        }
    }
}

static PatchPlan compress(const Compressor *compressor, PatchStrip *strips, Pool *pool) {
    const int32_t *count = compressor->map.count;
    const bool large = lattice_length(&compressor->problem->lattice) > 1 << 20;
    PatchPlan plan = {compressor->map, .row_count = (size_t)count[AXIS_Y] * count[AXIS_Z]};
#pragma omp parallel for schedule(dynamic) if (large)
    for (int32_t y = 0; y < count[AXIS_Y]; y++) {
        build_strip(compressor, y, &strips[y]);
    }
    allocate_map(compressor, strips, &plan, pool);
#pragma omp parallel for schedule(dynamic) if (large)
    for (int32_t y = 0; y < count[AXIS_Y]; y++) {
        if (!pool->failed) {
            join_strip(compressor, y, &strips[y], &plan);
        }
        LIST_FREE(&strips[y].words);
        LIST_FREE(&strips[y].records);
        LIST_FREE(&strips[y].sparse);
    }
    return plan;
}

PatchPlan patch_plan_create(const Problem *problem, const BulkPoles *bulk, Pool *pool) {
    Pool scratch = {0};
    Compressor compressor = {.problem = problem, .bulk = bulk};
    lay_out_map(&compressor);
    const int32_t *count = compressor.map.count;
    Problem of_bulk = *problem;
    of_bulk.runs = bulk->runs;
    of_bulk.run_count = bulk->run_count;
    spans_index(problem, compressor.spans, &scratch);
    compressor.bulk_spans = spans_index_kind(&of_bulk, SPANS_POLES, &scratch);
    compressor.map.rows = compressor.rows =
        pool_allocate(pool, (size_t)count[AXIS_Y] * count[AXIS_Z], sizeof(uint32_t));
    compressor.columns =
        pool_allocate(&scratch, (size_t)PATCH_SIDE * count[AXIS_X], sizeof(int32_t));
    PatchStrip *strips = pool_allocate(&scratch, (size_t)count[AXIS_Y], sizeof *strips);
    pool->failed |= scratch.failed;
    for (int32_t x = 0; x < PATCH_SIDE * count[AXIS_X] && !pool->failed; x++) {
        compressor.columns[x] = source_index(&compressor, AXIS_X, x);
    }
    const PatchPlan plan = pool->failed ? (PatchPlan){0} : compress(&compressor, strips, pool);
    pool_free(&scratch);
    return plan;
}
