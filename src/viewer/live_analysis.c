#include "viewer/live_analysis.h"

#include <math.h>

#include "analysis/network.h"
#include "core/clock.h"
#include "sim/port_runs.h"

// Of the time: for all analyses of a run under way, and of one that stands still or is being
// edited.
static const double RUNNING_SHARE = 0.1, STILL_SHARE = 0.5;
static const double LEAST_INTERVAL = 0.1; // s

typedef struct {
    RunMoment moment;
    double now, share;
    double root_sum;    // Σ √cost over all the work that is repeated
    bool has_waves;     // the sources are well under way
    bool is_other_port; // the run is not the one that the other monitors see
} Occasion;

void live_analysis_restart(LiveAnalysis *analysis) {
    analysis->fetch.is_valid = false;
    for (size_t k = 0; k < analysis->monitors.count; k++) {
        analysis->monitors.items[k].last.is_valid = false;
    }
    analysis->needs_posting = true;
}

void live_analysis_free(LiveAnalysis *analysis) {
    for (size_t k = 0; k < analysis->monitors.count; k++) {
        shared_results_assign(&analysis->monitors.items[k].shared, NULL);
    }
    LIST_FREE(&analysis->monitors);
    scene_assign(&analysis->scene, NULL);
}

// The matrix's monitor follows those of the ports, and stands for them. A scene with no source is
// run without its monitors.
static bool adopt_scene(LiveAnalysis *analysis, Scene *scene) {
    const Scenario *scenario = scene->scenario;
    live_analysis_free(analysis);
    const size_t end = scenario->source_count > 0 ? scenario->monitor_count : 0;
    for (size_t m = scenario->port_count; m < end; m++) {
        if (!LIST_PUSH(&analysis->monitors, (LiveMonitor){.monitor = m})) {
            return false;
        }
    }
    scene_assign(&analysis->scene, scene);
    analysis->fetch = (Repetition){0};
    analysis->needs_posting = true;
    return true;
}

static Occasion occasion_of(const LiveAnalysis *analysis, const Simulation *simulation,
                            bool is_still) {
    const SimulationStatus status = simulation_status(simulation);
    const Model *model = simulation_model(simulation);
    const bool is_final =
        status.stopped_by != STOP_NOT_YET && status.stopped_by != STOP_INTERRUPTED;
    Occasion occasion = {.moment = {is_final ? status.stop_step : status.step, status.other_steps,
                                    status.progress, is_final},
                         .now = clock_seconds(),
                         .share = is_still ? STILL_SHARE : RUNNING_SHARE,
                         .root_sum = sqrt(analysis->fetch.seconds),
                         .has_waves = model->scenario->source_count > 0 &&
                                      (double)status.step * model->grid.dt >=
                                          model->excitations.items->end / 2,
                         .is_other_port = status.is_other_port};
    for (size_t k = 0; k < analysis->monitors.count; k++) {
        const LiveMonitor *monitor = &analysis->monitors.items[k];
        const bool repeats = model->scenario->monitors[monitor->monitor].kind != MONITOR_MODES;
        occasion.root_sum += repeats ? sqrt(monitor->last.seconds) : 0;
    }
    return occasion;
}

static bool is_current(const Repetition *last, const Occasion *occasion) {
    const RunMoment a = last->moment, b = occasion->moment;
    return last->is_valid && a.step == b.step && a.other_steps == b.other_steps &&
           a.progress == b.progress && a.is_final == b.is_final;
}

// Work of cost c waits √c Σ√c / share. All of it then takes that share of the time, and the sum of
// the waits is least. Final results wait for nothing.
static bool has_waited(const Repetition *last, const Occasion *occasion) {
    const double wait = sqrt(last->seconds) * occasion->root_sum / occasion->share;
    return occasion->moment.is_final || occasion->now >= last->time + fmax(wait, LEAST_INTERVAL);
}

static void note_repetition(Repetition *last, double start, const Occasion *occasion) {
    const double end = clock_seconds();
    *last = (Repetition){end - start, end, occasion->moment, true};
}

static bool is_matrix(const Scenario *scenario, const LiveMonitor *monitor) {
    return scenario->port_count > 0 && monitor->monitor == scenario->port_count;
}

// Guided modes need no run. Mode overlaps and far fields are costly, and noise before the waves
// have come.
static bool is_due(const Scenario *scenario, const LiveMonitor *monitor, const Occasion *occasion) {
    const MonitorKind kind = scenario->monitors[monitor->monitor].kind;
    if (kind == MONITOR_MODES) {
        return monitor->last.time == 0;
    }
    const bool matrix = is_matrix(scenario, monitor);
    const bool is_costly = matrix || kind == MONITOR_PORT || kind == MONITOR_FARFIELD;
    return (matrix || !occasion->is_other_port) &&
           (!is_costly || occasion->has_waves || occasion->moment.is_final) &&
           !is_current(&monitor->last, occasion) && has_waited(&monitor->last, occasion);
}

