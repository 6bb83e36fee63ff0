#include "cli/describe.h"

#include <inttypes.h>

#include "core/format.h"
#include "grid/mirror.h"
#include "model/grid_advice.h"
#include "sim/record.h"
#include "sweep/message_filter.h"

void describe_devices(void) {
    DeviceInfo info = {0};
    cpu_backend.probe(0, &info);
    printf("cpu    %s\n", info.name);
    const int count = cuda_device_count();
    if (count == 0) {
        printf("gpu    none: %s\n", cuda_backend.probe(0, &info));
    }
    for (int number = 0; number < count; number++) {
        const char *obstacle = cuda_backend.probe(number, &info);
        if (obstacle) {
            printf("gpu:%d  cannot be used: %s\n", number, obstacle);
        } else {
            printf("gpu:%d  %s, %s free\n", number, info.name,
                   format_bytes((double)info.free_bytes).text);
        }
    }
}

static void print_cells(const Grid *grid) {
    for (Axis axis = 0; axis < grid_axes(grid); axis++) {
        printf("%s%" PRId64, axis == 0 ? "" : " x ", grid_stepped_cells(grid, axis));
    }
    printf(" %s", advice_cell_sizes(grid).text);
}

static void print_length(const Grid *grid, int64_t steps) {
    printf("%" PRId64 " steps (%s)", steps, format_quantity((double)steps * grid->dt, "s", 4).text);
}

static ShortText corrected_at(const DispersionCorrection *correction) {
    return format_spectral(correction->frequency,
                           correction->scenario.sources[0].waveform.in_wavelengths);
}

static void print_correction(const Model *model) {
    const DispersionCorrection *correction = &model->correction;
    if (correction->frequency == 0) {
        printf("dispersion not corrected%s\n",
               model->scenario->domain.corrects_dispersion
                   ? ": the band is too wide, or the grid resolves no dielectric"
                   : "");
        return;
    }
    printf("dispersion corrected at %s", corrected_at(correction).text);
    if (model->grid.dt < correction->plain_dt) {
        printf(", which takes %.2g%% off the time step",
               100 * (1 - model->grid.dt / correction->plain_dt));
    }
    printf("\n");
}

static void print_part(const Simulation *simulation, int rank) {
    const PartStatus part = simulation_part(simulation, rank);
    printf("part %-5d ", rank);
    for (Axis axis = AXIS_X; axis < grid_axes(simulation_grid(simulation)); axis++) {
        printf("%s%" PRId64, axis == AXIS_X ? "" : " x ", box_extent(&part.cells, axis));
    }
    printf(" cells: ");
    if (part.device_bytes > 0) {
        printf("%s on GPU %d, and ", format_bytes(part.device_bytes).text, part.gpu);
    }
    printf("%s of the host's memory\n", format_bytes(part.host_bytes).text);
}

void describe_plan(const Scenario *scenario, const Simulation *simulation) {
    static const char *const kinds[] = {
        [POLARIZATION_TM] = "TM", [POLARIZATION_TE] = "TE", [POLARIZATION_BOTH] = "3-D"};
    const Grid *grid = simulation_grid(simulation);
    const SimulationStatus status = simulation_status(simulation);
    printf("scenario   %s\ngrid       ", scenario->path);
    print_cells(grid);
    printf(" with the boundary layers, %s\n", kinds[grid->polarization]);
    if (grid_mirror_copies(grid) > 1) {
        printf("mirrors    %s: those cells are 1/%d of the scene\n", grid_mirror_text(grid).text,
               grid_mirror_copies(grid));
    }
    printf("time step  %s, set by %s\n", format_quantity(grid->dt, "s", 4).text,
           advice_time_step(simulation_model(simulation)).text);
    print_correction(simulation_model(simulation));
    printf("length     ");
    if (status.planned_steps > 0) {
        print_length(grid, status.planned_steps);
    } else {
        printf("%s", scenario_needs_run(scenario) ? "auto" : "no run");
    }
    if (status.port_runs > 1) {
        printf(", for each of %d ports", status.port_runs);
    }
    printf("\nmemory     %s on the %s (%s)\n", format_bytes((double)status.bytes).text,
           status.device, status.device_name);
    for (int rank = 0; status.parts > 1 && rank < status.parts; rank++) {
        print_part(simulation, rank);
    }
}

static const char *ending_of(StopReason reason) {
    switch (reason) {
    case STOP_DECAY:
        return ", until the fields had decayed";
    case STOP_STEADY:
        return ", until the fields were steady";
    case STOP_RING_DOWN:
        return ", until the resonances had rung long enough";
    case STOP_MAX_TIME:
        return ", until max_time";
    case STOP_INTERRUPTED:
        return ", interrupted and unfinished";
    default:
        return "";
    }
}

static void print_values(const Sweep *sweep) {
    printf("%s = %s to %s", sweep->parameter, sweep_value_text(sweep, 0).text,
           sweep_value_text(sweep, sweep->values.count - 1).text);
}

void describe_sweep_plan(const Sweep *sweep, size_t shown) {
    printf("sweep      %zu runs with ", sweep->values.count);
    print_values(sweep);
    printf("; the above is for %s\n", sweep_value_text(sweep, shown).text);
}

static void print_sweep(const Outcome *outcome) {
    const Sweep *sweep = &outcome->scenario->sweep;
    printf("%s: %zu of %zu runs with ", outcome->scenario->name, outcome->totals->finished,
           sweep->values.count);
    print_values(sweep);
    printf(", in %.2f s\n", outcome->totals->wall_seconds);
}

static void print_run(const Outcome *outcome) {
    const SimulationStatus *status = &outcome->status;
    const Results *results = outcome->results;
    printf("%s: ", outcome->scenario->name);
    print_cells(outcome->grid);
    printf(", ");
    if (status->port_runs > 1) {
        printf("%d runs, the first port's of ", status->port_runs);
    }
    if (status->stopped_by == STOP_NO_RUN) {
        printf("with no run");
    } else {
        print_length(outcome->grid, status->stop_step);
    }
    printf("%s\n", ending_of(status->stopped_by));
    for (size_t k = 0; k < results->count; k++) {
        printf("  %s: %s\n", results->items[k].stem, results->items[k].summary);
    }
}

void describe_outcome(const Outcome *outcome, const Folder *folder) {
    const SimulationStatus *status = &outcome->status;
    if (outcome->totals) {
        print_sweep(outcome);
    } else {
        print_run(outcome);
    }
    if (!outcome->totals && outcome->correction->frequency > 0) {
        printf("The grid's dispersion was corrected at %s.\n",
               corrected_at(outcome->correction).text);
    }
    if (status->stopped_by != STOP_NO_RUN) {
        printf("Stepping took %.2f s on the %s, at %.0f Mcell/s.\n", status->stepping_seconds,
               status->device, outcome_mcells_per_second(outcome));
    }
    if (outcome->frames > 0) {
        printf("Results and %" PRId64 " frame%s are in %s/\n", outcome->frames,
               outcome->frames == 1 ? "" : "s", folder->path.text);
    } else {
        printf("Results are in %s/\n", folder->path.text);
    }
    fflush(stdout);
}
