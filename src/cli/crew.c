#include "cli/crew.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

#include "cli/signals.h"
#include "core/host.h"

// A larger run keeps all cores busy by itself, and more cells than this gain nothing on a GPU.
static const double MOST_CELLS_ON_A_CORE = 1 << 22, MOST_CELLS_ON_A_GPU = 1 << 27;
// The rest is left for what the estimates miss, such as the traces of a run of unknown length.
static const double SHARE_OF_MEMORY = 0.5;
static const double UPDATES_PER_BATCH = 1e9;
enum { LEAST_BATCH = 24, WAIT_NANOSECONDS = 2000000, NANOSECONDS = 1000000000 };

typedef struct {
    Crew *crew;
    pthread_t thread;
    Lane lane;
    double progress; // guarded
} Worker;

struct Crew {
    Method method;
    Instance largest; // lends its geometry
    size_t runs_per_lane;
    size_t held; // given, and not yet collected
    Worker *workers;
    size_t started;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t given, delivered;
    size_t *inbox;
    Delivery *outbox;
    size_t inbox_count, outbox_count;
    bool closing;
};

static size_t capacity(const Crew *crew) {
    return crew->method.lanes * crew->runs_per_lane;
}

// Fills the lane, and waits for a run if it is empty. False at the end.
static bool refill(Worker *worker) {
    Crew *crew = worker->crew;
    Lane *lane = &worker->lane;
    pthread_mutex_lock(&crew->lock);
    worker->progress = lane_progress(lane);
    while (!crew->closing && lane->count < crew->runs_per_lane &&
           (crew->inbox_count > 0 || lane->count == 0)) {
        if (crew->inbox_count == 0) {
            pthread_cond_wait(&crew->given, &crew->lock);
            continue;
        }
        size_t runs[LANE_MOST_RUNS];
        const size_t room = crew->runs_per_lane - lane->count;
        const size_t count = room < crew->inbox_count ? room : crew->inbox_count;
        crew->inbox_count -= count;
        memcpy(runs, crew->inbox, count * sizeof *runs);
        memmove(crew->inbox, crew->inbox + count, crew->inbox_count * sizeof *runs);
        pthread_mutex_unlock(&crew->lock);
        lane_add(lane, runs, count);
        pthread_mutex_lock(&crew->lock);
    }
    const bool goes_on = !crew->closing;
    pthread_mutex_unlock(&crew->lock);
    return goes_on;
}

static void post(Worker *worker, Delivery delivery) {
    Crew *crew = worker->crew;
    if (crew->method.converges && signals_interrupted()) { // it may lack its finer grids
        free(delivery.parcel.bytes);
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->outbox[crew->outbox_count++] = delivery;
    worker->progress = lane_progress(&worker->lane);
    pthread_cond_signal(&crew->delivered);
    pthread_mutex_unlock(&crew->lock);
}

static void *work(void *context) {
    Worker *worker = context;
    omp_set_num_threads(worker->crew->method.options.backend.threads);
    while (refill(worker)) {
        lane_advance(&worker->lane);
        Delivery deliveries[LANE_MOST_RUNS];
        const size_t count = lane_deliver(&worker->lane, deliveries);
        for (size_t k = 0; k < count; k++) {
            post(worker, deliveries[k]);
        }
    }
    lane_empty(&worker->lane);
    return NULL;
}

// The processes on a machine take its GPUs in turn, and share its cores.
static SimulationOptions own_options(SimulationOptions options, Cluster cluster) {
    BackendOptions *backend = &options.backend;
    const int gpus =
        cluster.local_size > 1 && options.device != DEVICE_CPU ? cuda_device_count() : 0;
    if (gpus > 0) {
        backend->device = (backend->device + cluster.local_rank) % gpus;
    }
    if (backend->threads == 0) {
        const double cores = fmin((double)omp_get_num_procs() / cluster.core_sharers,
                                  host_quota().cores / cluster.local_size);
        backend->threads = (int)fmin(omp_get_max_threads(), ceil(cores));
    }
    return options;
}

static void divide_work(Crew *crew, Cluster cluster, size_t runs, Report *report) {
    const Simulation *largest = crew->largest.simulation;
    SimulationOptions *options = &crew->method.options;
    const double cells = grid_cell_count(simulation_grid(largest));
    const bool on_gpu = strcmp(simulation_status(largest).device, "gpu") == 0;
    // Each lane of a CPU may hold a grid three times as fine beside its run.
    const Axis axes = grid_axes(simulation_grid(largest));
    const double grids = crew->method.converges && !on_gpu ? 1 + pow(3, axes) : 1;
    const double fitting =
        SHARE_OF_MEMORY * simulation_copies_that_fit(largest) / cluster.local_size / grids;
    const double most = fmin(fitting, ceil((double)runs / cluster.size));
    options->device = on_gpu ? DEVICE_GPU : DEVICE_CPU;
    crew->method.lanes = crew->runs_per_lane = 1;
    if (on_gpu) {
        crew->runs_per_lane =
            (size_t)fmax(fmin(most, fmin(MOST_CELLS_ON_A_GPU / cells, LANE_MOST_RUNS)), 1);
    } else if (cells <= MOST_CELLS_ON_A_CORE) {
        crew->method.lanes = (size_t)fmax(fmin(most, options->backend.threads), 1);
        options->backend.threads /= (int)crew->method.lanes;
    }
    const double updates = on_gpu ? 100 * UPDATES_PER_BATCH : UPDATES_PER_BATCH;
    crew->method.batch = LEAST_BATCH * (int64_t)ceil(updates / cells / LEAST_BATCH);
    if (capacity(crew) > 1) {
        report_note(report, "taking %zu runs at once", capacity(crew));
    }
}

// The check of all values has given the warnings.
static Status try_largest(Crew *crew, Report *report) {
    Report messages = {0};
    const Status status = instance_build(&crew->largest, crew->method.scenario, simulation_check,
                                         &crew->method.options, &messages);
    for (size_t k = 0; k < messages.messages.count; k++) {
        if (messages.messages.items[k].severity != SEVERITY_WARNING) {
            report_repeat(report, messages.messages.items[k], "");
        }
    }
    report_free(&messages);
    return status;
}

static Status start_workers(Crew *crew, Report *report) {
    crew->workers = calloc(crew->method.lanes, sizeof *crew->workers);
    crew->inbox = calloc(capacity(crew), sizeof *crew->inbox);
    crew->outbox = calloc(capacity(crew), sizeof *crew->outbox);
    if (!crew->workers || !crew->inbox || !crew->outbox) {
        return report_out_of_memory(report);
    }
    for (; crew->started < crew->method.lanes; crew->started++) {
        Worker *worker = &crew->workers[crew->started];
        worker->crew = crew;
        worker->lane.method = &crew->method;
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) {
            return report_failure(report, "cannot start a thread; ask for fewer with --threads");
        }
    }
    return STATUS_OK;
}

