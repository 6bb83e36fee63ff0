#include "common/folds.h"

enum { MOST_ROWS = 32, MOST_SAMPLES = 1 << 23 };

FoldPlan fold_plan_create(const Problem *problem, Pool *pool) {
    int64_t cells = 0;
    for (size_t t = 0; t < problem->transform_count; t++) {
        cells += box_cell_count(&problem->lattice, &problem->transforms[t].box);
    }
    FoldJob *jobs = pool_allocate(pool, (size_t)cells / FOLD_JOB_CELLS + problem->transform_count,
                                  sizeof *jobs);
    FoldPlan plan = {.jobs = jobs,
                     .row_count =
                         (int)index_max(1, index_min(MOST_ROWS, MOST_SAMPLES / (cells + 1)))};
    for (size_t t = 0; t < problem->transform_count && jobs; t++) {
        const Transform transform = problem->transforms[t];
        const LinearMap map = linear_map_of(box_solid(&problem->lattice, transform.box));
        for (int64_t from = 0; from < map.count; from += FOLD_JOB_CELLS) {
            jobs[plan.job_count++] = (FoldJob){
                transform, map, from, index_min(from + FOLD_JOB_CELLS, map.count), plan.row_length};
        }
        plan.row_length += (size_t)map.count;
    }
    return plan;
}
