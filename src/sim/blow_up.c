#include <math.h>

#include "core/format.h"
#include "model/media.h"
#include "model/site.h"
#include "sim/internal.h"

// An instability spreads evenly from where it began. That is the middle of the cells that have
// overflowed, or the strongest cell if none has.
typedef struct {
    double overflowed, index_sum[PLANE_AXES];
    double strongest, strongest_index[PLANE_AXES];
} Survey;

static void survey_row(const Problem *problem, const Real *row, int32_t j, Survey *survey) {
    for (int32_t i = 0; i < problem->lattice.count[AXIS_X]; i++) {
        const double energy = site_gain(problem, (Site){i, j, 0, SLOT_Z}) * row[i] * row[i];
        if (!isfinite(energy)) {
            survey->overflowed++;
            survey->index_sum[AXIS_X] += i;
            survey->index_sum[AXIS_Y] += j;
        } else if (energy > survey->strongest) {
            survey->strongest = energy;
            survey->strongest_index[AXIS_X] = i;
            survey->strongest_index[AXIS_Y] = j;
        }
    }
}

static Status find_origin(Simulation *simulation, double point[PLANE_AXES], Report *report) {
    const Problem *problem = &simulation->model.problem;
    const size_t pitch = (size_t)problem->lattice.pitch;
    Real *row = malloc(pitch * sizeof *row);
    Status status = row ? STATUS_OK : report_out_of_memory(report);
    Survey survey = {0};
    for (int32_t j = 0; j < problem->lattice.count[AXIS_Y] && status == STATUS_OK; j++) {
        status = state_read(simulation, (StateRange){STATE_FLUX_Z, j * pitch, pitch}, row, report);
        if (status == STATUS_OK) {
            survey_row(problem, row, j, &survey);
        }
    }
    free(row);
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double index = survey.overflowed > 0 ? survey.index_sum[axis] / survey.overflowed
                                                   : survey.strongest_index[axis];
        point[axis] = grid_position(&simulation->model.grid, SLOT_Z, axis, index);
    }
    return status;
}

// Moves a point in a layer to just inside the domain's edge. True if that layer is a PML.
static bool pull_into_domain(const Grid *grid, double point[PLANE_AXES]) {
    bool in_pml = false;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double low = grid->from[axis] + grid->cell / 2,
                     high = grid->to[axis] - grid->cell / 2;
        in_pml |= point[axis] < low && grid->boundary[axis][SIDE_LOW] == BOUNDARY_PML;
        in_pml |= point[axis] > high && grid->boundary[axis][SIDE_HIGH] == BOUNDARY_PML;
        point[axis] = fmin(fmax(point[axis], low), high);
    }
    return in_pml;
}

// Instabilities favour faces, so a shape within a cell of the point counts as being there.
static size_t material_near(const Model *model, const double point[PLANE_AXES],
                            const Shape **shape) {
    static const double offsets[][PLANE_AXES] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    size_t material = 0;
    *shape = NULL;
    for (size_t k = 0; k < COUNT_OF(offsets) && !*shape; k++) {
        const double near[PLANE_AXES] = {point[AXIS_X] + offsets[k][AXIS_X] * model->grid.cell,
                                         point[AXIS_Y] + offsets[k][AXIS_Y] * model->grid.cell};
        material = material_at(model->scenario, &model->grid, near, shape);
    }
    return material;
}

Status blow_up_report(Simulation *simulation, Report *report) {
    const Model *model = &simulation->model;
    double point[PLANE_AXES];
    TRY(find_origin(simulation, point, report));
    const ShortText x = format_quantity(point[AXIS_X], "m", 3);
    const ShortText y = format_quantity(point[AXIS_Y], "m", 3);
    const bool in_pml = pull_into_domain(&model->grid, point);
    const Shape *shape = NULL;
    const size_t material = material_near(model, point, &shape);
    const int64_t step = simulation->progress.step;
    return report_failure(
        report, "the fields blew up by %s (step %lld), starting near (%s, %s) in '%s' (%s%s)%s",
        format_quantity((double)step * model->grid.dt, "s", 3).text, (long long)step, x.text,
        y.text, model->scenario->materials[material].section.name,
        shape ? "shape " : "the background", shape ? shape->section.name : "",
        in_pml ? ", inside the PML, which amplifies the backward waves of metals and crystals; "
                 "use 'boundary = absorber', or keep the shape away from the edge"
               : "; lower 'courant' in [run], check that material, and if a metal or a crystal "
                 "reaches the edge, use 'boundary = absorber'");
}
