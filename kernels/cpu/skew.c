#include "cpu/skew.h"

#include "cell/plain.h"
#include "cpu/coupled.h"
#include "cpu/processor.h"

enum { USUAL_DEPTH = 24 };

_Static_assert((int)VOLUME_BLOCK == POLE_LANES, "parts hold whole vectors");

// The parts or the seams of one round of a pass.
typedef struct {
    const Skew *skew;
    const SkewLayout *layout;
    RegionKind kind;
    int steps;
    const Real *signals; // of the first step
    Real *traces;
    Box needed; // by the first step
} SkewRound;

static unsigned sparse_bit(SpanKind kind, Phase phase) {
    return 1U << (kind * PHASE_COUNT + phase);
}

static void mark_row(Skew *skew, SpanKind kind, Site site) {
    const int64_t row = site.k * skew->rows.view->problem.lattice.count[AXIS_Y] + site.j;
    skew->sparse_rows[row] |= (uint8_t)sparse_bit(kind, slot_phase(site.slot));
}

static void index_sparse_rows(Skew *skew, const Problem *problem, Pool *pool) {
    skew->currents = spans_index_kind(problem, SPANS_CURRENTS, pool);
    skew->coupled = spans_index_kind(problem, SPANS_COUPLED, pool);
    skew->probes = spans_index_kind(problem, SPANS_PROBES, pool);
    skew->sparse_rows = pool_allocate(pool, (size_t)lattice_rows(&problem->lattice), 1);
    if (pool->failed) {
        return;
    }
    for (size_t k = 0; k < problem->current_count; k++) {
        mark_row(skew, SPANS_CURRENTS, problem->currents[k].site);
    }
    for (size_t k = 0; k < problem->run_count; k++) {
        mark_row(skew, SPANS_POLES, problem->runs[k].site);
    }
    for (size_t k = 0; k < problem->coupling.site_count; k++) {
        mark_row(skew, SPANS_COUPLED, problem->coupling.sites[k].site);
    }
    for (size_t k = 0; k < problem->probe_site_count; k++) {
        mark_row(skew, SPANS_PROBES, problem->probe_sites[k]);
    }
}

void skew_create(Skew *skew, const FieldView *view, const PoleVectors *poles,
                 const BackendOptions *options, Pool *pool) {
    const Lattice *lattice = &view->problem.lattice;
    const int threads = options->threads, depth = options->depth > 0 ? options->depth : USUAL_DEPTH;
    *skew = (Skew){.loops = cpu_loops(options->vector_bytes),
                   .poles = poles,
                   .depth = (int)index_min(depth, MOST_CPU_DEPTH)};
    volume_rows_create(&skew->rows, view, threads, pool);
    index_sparse_rows(skew, &view->problem, pool);
    const double cell_bytes =
        sizeof(Real) * (SLOTS_3D + (double)poles->state_length / (double)lattice_length(lattice));
    int64_t columns = 0;
    for (int steps = 1; steps <= skew->depth; steps++) {
        const SkewLayout layout = skew_layout_choose(&view->problem, cell_bytes, threads, steps);
        skew->layouts[steps] = layout;
        for (RegionKind kind = 0; kind < REGION_KIND_COUNT; kind++) {
            const BoxIndex count = skew_box_count(lattice, &layout, kind, layout.round_steps);
            columns = index_max(columns, pipeline_columns(count));
        }
    }
    skew->columns = pool_allocate(pool, (size_t)columns, sizeof *skew->columns);
}

// Those of a line that lie in a stretch of it.
static SiteSpans spans_within(const SpanIndex *index, size_t line, const RowStretch *stretch) {
    return index->first[line] == index->first[line + 1]
               ? (SiteSpans){0}
               : spans_between(index, line, stretch->from, stretch->to);
}

SIMD_CLONES static void add_currents(const SkewRound *round, size_t line, const RowStretch *stretch,
                                     int step) {
    const FieldView *view = round->skew->rows.view;
    const SiteSpans found = spans_within(&round->skew->currents, line, stretch);
    for (const SiteSpan *span = found.first; span != found.end; span++) {
        plain_current(view, slot_phase(span->site.slot), span->index,
                      round->signals + step * view->problem.signal_count);
    }
}

