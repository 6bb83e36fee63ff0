#include "sim/simulation.h"

#include <math.h>
#include <string.h>

#include "model/footprint.h"
#include "sim/internal.h"
#include "sim/record.h"

void plan_stop(Simulation *simulation, int64_t origin) {
    StopRule *rule = &simulation->rule;
    *rule = stop_rule_of(&simulation->model, origin);
    const double most = simulation->device.most_steps;
    if (rule->automatic && most < (double)(rule->end - origin)) {
        rule->end = origin + (int64_t)most;
        rule->reason_at_end = STOP_MAX_TIME;
        rule->ends_for_memory = true;
    }
}

void measurements_begin(Simulation *simulation) {
    RunProgress *progress = &simulation->progress;
    const bool averages = simulation->model.scenario->view.field == VIEW_INTENSITY;
    plan_stop(simulation, progress->step);
    *progress = (RunProgress){.step = progress->step,
                              .origin = progress->step,
                              .averaged = averages ? 0 : -1,
                              .history = history_begin(&simulation->rule)};
    simulation->stopped_by =
        scenario_needs_run(simulation->model.scenario) ? STOP_NOT_YET : STOP_NO_RUN;
    simulation->stop_step = 0;
    simulation->traces.count = 0;
    if (simulation->readings) {
        memset(simulation->readings, 0, readings_bytes(&simulation->model));
        field_average_clear(simulation);
    }
}

static Status allocate_records(Simulation *simulation, const char *scratch_folder, Report *report) {
    Model *model = &simulation->model;
    batch_allocate(simulation);
    simulation->disk = disk_pool_create(model->maps_on_disk ? scratch_folder : NULL, &model->pool);
    const size_t frequencies = model->problem.frequency_count;
    simulation->readings = pool_allocate(&model->pool, 1, readings_bytes(model));
    simulation->average = pool_allocate(&model->pool, 1, sizeof(FieldAverage));
    simulation->projections = pool_allocate(&model->pool, frequencies, sizeof(DftProjection));
    simulation->missing = pool_allocate(&model->pool, frequencies, sizeof(double));
    if (model->pool.failed) {
        return report_out_of_memory(report);
    }
    return simulation->disk ? STATUS_OK : state_reserve_arrays(simulation, report);
}

static Status start_backend(Simulation *simulation, const SimulationOptions *options,
                            Report *report) {
    port_runs_create(simulation);
    TRY(allocate_records(simulation, options->scratch_folder, report));
    return device_open(&simulation->model, options, &simulation->device, &simulation->backend,
                       report);
}

Status simulation_duplicate(const Simulation *original, Simulation **copy, Report *report) {
    Simulation *simulation = calloc(1, sizeof *simulation);
    if (!simulation) {
        return report_out_of_memory(report);
    }
    *simulation = (Simulation){original->model, .device = original->device, .borrows_model = true};
    simulation->model.pool = (Pool){0};
    measurements_begin(simulation);
    const DeviceChoice *device = &simulation->device;
    Status status = allocate_records(simulation, NULL, report);
    if (status == STATUS_OK) {
        status = device->calls->create(&simulation->model.problem, &device->options,
                                       &simulation->backend, report);
    }
    if (status != STATUS_OK) {
        simulation_free(simulation);
    }
    *copy = status == STATUS_OK ? simulation : NULL;
    return status;
}

static bool has_field_map(const Scenario *scenario) {
    bool any = false;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        any |= scenario->monitors[m].kind == MONITOR_FIELD;
    }
    return any;
}

typedef enum { STAGE_PLAN, STAGE_MODEL, STAGE_BACKEND } SetupStage;

static Status prepare(Simulation *simulation, const Scenario *scenario,
                      const SimulationOptions *options, SetupStage stage, Report *report) {
    simulation->model.gradient_monitors = options->gradient_monitors;
    const Status planned = model_plan(scenario, &simulation->model, report);
    simulation->model.maps_on_disk = options->scratch_folder && has_field_map(scenario);
    // A grid that is too large is reported together with the other mistakes.
    if (simulation->model.grid.dt > 0) {
        TRY(device_choose(&simulation->model, options, &simulation->device, report));
    }
    if (planned != STATUS_OK || stage == STAGE_PLAN) {
        return planned;
    }
    TRY(model_build(&simulation->model,
                    options->shared_media ? &options->shared_media->model : NULL, report));
    measurements_begin(simulation);
    if (stage == STAGE_BACKEND) {
        TRY(start_backend(simulation, options, report));
    }
    device_note(&simulation->model, &simulation->device, report);
    return STATUS_OK;
}

