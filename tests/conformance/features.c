// The sparse parts of a random problem. They come in no order, since Problem promises none.
#include "conformance/features.h"

#include "conformance/check.h"

enum { MOST_TERMS = 3 };

static Slot pick_slot(Trial *trial) {
    return (Slot)random_below(&trial->random, lattice_slots(&trial->problem.lattice));
}

Site pick_site(Trial *trial) {
    const Slot slot = pick_slot(trial);
    return site_of(recipe_pick_cell(&trial->recipe, &trial->random), slot);
}

// Scattered sites and, if the recipe has lines, a whole one along each axis for each slot.
static Site *pick_sites(Trial *trial, size_t scattered, size_t *count) {
    const Lattice *lattice = &trial->problem.lattice;
    const int64_t *sides = lattice->count;
    const size_t in_lines = SLOTS_3D * (sides[AXIS_X] + sides[AXIS_Y] + sides[AXIS_Z]);
    Site *sites = allocate(&trial->pool, scattered + in_lines, sizeof(Site));
    for (*count = 0; *count < scattered; ++*count) {
        sites[*count] = pick_site(trial);
    }
    for (Slot slot = 0; trial->recipe.lines && slot < lattice_slots(lattice); slot++) {
        const Cell crossing = recipe_pick_cell(&trial->recipe, &trial->random);
        for (Axis axis = 0; axis < AXES_3D; axis++) {
            Cell cell = crossing;
            for (cell.at[axis] = 0; cell.at[axis] < sides[axis]; cell.at[axis]++) {
                sites[(*count)++] = site_of(cell, slot);
            }
        }
    }
    return sites;
}

bool *new_claims(Trial *trial) {
    return allocate(&trial->pool, SLOTS_3D * lattice_length(&trial->problem.lattice), 1);
}

int32_t claim(const Lattice *lattice, bool *claims, Site site, int64_t most) {
    bool *row =
        claims + site.slot * lattice_length(lattice) + lattice_element(lattice, 0, site.j, site.k);
    int32_t i = site.i;
    while (i < index_min(site.i + most, lattice->count[AXIS_X]) && !row[i]) {
        row[i++] = true;
    }
    return i - site.i;
}

void trial_add_currents(Trial *trial) {
    Problem *problem = &trial->problem;
    size_t site_count = 0;
    const Site *sites = pick_sites(trial, trial->recipe.currents, &site_count);
    if (site_count == 0) {
        return;
    }
    Current *currents = allocate(&trial->pool, site_count, sizeof(Current));
    CurrentTerm *terms = allocate(&trial->pool, site_count * MOST_TERMS, sizeof(CurrentTerm));
    bool *claims = new_claims(trial);
    problem->signal_count = random_between(&trial->random, 1, 7);
    for (size_t index = 0; index < site_count; index++) {
        if (claim(&problem->lattice, claims, sites[index], 1) > 0) {
            const uint32_t count = 1 + random_below(&trial->random, MOST_TERMS);
            currents[problem->current_count++] =
                (Current){sites[index], count, problem->term_count};
            problem->term_count += count;
        }
    }
    for (size_t index = 0; index < problem->term_count; index++) {
        terms[index].weight = random_real(&trial->random, -1, 1);
        terms[index].signal = random_below(&trial->random, (int)problem->signal_count);
    }
    problem->currents = currents;
    problem->terms = terms;
}

void trial_add_probe_sites(Trial *trial) {
    const Site *sites =
        pick_sites(trial, trial->recipe.probe_sites, &trial->problem.probe_site_count);
    trial->problem.probe_sites = trial->problem.probe_site_count > 0 ? sites : NULL;
}

// Anything from a point to the whole lattice, which may reach past it on any side.
static Box pick_region_box(Trial *trial) {
    Box box = recipe_pick_box(&trial->recipe, &trial->random, 40);
    for (Axis axis = 0; axis < lattice_axes(&trial->problem.lattice); axis++) {
        if (one_in(&trial->random, 3)) {
            box.to[axis] = box.from[axis] + 1;
        } else if (one_in(&trial->random, 2)) {
            box.from[axis] = -random_between(&trial->random, 0, 5);
            box.to[axis] =
                trial->problem.lattice.count[axis] + random_between(&trial->random, 0, 5);
        }
    }
    return box;
}

// A third of the axes keep only some of their indices, which go to the end of the problem's.
static void thin_region(Trial *trial, DftRegion *region) {
    Problem *problem = &trial->problem;
    for (Axis axis = 0; axis < lattice_axes(&problem->lattice); axis++) {
        if (!one_in(&trial->random, 3)) {
            continue;
        }
        const size_t first = problem->dft_index_count;
        int32_t *indices =
            allocate(&trial->pool, first + box_extent(&region->box, axis), sizeof *indices);
        for (size_t k = 0; k < first; k++) {
            indices[k] = problem->dft_indices[k];
        }
        for (int64_t index = region->box.from[axis]; index < region->box.to[axis]; index++) {
            if (one_in(&trial->random, 2)) {
                indices[problem->dft_index_count++] = (int32_t)index;
            }
        }
        problem->dft_indices = indices;
        region->thinned[axis] = (IndexList){first, (int64_t)(problem->dft_index_count - first)};
    }
}

void trial_add_dft_regions(Trial *trial) {
    Problem *problem = &trial->problem;
    if (trial->recipe.dft_regions == 0) {
        return;
    }
    problem->dft_region_count = trial->recipe.dft_regions;
    const int frequencies = 1 + random_below(&trial->random, 7);
    DftRegion *dft_regions = allocate(&trial->pool, problem->dft_region_count, sizeof(DftRegion));
    for (DftRegion *next = dft_regions; next < dft_regions + problem->dft_region_count; next++) {
        const int first = random_below(&trial->random, frequencies);
        next->box = pick_region_box(trial);
        thin_region(trial, next);
        next->slot = pick_slot(trial);
        next->first_frequency = first;
        next->frequency_count = random_between(&trial->random, 1, frequencies - first);
        next->first_sum = problem->sum_count;
        problem->sum_count += next->frequency_count * dft_site_count(problem, next);
    }
    problem->frequency_count = frequencies;
    problem->dft_regions = dft_regions;
}