static void advance_poles(const Skew *skew, Slot slot, size_t line, const RowStretch *stretch) {
    const PoleVectors *poles = skew->poles;
    const PoleSites sites = volume_row_sites(&skew->rows, slot, stretch->j, stretch->k);
    Real *state = skew->rows.view->state.array[STATE_POLES];
    const bool whole = stretch->to - stretch->from == poles->problem->lattice.count[AXIS_X];
    for (size_t n = poles->first_group[line]; n < poles->first_group[line + 1]; n++) {
        const PoleGroup *group = &poles->groups[n];
        PoleGroup part;
        if (!whole) {
            part = pole_group_between(poles, *group, stretch->from, stretch->to);
            group = &part;
        }
        if (group->count > 0) {
            skew->loops->pole_group(poles, group, state + group->first_state, &sites, 0);
        }
    }
}

static void record_probes(const SkewRound *round, size_t line, const RowStretch *stretch,
                          int step) {
    const FieldView *view = round->skew->rows.view;
    const SiteSpans found = spans_within(&round->skew->probes, line, stretch);
    for (const SiteSpan *span = found.first; span != found.end; span++) {
        round->traces[step * view->problem.probe_site_count + span->index] =
            plain_probe(view, span->index);
    }
}

// The sites of a line follow each other in the problem.
SIMD_CLONES static void advance_coupled(const Skew *skew, SkewStage stage, size_t line,
                                        const RowStretch *stretch) {
    const SiteSpans found = spans_within(&skew->coupled, line, stretch);
    const size_t count = (size_t)(found.end - found.first), first = count ? found.first->index : 0;
    for (size_t n = first; n < first + count; n++) {
        if (stage == STAGE_E) {
            plain_coupled_fluxes(skew->rows.view, n);
        } else {
            plain_coupled_field(skew->rows.view, n);
        }
    }
}

static bool is_needed(const SkewRound *round, int64_t j, int64_t k, int step) {
    const Box *box = &round->needed;
    return j >= box->from[AXIS_Y] + step && j < box->to[AXIS_Y] - step &&
           k >= box->from[AXIS_Z] + step && k < box->to[AXIS_Z] - step;
}

static void advance_stretch(const SkewRound *round, SkewStage stage, const RowStretch *stretch,
                            int step) {
    const Skew *skew = round->skew;
    const Problem *problem = &skew->rows.view->problem;
    const Phase phase = stage == STAGE_H ? PHASE_H : PHASE_E;
    const bool has_curl = stage != STAGE_COUPLED,
               is_last = stage != STAGE_E || round->layout->reach == 1; // of its phase
    if (has_curl) {
        skew->loops->volume_row[problem_is_graded(problem)](&skew->rows, phase, stretch);
    }
    const unsigned sparse =
        skew->sparse_rows[stretch->k * problem->lattice.count[AXIS_Y] + stretch->j];
    for (Axis axis = AXIS_X; axis < AXES_3D && sparse; axis++) {
        const Slot slot = slot_of(phase, axis);
        const size_t line = span_line(&problem->lattice, stretch->j, stretch->k, slot);
        if (has_curl && sparse & sparse_bit(SPANS_CURRENTS, phase)) {
            add_currents(round, line, stretch, step);
        }
        if (has_curl && sparse & sparse_bit(SPANS_POLES, phase)) {
            advance_poles(skew, slot, line, stretch);
        }
        if (sparse & sparse_bit(SPANS_COUPLED, phase)) {
            advance_coupled(skew, stage, line, stretch);
        }
        if (is_last && sparse & sparse_bit(SPANS_PROBES, phase)) {
            record_probes(round, line, stretch, step);
        }
    }
}

// One stage of some blocks of a row. Those of a seam may go on around the period.
static void advance_blocks(const SkewRound *round, SkewStage stage, IndexRange blocks, int64_t j,
                           int64_t k, int step) {
    const int64_t cells = round->skew->rows.view->problem.lattice.count[AXIS_X];
    const int64_t from = blocks.from * VOLUME_BLOCK, to = blocks.to * VOLUME_BLOCK;
    const int64_t wrapped = to - round_up(cells, VOLUME_BLOCK);
    if (from < index_min(to, cells)) {
        advance_stretch(round, stage, &(RowStretch){j, k, from, index_min(to, cells)}, step);
    }
    if (wrapped > 0) {
        advance_stretch(round, stage, &(RowStretch){j, k, 0, wrapped}, step);
    }
}