// Starts afresh whenever the currents break a plane that `symmetry = auto` has taken.
static Status prepare_with_planes(Simulation *simulation, const Scenario *scenario,
                                  const SimulationOptions *options, SetupStage stage,
                                  Report *report) {
    Model *model = &simulation->model;
    Report attempt = {0};
    Status status = prepare(simulation, scenario, options, stage, &attempt);
    if (model->wants_other_planes) {
        Model next = {0};
        memcpy(next.uneven, model->uneven, sizeof next.uneven);
        memcpy(next.failed_planes, model->failed_planes, sizeof next.failed_planes);
        model_free(model);
        *model = next;
        status = prepare_with_planes(simulation, scenario, options, stage, report);
    } else {
        report_move(&attempt, report);
    }
    report_free(&attempt);
    return status;
}

// A shape may lie so near the box of a source or a monitor that only diagonal smoothing leaves the
// box in one material. If that does not help either, the first messages stand.
static Status prepare_with_smoothing(Simulation *simulation, const Scenario *scenario,
                                     const SimulationOptions *options, SetupStage stage,
                                     Report *report) {
    Model *model = &simulation->model;
    Report first = {0}, second = {0};
    Status status = prepare_with_planes(simulation, scenario, options, stage, &first);
    const bool retries = status == STATUS_BAD_INPUT && model->has_misplaced_part &&
                         scenario->domain.smoothing == SMOOTHING_FULL && !options->keeps_smoothing;
    if (retries) {
        model_free(model);
        *model = (Model){0};
        simulation->diagonal_scenario = *scenario;
        simulation->diagonal_scenario.domain.smoothing = SMOOTHING_DIAGONAL;
        status = prepare_with_planes(simulation, &simulation->diagonal_scenario, options, stage,
                                     &second);
    }
    if (retries && status == STATUS_OK) {
        report_warning(&second, section_origin(&scenario->domain.section, "smoothing"),
                       "a shape lies within two cells of where a source or a monitor needs one "
                       "material, so the run takes 'smoothing = diagonal', which is less accurate; "
                       "leave more room between them");
    }
    report_move(retries && status != STATUS_BAD_INPUT ? &second : &first, report);
    report_free(&first);
    report_free(&second);
    return status;
}

static Status create(const Scenario *scenario, const SimulationOptions *options, SetupStage stage,
                     Simulation **result, Report *report) {
    *result = NULL;
    Simulation *simulation = calloc(1, sizeof *simulation);
    if (!simulation) {
        return report_out_of_memory(report);
    }
    simulation->spans_ranks = options->cluster.team != NULL;
    const Status status = prepare_with_smoothing(simulation, scenario, options, stage, report);
    if (status == STATUS_OK) {
        *result = simulation;
    } else {
        simulation_free(simulation);
    }
    return status;
}

Status simulation_create(const Scenario *scenario, const SimulationOptions *options,
                         Simulation **simulation, Report *report) {
    return create(scenario, options, STAGE_BACKEND, simulation, report);
}

Status simulation_check(const Scenario *scenario, const SimulationOptions *options,
                        Simulation **simulation, Report *report) {
    return create(scenario, options, STAGE_MODEL, simulation, report);
}

Status simulation_plan(const Scenario *scenario, const SimulationOptions *options,
                       Simulation **simulation, Report *report) {
    return create(scenario, options, STAGE_PLAN, simulation, report);
}

static Status prepare_adjoint(Simulation *simulation, const Simulation *forward,
                              const AdjointSource *source, const SimulationOptions *options,
                              Report *report) {
    TRY(model_plan_adjoint(&forward->model, source, &simulation->model, report));
    simulation->model.forward_steps = forward->stop_step;
    TRY(device_choose(&simulation->model, options, &simulation->device, report));
    TRY(model_build_adjoint(&forward->model, source, &simulation->model, report));
    measurements_begin(simulation);
    return start_backend(simulation, options, report);
}