// Results that cannot be had yet are no failure of the run: their plots stay as they are.
static void analyse(Record record, LiveMonitor *monitor, const Occasion *occasion) {
    const double start = clock_seconds();
    SharedResults *shared = calloc(1, sizeof *shared), *own = NULL;
    shared_results_assign(&own, shared);
    Report ignored = {0};
    Pool pool = {0};
    PortRuns runs = *record.runs;
    const Status status = is_matrix(record.model->scenario, monitor)
                              ? port_runs_so_far(record.runs, &pool, &runs, &ignored)
                              : STATUS_OK;
    record.runs = &runs;
    if (shared && status == STATUS_OK &&
        results_of_monitor(&record, monitor->monitor, &shared->results, &ignored) == STATUS_OK) {
        shared->results.finished = occasion->moment.is_final;
        shared_results_assign(&monitor->shared, shared);
    }
    shared_results_assign(&own, NULL);
    pool_free(&pool);
    report_free(&ignored);
    note_repetition(&monitor->last, start, occasion);
}

static void analyse_due(LiveAnalysis *analysis, Simulation *simulation, const Occasion *occasion) {
    const Scenario *scenario = analysis->scene->scenario;
    LiveMonitor *first = analysis->monitors.items, *end = first + analysis->monitors.count;
    while (first < end && !is_due(scenario, first, occasion)) {
        first++;
    }
    if (first == end || !has_waited(&analysis->fetch, occasion)) {
        return;
    }
    Record record;
    Report ignored = {0};
    const Status status = simulation_record(simulation, &record, &ignored);
    report_free(&ignored);
    note_repetition(&analysis->fetch, occasion->now, occasion);
    for (LiveMonitor *monitor = first; monitor < end && status == STATUS_OK; monitor++) {
        if (is_due(scenario, monitor, occasion)) {
            analyse(record, monitor, occasion);
            analysis->needs_posting = true;
        }
    }
    note_repetition(&analysis->pass, occasion->now, occasion);
}

static PlotState state_of(const Result *result, const LiveMonitor *monitor) {
    if (result->kind != RESULT_MODES &&
        !(monitor->last.is_valid && monitor->shared->results.finished)) {
        return result->kind == RESULT_PROBE ? PLOT_RECORDING : PLOT_CONVERGING;
    }
    const Column *reliable = result_column(result, "reliable");
    for (size_t row = 0; reliable && row < result->row_count; row++) {
        if (reliable->values[row] == 0) {
            return PLOT_DOUBTFUL;
        }
    }
    return PLOT_FINAL;
}

static LivePlot plot_of(const Result *result, const LiveMonitor *monitor) {
    return (LivePlot){result->stem, state_of(result, monitor), result, .shared = monitor->shared};
}

// The matrix, and then the Smith chart of each excited port that has one. The results of the other
// ports would repeat the matrix's curves.
static bool list_ports(const Scenario *scenario, const LiveMonitor *monitor, LiveResults *live) {
    const Result *results = monitor->shared->results.items;
    const Result *matrix = &results[scenario->port_count];
    bool listed = live_results_add(live, plot_of(matrix, monitor));
    for (size_t run = 0; run < scenario->source_count && listed; run++) {
        const Result *port = &results[scenario->sources[run].port];
        const LivePlot waiting = {port->stem, PLOT_WAITING, .awaited_port = port->stem};
        if (result_column(port, "vswr")) {
            listed = live_results_add(
                live, network_has_run(matrix, scenario, run) ? plot_of(port, monitor) : waiting);
        }
    }
    return listed;
}

static bool list_monitor(const Scenario *scenario, const LiveMonitor *monitor,
                         const Occasion *occasion, LiveResults *live) {
    const Monitor *asked = &scenario->monitors[monitor->monitor];
    const bool awaits_run =
        occasion->is_other_port && !is_matrix(scenario, monitor) && asked->kind != MONITOR_MODES;
    if (!monitor->shared || awaits_run) {
        const char *port = awaits_run ? scenario->sources[0].section.name : NULL;
        return live_results_add(
            live, (LivePlot){asked->section.name, PLOT_WAITING, .awaited_port = port});
    }
    if (is_matrix(scenario, monitor)) {
        return list_ports(scenario, monitor, live);
    }
    const Results *results = &monitor->shared->results;
    bool listed = true;
    for (size_t r = 0; r < results->count && listed; r++) {
        if (results->items[r].monitor == asked) {
            listed = live_results_add(live, plot_of(&results->items[r], monitor));
        }
    }
    return listed;
}

// A drag brings a new scene with every movement, and each is analysed afresh.
static bool may_adopt_scene(const LiveAnalysis *analysis) {
    const Repetition *pass = &analysis->pass;
    return clock_seconds() >= pass->time + pass->seconds * (1 / STILL_SHARE - 1);
}

bool live_analysis_update(LiveAnalysis *analysis, Simulation *simulation, Scene *scene,
                          bool is_still, LiveResults *live) {
    if (scene != analysis->scene && !(may_adopt_scene(analysis) && adopt_scene(analysis, scene))) {
        return false;
    }
    const Occasion occasion = occasion_of(analysis, simulation, is_still);
    analyse_due(analysis, simulation, &occasion);
    if (!analysis->needs_posting && occasion.is_other_port == analysis->was_other_port) {
        return false;
    }
    analysis->needs_posting = false;
    analysis->was_other_port = occasion.is_other_port;
    scene_assign(&live->scene, scene);
    bool listed = true;
    for (size_t k = 0; k < analysis->monitors.count && listed; k++) {
        listed = list_monitor(scene->scenario, &analysis->monitors.items[k], &occasion, live);
    }
    return listed;
}
