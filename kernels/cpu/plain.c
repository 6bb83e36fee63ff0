#include "cpu/plain.h"

#include "cpu/coupled.h"
#include "cpu/processor.h"
#include "cpu/workers.h"

typedef struct {
    const FieldView *grid;
    Phase phase;
    const Real *signals;
    Real *traces;
} PlainStep;

typedef void CellUpdate(const FieldView *grid, CellIndex place);

SHARED_INLINE void update_row(CellUpdate *update, const PlainStep *step, int64_t j) {
    const FieldView grid = *step->grid;
    for (int64_t i = 0; i < grid.problem.lattice.count[AXIS_X]; i++) {
        update(&grid, (CellIndex){{i, j, 0}});
    }
}

SIMD_CLONES static void update_ez(const void *step, int64_t j, int worker) {
    (void)worker;
    update_row(plain_ez, step, j);
}

SIMD_CLONES static void update_hx(const void *step, int64_t j, int worker) {
    (void)worker;
    update_row(plain_hx, step, j);
}

SIMD_CLONES static void update_hy(const void *step, int64_t j, int worker) {
    (void)worker;
    update_row(plain_hy, step, j);
}

SIMD_CLONES static void update_dz(const void *step, int64_t j, int worker) {
    (void)worker;
    update_row(plain_dz, step, j);
}

SIMD_CLONES static void update_volume_row(const void *context, int64_t row, int worker) {
    (void)worker;
    const PlainStep *step = context;
    const Problem *problem = &step->grid->problem;
    const int64_t *count = problem->lattice.count;
    for (CellIndex place = {{0, row % count[AXIS_Y], row / count[AXIS_Y]}};
         place.at[AXIS_X] < count[AXIS_X]; place.at[AXIS_X]++) {
        yee_update_cell(step->grid, step->phase, place);
    }
}

SIMD_CLONES static void add_current(const void *context, int64_t index, int worker) {
    (void)worker;
    const PlainStep *step = context;
    plain_current(step->grid, step->phase, (size_t)index, step->signals);
}

SIMD_CLONES static void advance_run(const void *context, int64_t index, int worker) {
    (void)worker;
    const PlainStep *step = context;
    const PoleRun *run = &step->grid->problem.runs[index];
    for (int32_t cell = 0; cell < run->length && slot_phase(run->site.slot) == step->phase;
         cell++) {
        plain_poles(step->grid, run, cell);
    }
}

SIMD_CLONES static void advance_fluxes(const void *context, int64_t index, int worker) {
    (void)worker;
    plain_coupled_fluxes(((const PlainStep *)context)->grid, (size_t)index);
}

SIMD_CLONES static void advance_coupled_field(const void *context, int64_t index, int worker) {
    (void)worker;
    plain_coupled_field(((const PlainStep *)context)->grid, (size_t)index);
}

static void record_probe(const void *context, int64_t index, int worker) {
    (void)worker;
    const PlainStep *step = context;
    step->traces[index] = plain_probe(step->grid, (size_t)index);
}

static void apply_sparse_ops(PlainStep *step, Phase phase, int threads) {
    const Problem *problem = &step->grid->problem;
    step->phase = phase;
    run_jobs(add_current, step, (int64_t)problem->current_count,
             workers_for(threads, (int64_t)problem->term_count));
    run_jobs(advance_run, step, (int64_t)problem->run_count,
             workers_for(threads, (int64_t)problem->pole_state_count));
    if (lattice_is_3d(&problem->lattice) == (phase == PHASE_E)) {
        const int workers = workers_for(threads, (int64_t)problem->coupling.term_count);
        run_jobs(advance_fluxes, step, (int64_t)problem->coupling.site_count, workers);
        run_jobs(advance_coupled_field, step, (int64_t)problem->coupling.site_count, workers);
    }
}

void cpu_plain_step(const FieldView *grid, const Real *signals, Real *traces, int threads) {
    const Lattice *lattice = &grid->problem.lattice;
    const int64_t rows = lattice_rows(lattice);
    const int workers = workers_for(threads, lattice_length(lattice));
    PlainStep step = {.grid = grid, .signals = signals};
    step.traces = traces;
    if (lattice_is_3d(lattice)) {
        step.phase = PHASE_H;
        run_jobs(update_volume_row, &step, rows, workers);
        apply_sparse_ops(&step, PHASE_H, threads);
        step.phase = PHASE_E;
        run_jobs(update_volume_row, &step, rows, workers);
    } else {
        run_jobs(update_hx, &step, rows, workers);
        run_jobs(update_hy, &step, rows, workers);
        apply_sparse_ops(&step, PHASE_H, threads);
        run_jobs(update_dz, &step, rows, workers);
        run_jobs(update_ez, &step, rows, workers);
    }
    apply_sparse_ops(&step, PHASE_E, threads);
    run_jobs(record_probe, &step, (int64_t)grid->problem.probe_site_count, 1);
}
