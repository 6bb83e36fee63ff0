// A problem that is cut into parts at random, each on a thread, must give the bits of the whole.
#include "parts/parts.h"

#include <stdio.h>

#include "conformance/check.h"
#include "conformance/compare.h"
#include "conformance/subject.h"
#include "conformance/suite.h"
#include "grid/site.h"

static int compare_runs(const void *first, const void *second) {
    return site_compare(((const PoleRun *)first)->site, ((const PoleRun *)second)->site);
}

// Each part's window is the whole problem.
static Bundle adopt_problem(Team *team, void *input, PaintedWindow *window, Pool *reply_pool) {
    (void)team;
    const Problem *whole = input;
    const size_t count = whole->run_count;
    PoleRun *runs = pool_copy(&window->pool, whole->runs, count, sizeof *runs);
    qsort(runs, count, sizeof *runs, compare_runs);
    window->problem = *whole;
    window->problem.runs = runs;

    return (Bundle){pool_allocate(reply_pool, 1, 1), 1};
}

static int64_t cut_spacing(Axis axis) {
    return axis == AXIS_X ? ENERGY_GROUP : 1;
}

static void cut_at_random(Trial *trial, Axis axis, int parts, Box *pieces, int stride) {
    const int64_t spacing = cut_spacing(axis), places = divide_up(pieces->to[axis], spacing) - 1;
    Box rest = *pieces;
    for (int64_t cut = 0; --parts > 0; pieces += stride) {
        cut = random_between(&trial->random, cut + 1, places + 1 - parts);
        *pieces = rest;
        pieces->to[axis] = rest.from[axis] = cut * spacing;
    }
    *pieces = rest;
}

static Split random_split(Trial *trial, int most_parts) {
    const Lattice *lattice = &trial->problem.lattice;
    const Box all = lattice_box(lattice);
    Split split = {*lattice, .count = 1,
                   .steps = 1 + random_below(&trial->random, lattice_is_3d(lattice) ? 5 : 14)};
    for (int n = 0, first = random_below(&trial->random, AXES_3D); n < AXES_3D; n++) {
        const Axis axis = (Axis)((first + n) % AXES_3D);
        const int64_t most = index_min(divide_up(all.to[axis], cut_spacing(axis)),
                                       index_min(most_parts / split.count, 3));
        split.shape[axis] =
            (int)random_between(&trial->random, index_min(most, split.count > 1 ? 1 : 2), most);
        split.count *= split.shape[axis];
    }
    Box *owned = allocate(&trial->pool, split.count, sizeof *owned);
    owned[0] = all;
    int group = split.count;
    for (Axis axis = AXES_3D; axis-- > AXIS_X; group /= split.shape[axis]) {
        for (int first = 0; first < split.count; first += group) {
            cut_at_random(trial, axis, split.shape[axis], owned + first, group / split.shape[axis]);
        }
    }
    split.owned = owned;
    return split;
}

static Run start_in_parts(Trial *trial, int most_parts) {
    const Kernels kernels = one_in(&trial->random, 5) ? KERNELS_PLAIN : KERNELS_TUNED;
    PartsPlan plan = {random_split(trial, most_parts), subject.calls != &cpu_backend,
                      .options = subject_path(trial, kernels).options};
    const Split *split = &plan.split;
    const int machines = 1 + random_below(&trial->random, 3);
    Run run = {.trial = trial, .state = trial_new_state(trial)};
    snprintf(run.label, sizeof run.label,
             "%s; %d x %d x %d parts, %d steps a halo, depth %d%s, %d machines", trial->label,
             split->shape[AXIS_X], split->shape[AXIS_Y], split->shape[AXIS_Z], split->steps,
             plan.options.depth, kernels == KERNELS_PLAIN ? ", plain" : "", machines);
    Bundle *orders = allocate(&trial->pool, split->count, sizeof *orders);
    for (int rank = 0; rank < split->count; rank++) {
        orders[rank] = (Bundle){&trial->problem, sizeof trial->problem};
    }
    Parts *parts = NULL;
    const Seat *seats = NULL;
    const SeatWish wish = {plan.on_gpu, .threads = plan.options.threads};
    run_expect_ok(&run,
                  parts_create((Cluster){0}, split->count, adopt_problem, &parts, &run.report));
    run_expect_ok(&run, parts_seat(parts, wish, &seats, &run.report));
    // GPUs that seem to be on other machines get their halos through the host.
    for (int rank = 0; rank < split->count; rank++) {
        ((Seat *)seats)[rank].machine = rank % machines;
    }
    run_expect_ok(&run, parts_paint(parts, orders, &trial->pool, &run.report));
    run_expect_ok(&run, parts_load(parts, &trial->problem, &plan, &run.backend, &run.report));
    run_write(&run, &trial->start);
    return run;
}

static double whole_energy(Run *run) {
    EnergySum energy;
    const Batch no_steps = {.energy = &energy,
                            .energy_box = lattice_box(&run->trial->problem.lattice)};
    run_expect_ok(run, run->backend->calls->advance(run->backend, &no_steps, &run->report));
    return energy_sum_value(&energy);
}

static void verify_parts(const Recipe *recipe, int most_parts) {
    Trial trial;
    trial_build(&trial, recipe);
    Run baseline = run_start(&trial, baseline_path());
    Run split = start_in_parts(&trial, most_parts);
    run_advance(&baseline, trial.whole.steps);
    run_advance_in_pieces(&split);
    if (whole_energy(&split) != whole_energy(&baseline)) {
        GIVE_UP("%s: another energy", split.label);
    }
    run_finish(&baseline);
    run_finish(&split);
    assert_same_bits(&split, &baseline.state);
    trial_free(&trial);
}

void parts_step_as_the_whole(Round *round) {
    for (int index = 0; index < 6; index++) {
        Recipe recipe = recipe_moderate(round);
        recipe.coupled_boxes = index % 2 * 40;
        recipe.lines = true;
        recipe.sheet = index % 3 == 0;
        recipe.steps += 9;
        if (round->volume && index >= 4) {
            recipe_make_dielectric(&recipe, FILL_TERRACES);
        }
        verify_parts(&recipe, 2 + index % 3);
    }
}

// Their halos reach over several neighbours, and around short periods.
void thin_parts_step_as_the_whole(Round *round) {
    for (int index = 0; index < 12; index++) {
        Random *random = &round->random;
        Recipe recipe = recipe_crowded(round, random_between(random, 1, 50),
                                       random_between(random, 3, 12), random_between(random, 3, 9));
        recipe.coupled_boxes = index % 2 * 10;
        recipe.steps += 9;
        verify_parts(&recipe, 12);
    }
}
