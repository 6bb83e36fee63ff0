#include "plan/march.h"

#include "plan/bulk_poles.h"

// In picoseconds on an H100, for one cell and one step: of the plain kernels, and of the march for
// each cell of a window. Each bulk variable adds a share of that.
static const double PLAIN_TIME = 45, MARCH_TIME[] = {0, 0, 9.5, 6.8, 4.8}, VARIABLE_SHARE = 0.3;

bool march_suits(const Problem *problem) {
    return lattice_length(&problem->lattice) < UINT32_MAX / 2;
}

// Outside the true layers the coefficients change nothing, so psi may be stored there too.
static void thicken_layers(Problem *problem, Axis axis, int multiple) {
    CpmlAxis *cpml = &problem->cpml[axis];
    cpml->high -= cpml->high < problem->lattice.count[axis] ? cpml->high % multiple : 0;
    cpml->low = index_min(round_up(cpml->low, multiple), cpml->high);
}

static void tabulate_planes(MarchPlan *plan, Pool *pool) {
    const Problem *problem = &plan->problem;
    const int64_t count = problem->lattice.count[AXIS_Z];
    plan->plane_count = (size_t)count + 4 * (size_t)MOST_MARCH_STEPS;
    PlaneCpml *planes = pool_allocate(pool, plan->plane_count, sizeof *planes);
    for (size_t n = 0; planes && n < plan->plane_count * PHASE_COUNT; n++) {
        const int64_t k = (int64_t)(n / PHASE_COUNT) - 2 * (int64_t)MOST_MARCH_STEPS;
        const Phase phase = (Phase)(n % PHASE_COUNT);
        const CpmlCoefficients layer =
            problem_is_graded(problem) ? graded_at(problem, AXIS_Z, phase, k)
                                       : cpml_at(&problem->cpml[AXIS_Z], phase, k < count ? k : -1);
        Real *values = planes[n / PHASE_COUNT].of[phase];
        values[0] = layer.decay;
        values[1] = layer.drive;
        values[2] = k < 0 && !problem->lattice.periodic[AXIS_Z] ? 0 : layer.scale;
        planes[n / PHASE_COUNT].of[PHASE_E - phase][3] = values[2];
    }
    plan->planes = planes;
}

static bool is_dielectric(const PatchMap *map) {
    bool only_m_on_e = true;
    for (int table = 0; table < TABLE_COUNT; table++) {
        only_m_on_e &= table == TABLE_MATERIAL + PHASE_E || map->masks[table] == 0;
    }
    return only_m_on_e;
}

// An estimate for one cell and one step.
static double step_time(const MarchPlan *plan, int steps) {
    const double factor = 1 + VARIABLE_SHARE * plan->bulk.variable_count;
    if (steps == 1) {
        return PLAIN_TIME * factor;
    }
    double sparse_cells = 0;
    for (int radius = 0; radius < steps; radius++) {
        sparse_cells += QUAD * (double)plan->stage.quad_count[radius];
    }
    // A window takes about as long with fewer warps.
    const double window_rows =
        (double)plan->bricks[steps].band_count * PATCH_SIDE * MOST_MARCH_WARPS;
    return MARCH_TIME[steps] * factor * window_rows / (double)plan->problem.lattice.count[AXIS_Y] +
           PLAIN_TIME * factor * sparse_cells / steps /
               (double)lattice_length(&plan->problem.lattice);
}

MarchPlan march_plan_create(const Problem *problem, int depth, GpuLimits limits, Pool *pool) {
    MarchPlan plan = {.problem = *problem, .depth = 1};
    thicken_layers(&plan.problem, AXIS_X, QUAD);
    thicken_layers(&plan.problem, AXIS_Y, PATCH_SIDE);
    plan.bulk = bulk_poles_extract(&plan.problem, pool);
    plan.patches = patch_plan_create(&plan.problem, &plan.bulk, pool);
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        plan.problem.inverse_material[slot] = plan.problem.conductance[slot] = NULL;
    }
    if (pool->failed || depth == 1 ||
        plan.patches.sparse_count >= UINT32_MAX / SPARSE_PATCH_REALS) {
        return plan;
    }
    plan.stage = sparse_stage_create(&plan.problem, &plan.patches, pool);
    tabulate_planes(&plan, pool);
    const int deepest = is_dielectric(&plan.patches.map) ? MOST_MARCH_STEPS
                        : plan.bulk.variable_count <= 1  ? MOST_GENERAL_STEPS
                                                         : MOST_POLE_STEPS;
    for (int steps = 2; steps <= deepest && (depth == 0 || steps <= depth); steps++) {
        plan.bricks[steps] = brick_plan_create(&plan.problem, &plan.patches.map,
                                               plan.bulk.variable_count, steps, limits, pool);
        if (plan.bricks[steps].count > 0 &&
            (depth > 0 || step_time(&plan, steps) < step_time(&plan, plan.depth))) {
            plan.depth = steps;
        }
    }
    return plan;
}