Status simulation_create_adjoint(const Simulation *forward, const AdjointSource *source,
                                 const SimulationOptions *options, Simulation **adjoint,
                                 Report *report) {
    Simulation *simulation = calloc(1, sizeof *simulation);
    Report repeated = {0}; // the forward run has said all that does not stop this one
    const Status status = simulation
                              ? prepare_adjoint(simulation, forward, source, options, &repeated)
                              : report_out_of_memory(&repeated);
    if (status != STATUS_OK) {
        report_move(&repeated, report);
        simulation_free(simulation);
    }
    report_free(&repeated);
    *adjoint = status == STATUS_OK ? simulation : NULL;
    return status;
}

void simulation_free(Simulation *simulation) {
    if (!simulation) {
        return;
    }
    port_runs_free(&simulation->runs);
    if (simulation->backend) {
        simulation->backend->calls->destroy(simulation->backend);
    }
    LIST_FREE(&simulation->traces);
    LIST_FREE(&simulation->voxels);
    disk_pool_free(simulation->disk);
    if (simulation->borrows_model) {
        pool_free(&simulation->model.pool);
    } else {
        model_free(&simulation->model);
    }
    free(simulation);
}

const Grid *simulation_grid(const Simulation *simulation) {
    return &simulation->model.grid;
}

const Model *simulation_model(const Simulation *simulation) {
    return &simulation->model;
}

double simulation_copies_that_fit(const Simulation *simulation) {
    return device_copies_that_fit(&simulation->device);
}

Reserve simulation_reserve(const Simulation *simulation) {
    Reserve reserve = simulation->device.reserve;
    reserve.host = simulation->device.needs.host - reserve.pictures;
    reserve.device = simulation->device.needs.device;
    return reserve;
}

double simulation_spare_bytes(const Simulation *simulation) {
    return simulation->device.spare_bytes;
}

double simulation_scratch_bytes(const Simulation *simulation) {
    return footprint_of(&simulation->model, &simulation->model.grid).disk;
}

static double share_done(const Simulation *simulation) {
    const StopRule *rule = &simulation->rule;
    const RunProgress *progress = &simulation->progress;
    const double done =
        (double)(progress->step - rule->origin) / (double)(rule->end - rule->origin);
    return fmin(rule->automatic ? fmax(done, progress->history.progress) : done, 1);
}

int simulation_part_count(const SimulationOptions *options) {
    return options->cluster.team ? options->cluster.team->size
           : options->parts > 0  ? options->parts
                                 : (int)index_max(options->gpus.count, 1);
}

PartStatus simulation_part(const Simulation *simulation, int rank) {
    const DeviceChoice *device = &simulation->device;
    return (PartStatus){simulation->model.split.owned[rank], device->part_needs[rank].host,
                        device->part_needs[rank].device,

                        device->seats[rank].device,
                        simulation->backend ? parts_halo_bytes(simulation->backend, rank) : 0};
}

static size_t estimated_bytes(const Simulation *simulation) {
    const DeviceChoice *device = &simulation->device;
    const MemoryNeeds *needs = device->part_needs ? device->part_needs : &device->needs;
    double bytes = 0;
    for (int rank = 0; rank < index_max(simulation->model.split.count, 1); rank++) {
        bytes += needs[rank].device > 0 ? needs[rank].device : needs[rank].host;
    }
    return (size_t)bytes;
}

SimulationStatus simulation_status(const Simulation *simulation) {
    const DeviceChoice *device = &simulation->device;
    const Backend *backend = simulation->backend;
    const PortRuns *runs = &simulation->runs;
    const bool stopped = simulation->stopped_by != STOP_NOT_YET;
    return (SimulationStatus){
        .device = device->calls == &cuda_backend ? "gpu" : "cpu",
        .device_name = device->info.name,
        .kernels = device->options.kernels,
        .steps_per_pass = backend ? backend->steps_per_pass : 0,
        .bytes = backend ? backend->bytes : estimated_bytes(simulation),
        .parts = (int)index_max(simulation->model.split.count, 1),
        .copies = (int)index_max(2 * (int64_t)simulation->model.bloch.count, 1),
        .step = simulation->progress.step,
        .planned_steps = simulation->rule.automatic ? simulation->stop_step : simulation->rule.end,
        .stop_step = simulation->stop_step,
        .stopped_by = !port_runs_are_pending(runs) ? simulation->stopped_by
                      : runs->is_interrupted       ? STOP_INTERRUPTED
                                                   : STOP_NOT_YET,
        .progress = port_runs_progress(runs, stopped ? 1 : share_done(simulation)),
        .stepping_seconds = simulation->progress.stepping_seconds + runs->seconds,
        .period = 1 / simulation->model.excitations.main_frequency,
        .port_runs = simulation->model.scenario->port_count > 0
                         ? (int)simulation->model.scenario->source_count
                         : 0,
        .is_other_port = runs->current > 0,
        .other_steps = port_runs_steps(runs)};
}

