#include "model/bloch_waves.h"

#include "core/constants.h"
#include "core/format.h"
#include "media/material.h"
#include "monitors/frequencies.h"
#include "scenario/band_path.h"
#include "scenario/limits.h"
#include "sources/slanted_wave.h"

// Frequencies that differ by no more than this share have one wave vector.
static const double SAME_FREQUENCY = 1e-9;

static bool is_slanted(const Model *model) {
    return domain_has_bloch(&model->scenario->domain) &&
           model->scenario->sources[0].kind == SOURCE_PLANE;
}

double bloch_waves_cosine(const Model *model) {
    double square = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D && is_slanted(model); axis++) {
        square -=
            model->grid.bloch[axis] ? pow(source_direction(model->scenario->sources, axis), 2) : 0;
    }
    return sqrt(square);
}

// Modes of one frequency are told apart by their answers to different currents. Symmetry makes at
// most one of them for each periodic axis at a corner of the zone, and one fewer on a leg.
static size_t waves_at_point(const Model *model, size_t point) {
    size_t periodic = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        periodic += grid_is_periodic(&model->grid, axis);
    }
    const size_t at_corner = periodic == AXES_3D ? 3 : 2;
    const bool has_two_polarisations = grid_is_3d(&model->grid) && periodic != 2;
    return point % model->scenario->band_path.leg_points == 0 ? at_corner
                                                              : 1 + (size_t)has_two_polarisations;
}

static void list_path(Model *model) {
    const BandPath *path = &model->scenario->band_path;
    const size_t most = AXES_3D * band_path_points(path);
    BlochPhase *phases = pool_allocate(&model->pool, most, sizeof *phases);
    size_t *points = pool_allocate(&model->pool, most, sizeof *points), count = 0;
    for (size_t point = 0; phases && points && point < band_path_points(path); point++) {
        for (size_t n = 0; n < waves_at_point(model, point); n++, count++) {
            points[count] = point;
            for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
                phases[count].phase[axis] = 2 * PI * band_path_k(path, point, axis);
            }
        }
    }
    model->bloch = (BlochWaves){phases, .points = points, count};
}

typedef LIST(double) Frequencies;

// Gives up past the limit.
static bool add_frequency(Frequencies *list, double frequency) {
    for (size_t n = 0; n < list->count; n++) {
        if (fabs(list->items[n] - frequency) <= SAME_FREQUENCY * frequency) {
            return true;
        }
    }
    return list->count > LIMIT_BLOCH_WAVES || LIST_PUSH(list, frequency);
}

// That nearest to the main frequency comes first.
static const double *list_frequencies(Model *model, size_t *count) {
    const Scenario *scenario = model->scenario;
    const Excitations *excitations = &model->excitations;
    Frequencies list = {0};
    for (size_t m = 0; m < scenario->monitor_count && !excitations->continuous; m++) {
        const Monitor *monitor = &scenario->monitors[m];
        for (size_t k = 0; k < frequency_count(excitations, monitor); k++) {
            model->pool.failed |= !add_frequency(&list, frequency_at(excitations, monitor, k));
        }
    }
    if (list.count == 0 && !LIST_PUSH(&list, excitations->main_frequency)) {
        model->pool.failed = true;
        return NULL;
    }
    double *shown =
        &list.items[bloch_wave_for(&(BlochWaves){.frequencies = list.items, .count = list.count},
                                   excitations->main_frequency)];
    const double first = *shown;
    *shown = list.items[0];
    list.items[0] = first;
    *count = list.count;
    return pool_adopt(&model->pool, list.items);
}

// Near the side by which the wave comes in. NULL if memory ran out.
static const Material *entry_material(const Model *model) {
    const Grid *grid = &model->grid;
    double point[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const Source *source = model->scenario->sources;
        const bool sized = source->size[axis] > 0 && !grid_is_periodic(grid, axis);
        const double way = source_direction(source, axis) < 0 ? -1 : 1;
        const double side = way < 0 ? grid->to[axis] : grid->from[axis];
        point[axis] = sized ? source->center[axis] - way * source->size[axis] / 2 : side;
        point[axis] += way * grid_cell_at(grid, axis, point[axis]) / 2;
    }
    size_t shape;
    return shape_at_point(model->scenario, grid, point, &shape)
               ? &model->scenario->materials[shape_material(model->scenario, shape)]
               : NULL;
}

// The angle is that of the wave vector as the grid's differences see it. The true one would leave
// the grid's error in the normal part, which is small towards grazing.
static void list_slants(Model *model) {
    const Grid *grid = &model->grid;
    size_t count = 0;
    const double *frequencies = list_frequencies(model, &count);
    const Material *material = entry_material(model);
    BlochPhase *phases = pool_allocate(&model->pool, count, sizeof *phases);
    model->pool.failed |= !material;
    for (size_t n = 0; material && n < count && !model->pool.failed; n++) {
        const double index =
            material->perfect_conductor ? 1 : creal(material_index(material, frequencies[n]));
        const double omega = 2 * sin(PI * frequencies[n] * grid->dt) / grid->dt;
        const double number = index * omega / SPEED_OF_LIGHT * grid_reference_length(grid);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const double along = number * source_direction(model->scenario->sources, axis);
            phases[n].phase[axis] = grid->bloch[axis] ? period_phase(grid, axis, along) : 0;
        }
    }
    model->bloch = (BlochWaves){phases, frequencies, .count = count};
}

static void take_given(Model *model) {
    BlochPhase given;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        given.phase[axis] =
            model->grid.bloch[axis] ? 2 * PI * model->scenario->domain.bloch[axis] : 0;
    }
    model->bloch = (BlochWaves){pool_copy(&model->pool, &given, 1, sizeof given), .count = 1};
}

static void note_slants(const Model *model, Report *report) {
    const BlochWaves *waves = &model->bloch;
    const char *name = model->scenario->sources[0].section.name;
    const ShortText shown = format_quantity(waves->frequencies[0], "Hz", 4);
    if (waves->count > 1) {
        report_note(
            report,
            "source '%s' keeps its angle by a Bloch run with a narrow pulse for each of %zu "
            "frequencies, so fewer are faster; pictures and records in time show that at %s",
            name, waves->count, shown.text);
    } else if (!model->excitations.continuous) {
        report_note(report,
                    "source '%s' has its angle at %s, in a Bloch run with a narrow pulse there",
                    name, shown.text);
    }
}

Status bloch_waves_choose(Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    if (!domain_has_bloch(&scenario->domain)) {
        return STATUS_OK;
    }
    (scenario->band_path.corner_count > 0 ? list_path
     : is_slanted(model)                  ? list_slants
                                          : take_given)(model);
    if (model->pool.failed) {
        return report_out_of_memory(report);
    }
    if (model->bloch.count > LIMIT_BLOCH_WAVES) {
        model->bloch.count = 0;
        return report_error(report, section_origin(&scenario->monitors[0].section, "count"),
                            "each %s is a Bloch run, and the limit is %d of them; lower 'count'",
                            is_slanted(model) ? "frequency of a slanted wave between periodic sides"
                                              : "point of the 'path'",
                            LIMIT_BLOCH_WAVES);
    }
    if (model->bloch.frequencies) {
        note_slants(model, report);
    }
    return STATUS_OK;
}
