// What pictures show: fields in SI units, and the running mean of |E|².
#include <math.h>
#include <stdlib.h>

#include "core/constants.h"
#include "core/perspective.h"
#include "grid/site.h"
#include "sim/internal.h"
#include "sim/plain_epsilon.h"

// The intensity of a pulse follows it within a few periods. That of a continuous wave forgets the
// past ever more slowly, which smooths away the ripple that is left.
static const double PULSE_WEIGHT = 1.0 / 8, STEADY_WEIGHT = 1.0 / 128, FORGETTING = 4;

static Slot electric_slot(const Grid *grid) {
    return grid->polarization == POLARIZATION_TE ? SLOT_HX : SLOT_EZ;
}

// Samples a quarter period apart see cos² and sin² by turns.
int64_t intensity_next_step(const Simulation *simulation) {
    const Model *model = &simulation->model;
    const double quarter = 0.25 / (model->excitations.main_frequency * model->grid.dt);
    const int64_t stride = (int64_t)fmin(fmax(round(quarter), 1), INT32_MAX);
    const RunProgress *progress = &simulation->progress;
    return progress->averaged < 0 ? INT64_MAX : round_up(progress->step + 1, stride);
}

Status intensity_sample(Simulation *simulation, Report *report) {
    const Model *model = &simulation->model;
    const double samples = (double)simulation->progress.averaged++;
    const double weight = fmax(FORGETTING / (samples + FORGETTING),
                               model->excitations.continuous ? STEADY_WEIGHT : PULSE_WEIGHT);
    const Phase phase = slot_phase(electric_slot(&model->grid));
    return simulation->backend->calls->average(simulation->backend, phase, (Real)weight, report);
}

void simulation_select_field(const Simulation *simulation, ViewField field,
                             PictureRequest *request) {
    const Scaling *scaling = &simulation->model.sources.scaling;
    const Slot electric = electric_slot(&simulation->model.grid);
    const double unit = scaling->field_unit[electric];
    // D = ε0 ε E, where ε = vacuum_inverse / m and E = unit m F, with m and F as in problem.h.
    const double flux_unit = VACUUM_PERMITTIVITY * scaling->vacuum_inverse[electric] * unit;
    request->slot = electric;
    switch (field) {
    case VIEW_DZ:
        request->show = SHOW_FLUX;
        request->scale = flux_unit;
        break;
    case VIEW_INTENSITY:
        request->show = SHOW_AVERAGE;
        request->scale = unit * unit;
        break;
    case VIEW_ENERGY:
        request->show = SHOW_ENERGY;
        request->scale = flux_unit * unit / 2;
        break;
    case VIEW_EPSILON:
        request->show = SHOW_MATERIAL;
        request->scale = scaling->vacuum_inverse[electric];
        break;
    default:
        request->show = SHOW_FIELD;
        request->slot = component_slot((Component)field, simulation->model.grid.polarization);
        request->scale = scaling->field_unit[request->slot];
    }
}

// A slice that lies on a PMC wall holds only a share of the H across it.
static double picture_wall_factor(const Model *model, const PictureRequest *request) {
    if (!grid_is_3d(&model->grid) || request->show != SHOW_FIELD) {
        return 1;
    }
    int64_t middle[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        middle[axis] =
            axis == request->normal ? request->slice : (grid_indices(&model->grid, axis) - 1) / 2;
    }
    return scaling_field(&model->sources.scaling, &model->grid, site_at(request->slot, middle)) /
           model->sources.scaling.field_unit[request->slot];
}

// D is shown as the given ε times E, so it takes a second picture, of ε.
static Status restore_flux(Simulation *simulation, PictureRequest request, float *pixels,
                           Report *report) {
    const size_t count = (size_t)request.width * (size_t)request.height;
    float *epsilons = malloc(count * sizeof *epsilons);
    if (!epsilons) {
        return report_out_of_memory(report);
    }
    simulation_select_field(simulation, VIEW_EPSILON, &request);
    Status status =
        simulation->backend->calls->render(simulation->backend, &request, epsilons, report);
    if (status == STATUS_OK &&
        !plain_epsilon_restore(&simulation->model.correction, epsilons, pixels, count)) {
        status = report_out_of_memory(report);
    }
    free(epsilons);
    return status;
}