const char *const STOP_REASON_NAMES[] = {
    [STOP_NOT_YET] = "running",   [STOP_TIME] = "time",
    [STOP_STEPS] = "steps",       [STOP_DECAY] = "decay",
    [STOP_STEADY] = "steady",     [STOP_RING_DOWN] = "ring_down",
    [STOP_MAX_TIME] = "max_time", [STOP_INTERRUPTED] = "interrupted",
    [STOP_NO_RUN] = "no_run",     NULL};

void simulation_interrupt(Simulation *simulation) {
    simulation->runs.is_interrupted = true;
    if (simulation->stopped_by == STOP_NOT_YET) {
        simulation->stopped_by = STOP_INTERRUPTED;
        simulation->stop_step = simulation->progress.step;
    }
}

Status simulation_restart(Simulation *simulation, Report *report) {
    TRY(state_clear_fields(simulation, report));
    TRY(state_clear_sums(simulation, report));
    signals_reset(&simulation->model.sources.signals);
    simulation->progress.step = 0;
    simulation->runs.is_interrupted = false;
    measurements_begin(simulation);
    return STATUS_OK;
}

// While a steady wave spreads, the last whole window misses where it has come since. So a run that
// goes on shows the open window, once that holds two periods.
static Status prefer_open_window(Simulation *simulation, Record *record, Report *report) {
    const RunProgress *progress = &simulation->progress;
    const Model *model = &simulation->model;
    const DftWindow open = progress->history.window;
    const double periods =
        (double)(progress->step - open.first) * model->grid.dt * model->excitations.main_frequency;
    if (simulation->stopped_by != STOP_NOT_YET || progress->kept.last == 0 ||
        progress->kept.first >= simulation->rule.arrived || periods < 2) {
        return STATUS_OK;
    }
    TRY(host_sums_allocate(simulation, model->problem.sum_count, &simulation->open_sums, report));
    record->sums = simulation->open_sums;
    record->window = open;
    record->step = progress->step;
    return state_read_all_sums(simulation, simulation->open_sums, report);
}

Status simulation_record(Simulation *simulation, Record *record, Report *report) {
    const RunProgress *progress = &simulation->progress;
    const bool has_kept = progress->kept.last > 0;
    const int64_t step =
        simulation->stopped_by == STOP_NOT_YET ? progress->step : simulation->stop_step;
    TRY(state_reserve_arrays(simulation, report));
    if (!has_kept) {
        TRY(readings_fetch_sums(simulation, step, report));
    }
    if (!host_sums_are_finite(simulation)) {
        return blow_up_report(simulation, report);
    }
    bool estimated = false;
    TRY(readings_estimate(simulation, step, &estimated, report));
    *record = (Record){.model = &simulation->model,
                       .traces = {.values = simulation->traces.items,
                                  .probe_site_count = simulation->model.problem.probe_site_count,
                                  .first_step = progress->origin,
                                  .rows = step - progress->origin},
                       .sums = simulation->sums,
                       .disk = simulation->disk,
                       .window = has_kept ? progress->kept : progress->history.window,
                       .step = has_kept ? progress->kept.last : step,
                       .stopped_by = simulation->stopped_by,
                       .unsettled = history_unsettled(&simulation->rule, &progress->history, step),
                       .missing = estimated ? simulation->missing : NULL,
                       .edited = progress->origin > 0,
                       .runs = &simulation->runs};
    TRY(prefer_open_window(simulation, record, report));
    if (simulation->whole_sums) {
        const Model *model = &simulation->model;
        unfold_sums(model->folding.regions, &model->whole, &model->folded, record->sums,
                    simulation->whole_sums, simulation->disk);
        record->sums = simulation->whole_sums;
    }
    return STATUS_OK;
}
