#include "conformance/scene.h"

#include "conformance/check.h"
#include "conformance/naive.h"

void scene_open(Scene *scene, const Recipe *recipe, int64_t steps) {
    Trial *trial = &scene->trial;
    trial_build(trial, recipe);
    scene->run = run_start(trial, subject_path(trial, (Kernels)one_in(&trial->random, 3)));
    scene->average =
        allocate(&trial->pool, lattice_length(&trial->problem.lattice), sizeof(double));
    if (steps > 0) {
        run_advance(&scene->run, steps);
    }
    run_read(&scene->run);
}

void scene_close(Scene *scene) {
    run_finish(&scene->run);
    trial_free(&scene->trial);
}

double scene_field(const Scene *scene, Slot slot, int64_t cell) {
    return ((const Real *)scene->run.state.arrays[slot])[cell];
}

double scene_shown(const Scene *scene, Show show, Slot slot, Cell place) {
    const Lattice *lattice = &scene->trial.problem.lattice;
    const int64_t cell = element_of(lattice, place);
    const Problem *problem = &scene->trial.problem;
    const double inverse_material = material_of(problem, slot, cell);
    const double material =
        inverse_material == 0 ? 0 : 1 / inverse_material - conductance_of(problem, slot, cell) / 2;
    double energy = 0;
    switch (show) {
    case SHOW_FIELD:
        return (Real)scene_field(scene, slot, cell);
    case SHOW_FLUX:
        return scene_field(scene, slot, cell) * material;
    case SHOW_MATERIAL:
        return material;
    case SHOW_ENERGY:
        for (Slot each = 0; each < lattice_slots(lattice); each++) {
            const double own = material_of(problem, each, cell);
            energy += own == 0 ? 0 : pow(scene_field(scene, each, cell), 2) / own;
        }
        return energy;
    default:
        return scene->average[cell];
    }
}

void scene_gather_average(Scene *scene, Phase phase, Real weight) {
    Run *run = &scene->run;
    const Lattice *lattice = &scene->trial.problem.lattice;
    run_expect_ok(run, run->backend->calls->average(run->backend, phase, weight, &run->report));
    run_read(run);
    for (int64_t cell = 0; cell < lattice_length(lattice); cell++) {
        double square = 0;
        for (Slot slot = 0; slot < lattice_slots(lattice); slot++) {
            square += slot_phase(slot) == phase ? pow(scene_field(scene, slot, cell), 2) : 0;
        }
        scene->average[cell] += weight * (square - scene->average[cell]);
    }
}