static Status restore_materials(Simulation *simulation, const PictureRequest *request,
                                float *pixels, Report *report) {
    const size_t count = (size_t)request->width * (size_t)request->height;
    if (request->show == SHOW_MATERIAL &&
        !plain_epsilon_restore(&simulation->model.correction, pixels, pixels, count)) {
        return report_out_of_memory(report);
    }
    return request->show == SHOW_FLUX ? restore_flux(simulation, *request, pixels, report)
                                      : STATUS_OK;
}

static Status start_gathering(Simulation *simulation, Show show, Report *report) {
    if (show != SHOW_AVERAGE || simulation->progress.averaged >= 0) {
        return STATUS_OK;
    }
    simulation->progress.averaged = 0;
    return intensity_sample(simulation, report);
}

Status simulation_render(Simulation *simulation, const PictureRequest *request, float *pixels,
                         Report *report) {
    TRY(start_gathering(simulation, request->show, report));
    PictureRequest scaled = *request;
    scaled.fold = simulation->model.media.part.fold;
    scaled.scale *= picture_wall_factor(&simulation->model, request);
    TRY(simulation->backend->calls->render(simulation->backend, &scaled, pixels, report));
    return simulation->model.correction.frequency > 0
               ? restore_materials(simulation, &scaled, pixels, report)
               : STATUS_OK;
}

// As restore_materials. All voxels pass through the host, which keeps them for the rays.
static Status restore_voxels(Simulation *simulation, const VoxelRequest *request, float *samples,
                             Report *report) {
    Backend *backend = simulation->backend;
    const size_t count = (size_t)voxel_count(request);
    const bool is_flux = request->show == SHOW_FLUX;
    if (!LIST_RESERVE(&simulation->voxels, is_flux ? 2 * count : count)) {
        return report_out_of_memory(report);
    }
    float *values = simulation->voxels.items, *epsilons = is_flux ? values + count : values;
    VoxelRequest all = *request;
    all.sample_stride = 1;
    TRY(backend->calls->reduce_voxels(backend, &all, values, report));
    if (is_flux) {
        all.show = SHOW_MATERIAL;
        all.scale = simulation->model.sources.scaling.vacuum_inverse[all.slot];
        TRY(backend->calls->reduce_voxels(backend, &all, epsilons, report));
    }
    if (!plain_epsilon_restore(&simulation->model.correction, epsilons, values, count)) {
        return report_out_of_memory(report);
    }
    simulation->voxels.count = count;
    voxels_sample(request, values, samples);
    return STATUS_OK;
}

Status simulation_reduce_voxels(Simulation *simulation, const VoxelRequest *request, float *samples,
                                Report *report) {
    TRY(start_gathering(simulation, request->show, report));
    VoxelRequest folded = *request;
    folded.fold = simulation->model.media.part.fold;
    simulation->voxels.count = 0;
    const bool shows_materials = request->show == SHOW_MATERIAL || request->show == SHOW_FLUX;
    return shows_materials && simulation->model.correction.frequency > 0
               ? restore_voxels(simulation, &folded, samples, report)
               : simulation->backend->calls->reduce_voxels(simulation->backend, &folded, samples,
                                                           report);
}

Status simulation_cast_rays(Simulation *simulation, const RayRequest *request, uint32_t *pixels,
                            Report *report) {
    RayRequest own = *request;
    own.field.values = simulation->voxels.count > 0 ? simulation->voxels.items : NULL;
    return simulation->backend->calls->cast_rays(simulation->backend, &own, pixels, report);
}
