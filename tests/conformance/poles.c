// The media and pole runs of a random problem.
#include "conformance/check.h"
#include "conformance/features.h"

enum { MOST_BRANCHES = 3, MOST_POLES = 3 };

// How a medium misses a family of poles.
typedef enum {
    OTHER_DAMPING,
    OTHER_SPRING,
    OTHER_SHARE,
    OTHER_COUNT,
    OTHER_BRANCHES,
    STRANGER_COUNT
} Stranger;

// Where a recipe has a family, the first media belong to it, and the Strangers follow.
enum { RELATIVES = 3, MEDIUM_COUNT = RELATIVES + STRANGER_COUNT };

static bool is_stranger(const Trial *trial, int medium, Stranger stranger) {
    return trial->recipe.family_poles && medium == RELATIVES + (int)stranger;
}

static uint32_t pick_branch_count(Trial *trial, int medium) {
    return is_stranger(trial, medium, OTHER_BRANCHES) ? 2
           : trial->recipe.family_poles               ? 1
                                        : 1 + random_below(&trial->random, MOST_BRANCHES);
}

static Branch pick_branch(Trial *trial, int medium) {
    Random *random = &trial->random;
    const uint32_t family = trial->recipe.family_poles;
    const bool whole = family ? !is_stranger(trial, medium, OTHER_SHARE) : one_in(random, 3);
    const uint32_t poles = is_stranger(trial, medium, OTHER_BRANCHES) ? 1
                           : family ? family + is_stranger(trial, medium, OTHER_COUNT)
                                    : 1U + random_below(random, MOST_POLES);
    return (Branch){poles, whole ? 1 : random_real(random, 1.5, 4)};
}

static void make_related(const Medium *media, Pole *poles) {
    const uint32_t last = media[0].pole_count - 1;
    for (int medium = 1; medium < MEDIUM_COUNT; medium++) {
        for (uint32_t k = 0; k <= last && k < media[medium].pole_count; k++) {
            poles[media[medium].first_pole + k].damping = poles[k].damping;
            poles[media[medium].first_pole + k].spring = poles[k].spring;
        }
    }
    poles[media[RELATIVES + OTHER_DAMPING].first_pole + last].damping /= 2;
    poles[media[RELATIVES + OTHER_SPRING].first_pole + last].spring += (Real)0.1;
}

static void add_media(Trial *trial) {
    Problem *problem = &trial->problem;
    Random *random = &trial->random;
    Medium *media = allocate(&trial->pool, MEDIUM_COUNT, sizeof(Medium));
    Branch *branches = allocate(&trial->pool, MEDIUM_COUNT * MOST_BRANCHES, sizeof(Branch));
    for (Medium *medium = media; medium < media + MEDIUM_COUNT; medium++) {
        medium->first_branch = (uint32_t)problem->branch_count;
        medium->first_pole = (uint32_t)problem->pole_count;
        medium->branch_count = pick_branch_count(trial, (int)(medium - media));
        for (uint32_t index = 0; index < medium->branch_count; index++) {
            Branch *branch = &branches[problem->branch_count++];
            *branch = pick_branch(trial, (int)(medium - media));
            medium->pole_count += branch->pole_count;
        }
        problem->pole_count += medium->pole_count;
    }
    Pole *poles = allocate(&trial->pool, problem->pole_count, sizeof(Pole));
    for (size_t index = 0; index < problem->pole_count; index++) {
        poles[index].damping = random_real(random, 0.05, 0.5);
        poles[index].spring =
            one_in(random, 3) || trial->recipe.springless ? 0 : random_real(random, 0, 0.5);
        poles[index].strength = random_real(random, 0.005, 0.05);
    }
    if (trial->recipe.family_poles) {
        make_related(media, poles);
    }
    problem->media = media;
    problem->medium_count = MEDIUM_COUNT;
    problem->branches = branches;
    problem->poles = poles;
}

typedef struct {
    Trial *trial;
    bool *claims;
    LIST(PoleRun) runs;
} Placer;

static void add_run(Placer *placer, Site site, int64_t longest, uint32_t medium) {
    Problem *problem = &placer->trial->problem;
    if (lattice_is_3d(&problem->lattice)) {
        site.slot = slot_of(PHASE_E, slot_axis(site.slot));
    }
    const int32_t length = claim(&problem->lattice, placer->claims, site, longest);
    if (length > 0) {
        assert_true(
            LIST_PUSH(&placer->runs, (PoleRun){site, length, medium, problem->pole_state_count}));
        problem->pole_state_count += (size_t)length * 2 * problem->media[medium].pole_count;
    }
}

