// The modes of a 3-D guide at one frequency, from the highest effective index down.
#pragma once

#include "modes/eigen_search.h"
#include "modes/mode_samples.h"

// It starts zeroed, must not move, and needs solver_free.
typedef struct {
    VectorOperator op;
    SparseMatrix b;
    EigenSearch search;
    double cladding; // K: modes below it are not guided
    // The fields of each are followed by its x, and degenerate ones are separated.
    ModeSample *found;
    size_t count;
    Pool pool, found_pool;
} VectorSolver;

// Each call is false if memory ran out or the iteration failed. `shift` is a K above the modes'.
bool solver_open(const CrossSection *section, double frequency, double shift, VectorSolver *solver);
// Finds so many more modes, or as many as are left.
bool solver_extend(VectorSolver *solver, size_t count);
// Adds the modes that are degenerate with the last one, and any that were missed.
bool solver_complete(VectorSolver *solver);
// Gives their `slope` and `tail` to modes that are combined from the found ones.
bool solver_finish(const VectorSolver *solver, ModeSample *samples, size_t count);
void solver_free(VectorSolver *solver);

bool solver_guides(const VectorSolver *solver, const ModeSample *sample);
// Whether the next mode might be guided.
bool solver_has_more(const VectorSolver *solver);
// The end of the set of degenerate modes that begins with this one.
size_t solver_set_end(const VectorSolver *solver, size_t first);
// The elements of a found mode.
size_t solver_sample_size(const VectorSolver *solver);
// Writes the sum of weights times some found modes into a sample that has room for it.
void solver_combine(const VectorSolver *solver, size_t first, size_t count,
                    const double complex *weights, ModeSample *sum);
