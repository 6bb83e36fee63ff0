// Packing and unpacking boxes of the state.
#include "conformance/check.h"
#include "conformance/compare.h"
#include "conformance/naive.h"
#include "conformance/suite.h"

static Real *find_pole(const Problem *problem, Real *poles, const StateBox *what, Cell cell) {
    for (const PoleRun *run = problem->runs; run < problem->runs + problem->run_count; run++) {
        const int64_t c = cell.at[AXIS_X] - run->site.i;
        if (run->site.slot == what->slot && run->site.j == cell.at[AXIS_Y] &&
            run->site.k == cell.at[AXIS_Z] && c >= 0 && c < run->length &&
            what->index / 2 < problem->media[run->medium].pole_count &&
            (what->index % 2 ||
             pole_has_p(problem, &problem->media[run->medium], what->index / 2))) {
            return poles + run->first_state + what->index * (size_t)run->length + c;
        }
    }
    return NULL;
}

// NULL if the cell lacks the variable.
static Real *find_variable(Trial *trial, const StateBox *what, Cell cell) {
    const Problem *problem = &trial->problem;
    return what->kind == VARIABLE_POLE
               ? find_pole(problem, trial->start.arrays[STATE_POLES], what, cell)
               : snapshot_value(problem, &trial->start, what, cell);
}

static StateBox pick_variable(Trial *trial) {
    const Lattice *lattice = &trial->problem.lattice;
    Random *random = &trial->random;
    StateBox what = {.kind = (VariableKind)random_below(random, VARIABLE_AVERAGE),
                     .slot = (Slot)random_below(random, lattice_slots(lattice)),
                     .index = (uint32_t)random_below(random, 8),
                     .box = one_in(random, 3) ? whole_lattice(lattice)
                                              : recipe_pick_box(&trial->recipe, random, 20)};
    do {
        what.axis = (Axis)random_below(random, lattice_axes(lattice));
    } while (what.axis == slot_axis(what.slot));
    return what;
}

// Checks what a box packs, and then unpacks other values, which the trial's start takes too.
static void exchange_box(Run *run, const StateBox *what) {
    Trial *trial = run->trial;
    const Box box = box_solid(&trial->problem.lattice, what->box);
    Real *values =
        allocate(&trial->pool, box_cell_count(&trial->problem.lattice, &box), sizeof(Real));
    values[0] = NAN;
    run_expect_ok(run, run->backend->calls->pack(run->backend, what, values, &run->report));
    Real *value = values;
    FOR_EACH_CELL (cell, box) {
        Real *stored = find_variable(trial, what, cell);
        assert_true(*value == (stored ? *stored : 0));
        *value = random_real(&trial->random, 1, 2);
        if (stored) {
            *stored = *value;
        }
        value++;
    }
    run_expect_ok(run, run->backend->calls->unpack(run->backend, what, values, &run->report));
}

void boxes_pack_and_unpack(Round *round) {
    for (int index = 0; index < 4; index++) {
        Recipe recipe = recipe_crowded(round, 21 + index, 13, 9);
        recipe.sheet = true;
        recipe.family_poles = round->volume ? index : 0;
        recipe.family_phase = PHASE_E;
        Trial trial;
        trial_build(&trial, &recipe);
        Run run = run_start(&trial, subject_path(&trial, index ? KERNELS_TUNED : KERNELS_PLAIN));
        for (int n = 0; n < 30; n++) {
            const StateBox what = pick_variable(&trial);
            exchange_box(&run, &what);
        }
        run_finish(&run);
        trial.start.traces = run.state.traces;
        assert_same_bits(&run, &trial.start);
        trial_free(&trial);
    }
}