static void add_sheet(Placer *placer) {
    Trial *trial = placer->trial;
    const Lattice *lattice = &trial->problem.lattice;
    const int64_t longest = lattice_is_3d(lattice) ? 9 : 70;
    Box starts = box_solid(lattice, recipe_pick_box(&trial->recipe, &trial->random, longest));
    starts.from[AXIS_X] = 0;
    starts.to[AXIS_X] = 1;
    FOR_EACH_CELL (start, starts) {
        for (Slot slot = 0; slot < SLOTS_2D; slot++) {
            add_run(placer, site_of(start, slot), lattice->count[AXIS_X],
                    random_below(&trial->random, MEDIUM_COUNT));
        }
    }
}

// Short and long runs, some with gaps between them.
static void add_family_row(Placer *placer, Site site, int64_t end) {
    Random *random = &placer->trial->random;
    while (site.i < end) {
        const int64_t length = random_between(random, 1, one_in(random, 2) ? 3 : 90);
        add_run(placer, site, length, random_below(random, RELATIVES));
        site.i += (int32_t)length + (one_in(random, 3) ? random_below(random, 9) : 0);
    }
}

// The middle of a plane, or a band across it if it is filled. A few cells are strangers'.
static void add_family(Placer *placer) {
    Random *random = &placer->trial->random;
    const Recipe *recipe = &placer->trial->recipe;
    const int64_t *count = recipe->lattice.count;
    const int64_t margin = recipe->filled ? 0 : count[AXIS_X] / 4;
    const Box box = {{margin, count[AXIS_Y] / 4}, {count[AXIS_X] - margin, count[AXIS_Y] * 3 / 4}};
    const Phase phase = recipe->family_phase;
    for (int n = 0; n < (recipe->filled ? 1 : 4 * STRANGER_COUNT); n++) {
        const Site site = {(int32_t)random_between(random, box.from[AXIS_X], box.to[AXIS_X] - 1),
                           (int32_t)random_between(random, box.from[AXIS_Y], box.to[AXIS_Y]), 0,
                           phase == PHASE_E ? SLOT_EZ : (Slot)random_below(random, SLOT_EZ)};
        add_run(placer, site, 1, RELATIVES + random_below(random, STRANGER_COUNT));
    }
    for (int64_t j = box.from[AXIS_Y]; j < box.to[AXIS_Y]; j++) {
        for (Slot slot = 0; slot < SLOTS_2D; slot++) {
            Site site = {(int32_t)box.from[AXIS_X], (int32_t)j, 0, slot};
            if (slot_phase(slot) == phase && recipe->filled) {
                site.i += random_below(random, SECTOR);
                add_run(placer, site, count[AXIS_X], 0);
            } else if (slot_phase(slot) == phase) {
                add_family_row(placer, site, box.to[AXIS_X]);
            }
        }
    }
}

// Most rows of a volume, some of them with a second family.
static void add_bulk(Placer *placer) {
    Random *random = &placer->trial->random;
    const Lattice *lattice = &placer->trial->problem.lattice;
    const bool second = one_in(random, 2);
    Box starts = whole_lattice(lattice);
    starts.from[AXIS_Z] = lattice->count[AXIS_Z] / 3;
    starts.to[AXIS_X] = 1;
    FOR_EACH_CELL (start, starts) {
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const Site site = site_of(start, slot_of(PHASE_E, axis));
            if (second && start.at[AXIS_Y] % 7 == 3) {
                add_run(placer, site, lattice->count[AXIS_X], RELATIVES + OTHER_SPRING);
            } else if (start.at[AXIS_Z] % 4 < 2) {
                add_run(placer, site, lattice->count[AXIS_X], 0);
            } else {
                add_family_row(placer, site, lattice->count[AXIS_X]);
            }
        }
    }
}

void trial_add_poles(Trial *trial) {
    const Recipe *recipe = &trial->recipe;
    if (recipe->runs == 0 && !recipe->sheet && !recipe->family_poles) {
        return;
    }
    add_media(trial);
    trial->problem.loss_acts_on_poles = one_in(&trial->random, 3);
    Placer placer = {.trial = trial, .claims = new_claims(trial)};
    for (int index = 0; index < recipe->runs; index++) {
        const Site site = pick_site(trial);
        const int64_t longest = one_in(&trial->random, 2) ? 1 : 2 + index * 3;
        add_run(&placer, site, longest, random_below(&trial->random, MEDIUM_COUNT));
    }
    if (recipe->sheet) {
        add_sheet(&placer);
    }
    if (recipe->family_poles) {
        (lattice_is_3d(&recipe->lattice) ? add_bulk : add_family)(&placer);
    }
    trial->problem.runs = pool_adopt(&trial->pool, placer.runs.items);
    trial->problem.run_count = placer.runs.count;
    assert_false(trial->pool.failed);
}