Status crew_open(const Venue *venue, Briefing briefing, Crew **result) {
    const Options *options = venue->options;
    Report *report = &venue->console->report;
    Crew *crew = *result = malloc(sizeof *crew);
    if (!crew) {
        return report_out_of_memory(report);
    }
    *crew = (Crew){.method = {.scenario = venue->scenario,
                              .options = own_options(options->simulation, venue->cluster),
                              .converges = options->converge},
                   .largest.run = briefing.largest,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .given = PTHREAD_COND_INITIALIZER,
                   .delivered = PTHREAD_COND_INITIALIZER};
    crew->method.options.lender = venue->lender;
    crew->method.options.reserve.packs_results = true;
    signals_begin_setup(); // the journal holds all that has been done
    const Status tried = try_largest(crew, report);
    signals_end_setup();
    TRY(tried);
    divide_work(crew, venue->cluster, briefing.runs, report);
    if (!briefing.shares_geometry) {
        instance_free(&crew->largest);
    }
    crew->method.options.lender = crew->largest.simulation;
    return start_workers(crew, report);
}

void crew_close(Crew *crew) {
    if (!crew) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->closing = true;
    pthread_cond_broadcast(&crew->given);
    pthread_mutex_unlock(&crew->lock);
    if (signals_interrupted()) {
        return;
    }
    for (size_t k = 0; k < crew->started; k++) {
        pthread_join(crew->workers[k].thread, NULL);
    }
    for (size_t k = 0; k < crew->outbox_count; k++) {
        free(crew->outbox[k].parcel.bytes);
    }
    instance_free(&crew->largest);
    free(crew->workers);
    free(crew->inbox);
    free(crew->outbox);
    free(crew);
}

bool crew_has_room(const Crew *crew) {
    return crew->held < capacity(crew);
}

bool crew_is_idle(const Crew *crew) {
    return crew->held == 0;
}

void crew_give(Crew *crew, size_t run) {
    crew->held++;
    pthread_mutex_lock(&crew->lock);
    crew->inbox[crew->inbox_count++] = run;
    pthread_cond_signal(&crew->given);
    pthread_mutex_unlock(&crew->lock);
}

bool crew_collect(Crew *crew, bool waits, Delivery *delivery) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + WAIT_NANOSECONDS) / NANOSECONDS;
    until.tv_nsec = (until.tv_nsec + WAIT_NANOSECONDS) % NANOSECONDS;
    pthread_mutex_lock(&crew->lock);
    if (waits && crew->outbox_count == 0) {
        pthread_cond_clockwait(&crew->delivered, &crew->lock, CLOCK_MONOTONIC, &until);
    }
    const bool has_come = crew->outbox_count > 0;
    if (has_come) {
        *delivery = crew->outbox[--crew->outbox_count];
        crew->held--;
    }
    pthread_mutex_unlock(&crew->lock);
    return has_come;
}

double crew_progress(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    double done = (double)crew->outbox_count;
    for (size_t k = 0; k < crew->started; k++) {
        done += crew->workers[k].progress;
    }
    pthread_mutex_unlock(&crew->lock);
    return done;
}
