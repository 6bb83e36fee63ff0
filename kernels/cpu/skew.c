#include "cpu/skew.h"

#include "cell/plain.h"
#include "cpu/fused_volume_rows.h"
#include "cpu/poles.h"
#include "cpu/processor.h"
#include "cpu/wavefront.h"
#include "cpu/workers.h"

enum { USUAL_DEPTH = 24, BOX_ROWS = 16, BOX_PLANES = 16, BOX_STEPS = 4 };

typedef struct {
    const Skew *skew;
    VolumeRowStep *advance_row;
    FieldView grid;
    int steps;
    const Real *signals;
    Real *traces;
    int64_t bands, slabs, stages; // boxes along y, z and the steps
    int64_t diagonal;
} SkewPass;

void skew_create(Skew *skew, const FieldView *view, int threads, Pool *pool) {
    skew->threads = threads;
    volume_rows_create(&skew->rows, view, pool);
    spans_index(&view->problem, skew->spans, pool);
}

int skew_depth(const Lattice *lattice, int wish) {
    return lattice->periodic[AXIS_Z]
               ? 1
               : (int)index_min(wish > 0 ? wish : USUAL_DEPTH, MOST_CPU_DEPTH);
}

SIMD_CLONES static void apply_span(const SkewPass *pass, SpanKind kind, const SiteSpan *span,
                                   int step) {
    const Problem *problem = &pass->grid.problem;
    const FieldView *grid = &pass->grid;
    const Slot slot = span->site.slot;
    if (kind == SPANS_CURRENTS) {
        plain_current(grid, slot_phase(slot), span->index,
                      pass->signals + step * problem->signal_count);
    } else if (kind == SPANS_PROBES) {
        pass->traces[step * problem->probe_site_count + span->index] =
            plain_probe(grid, span->index);
    } else {
        const State *state = &grid->state;

        const PoleRun *run = &problem->runs[span->index];
        const PoleState poles = {state->array[STATE_POLES] + run->first_state, (size_t)run->length};
        cpu_poles_advance(problem, problem->media[run->medium],
                          row_sites(grid, slot, site_place(span->site)), poles, poles, run->length);
    }
}

static void apply_spans(const SkewPass *pass, SpanKind kind, Phase phase, size_t line, int step) {
    const SpanIndex *index = &pass->skew->spans[kind];
    for (size_t n = index->first[line]; n < index->first[line + SLOTS_3D]; n++) {
        if (kind == SPANS_PROBES || slot_phase(index->spans[n].site.slot) == phase) {
            apply_span(pass, kind, &index->spans[n], step);
        }
    }
}

static void advance_row(const SkewPass *pass, Phase phase, int64_t j, int64_t k, int step) {
    const size_t line = span_line(&pass->grid.problem.lattice, j, k, SLOT_HX);
    pass->advance_row(&pass->skew->rows, phase, j, k);
    for (SpanKind kind = 0; kind < (phase == PHASE_E ? SPAN_KIND_COUNT : SPANS_POLES); kind++) {
        apply_spans(pass, kind, phase, line, step);
    }
}

// Around a period, the first E needs the last H. So the last row's H is done before the other rows,
// and the last plane's before the pass.
static void advance_rows(const SkewPass *pass, int64_t from, int64_t to, int64_t k, int step) {
    const Lattice *lattice = &pass->grid.problem.lattice;
    const bool h_is_done = lattice->periodic[AXIS_Z] && k == lattice->count[AXIS_Z] - 1;
    const int64_t early_row = lattice->periodic[AXIS_Y] ? to - 1 : -1;
    if (early_row >= 0 && !h_is_done) {
        advance_row(pass, PHASE_H, early_row, k, step);
    }
    for (int64_t j = from; j < to; j++) {
        if (j != early_row && !h_is_done) {
            advance_row(pass, PHASE_H, j, k, step);
        }
        advance_row(pass, PHASE_E, j, k, step);
    }
}

static void start_last_plane(const void *context, int64_t j, int worker) {
    (void)worker;
    const SkewPass *pass = context;
    advance_row(pass, PHASE_H, j, pass->grid.problem.lattice.count[AXIS_Z] - 1, 0);
}

// A period along y is not cut into bands.
static void advance_box(const void *context, int64_t job, int worker) {
    (void)worker;
    const SkewPass *pass = context;
    const Lattice *lattice = &pass->grid.problem.lattice;
    const int64_t band = job % pass->bands, stage = job / pass->bands;
    const int64_t slab = pass->diagonal - band - stage, rows = lattice->count[AXIS_Y];
    const bool whole = lattice->periodic[AXIS_Y];
    const int64_t end = index_min((stage + 1) * BOX_STEPS, pass->steps);
    for (int64_t front = slab * BOX_PLANES; front < (slab + 1) * BOX_PLANES; front++) {
        for (int64_t step = stage * BOX_STEPS; step < end; step++) {
            const int64_t k = front - step, j = band * BOX_ROWS - step;
            if (k >= 0 && k < lattice->count[AXIS_Z]) {
                advance_rows(pass, whole ? 0 : index_max(j, 0),
                             whole ? rows : index_min(j + BOX_ROWS, rows), k, (int)step);
            }
        }
    }
}

void skew_advance(const Skew *skew, int steps, const Real *signals, Real *traces) {
    const Problem *problem = &skew->rows.view->problem;
    const Lattice *lattice = &problem->lattice;
    SkewPass pass = {.skew = skew,
                     .advance_row = fastest_volume_row_step(),
                     .grid = *skew->rows.view,
                     .steps = steps,
                     .signals = signals,
                     .bands = lattice->periodic[AXIS_Y]
                                  ? 1
                                  : divide_up(lattice->count[AXIS_Y] + steps - 1, BOX_ROWS),
                     .slabs = divide_up(lattice->count[AXIS_Z] + steps - 1, BOX_PLANES),
                     .stages = divide_up(steps, BOX_STEPS)};
    pass.traces = traces;
    const int64_t jobs = pass.bands * pass.stages;
    const int workers =
        workers_for((int)index_min(skew->threads, jobs), lattice_length(lattice) * steps);
    if (lattice->periodic[AXIS_Z]) {
        run_jobs(start_last_plane, &pass, lattice->count[AXIS_Y], workers);
    }
    for (; pass.diagonal < pass.bands + pass.slabs + pass.stages - 2; pass.diagonal++) {
        run_jobs(advance_box, &pass, jobs, workers);
    }
}