static bool contains(IndexRange range, int64_t index) {
    return index >= range.from && index < range.to;
}

// One step of a band's rows in plane k, as far as they lie in the region. The coupled stage works
// one row and one plane behind.
static void advance_band(const SkewRound *round, const SkewRegion *region, IndexRange band,
                         int64_t k, int step) {
    const Lattice *lattice = &round->skew->rows.view->problem.lattice;
    const SkewStage stages = round->layout->reach > 1 ? STAGE_COUNT : STAGE_COUPLED;
    IndexRange rows[STAGE_COUNT], blocks[STAGE_COUNT];
    int64_t end = 0;
    for (SkewStage stage = STAGE_H; stage < stages; stage++) {
        const int behind = stage == STAGE_COUPLED;
        const bool in_plane = contains(skew_range(region, AXIS_Z, stage, step), k - behind);
        rows[stage] = in_plane ? skew_range(region, AXIS_Y, stage, step) : (IndexRange){0, 0};
        blocks[stage] = skew_range(region, AXIS_X, stage, step);
        end = index_max(end, rows[stage].to + behind);
    }
    for (int64_t j = index_max(band.from, 0); j < index_min(band.to, end); j++) {
        for (SkewStage stage = STAGE_H; stage < stages; stage++) {
            const int behind = stage == STAGE_COUPLED;
            if (contains(rows[stage], j - behind) &&
                is_needed(round, j - behind, k - behind, step)) {
                advance_blocks(round, stage, blocks[stage],
                               lattice_wrap(lattice, AXIS_Y, j - behind),
                               lattice_wrap(lattice, AXIS_Z, k - behind), step);
            }
        }
    }
}

static void advance_box(const void *context, BoxIndex box) {
    const SkewRound *round = context;
    const SkewLayout *layout = round->layout;
    const SkewRegion region =
        skew_region(&round->skew->rows.view->problem.lattice, layout, round->kind, box.part);
    const int64_t j = region.start[AXIS_Y].from + box.band * layout->box_rows;
    const int64_t k = region.start[AXIS_Z].from + box.slab * layout->box_planes;
    const int first = (int)box.stage * layout->box_steps;
    const int end = (int)index_min(first + layout->box_steps, round->steps);
    for (int64_t front = k; front < k + layout->box_planes; front++) {
        for (int step = first; step < end; step++) {
            const int skew = layout->reach * step;
            advance_band(round, &region, (IndexRange){j - skew, j - skew + layout->box_rows},
                         front - skew, step);
        }
    }
}

void skew_advance(const Skew *skew, int steps, const Box *needed, const Real *signals,
                  Real *traces) {
    const Problem *problem = &skew->rows.view->problem;
    const SkewLayout *layout = &skew->layouts[steps];
    SkewRound round = {.skew = skew, .layout = layout};
    for (int done = 0; done < steps; done += round.steps) {
        round.steps = (int)index_min(layout->round_steps, steps - done);
        for (Axis axis = AXIS_Y; axis < AXES_3D; axis++) {
            round.needed.from[axis] =
                (needed ? needed->from[axis] : INT32_MIN) - (steps - 1 - done);
            round.needed.to[axis] = (needed ? needed->to[axis] : INT32_MAX) + (steps - 1 - done);
        }
        round.signals = signals ? signals + done * problem->signal_count : NULL;
        round.traces = traces ? traces + done * problem->probe_site_count : NULL;
        for (round.kind = 0; round.kind < REGION_KIND_COUNT; round.kind++) {
            const BoxIndex count =
                skew_box_count(&problem->lattice, layout, round.kind, round.steps);
            pipeline_run(&(Pipeline){advance_box, &round, count, skew->columns},
                         count.part > 0 ? layout->workers : 1);
        }
    }
}
