#include "sweep/worker_pool.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

#include "core/c_locale.h"
#include "core/host.h"
#include "grid/mirror.h"

// A larger run keeps all cores busy by itself, and more cells than this gain nothing on a GPU.
static const double MOST_CELLS_ON_A_CORE = 1 << 22, MOST_CELLS_ON_A_GPU = 1 << 27;
// The rest is left for what the estimates miss, such as the traces of a run of unknown length.
static const double SHARE_OF_MEMORY = 0.5;
static const double UPDATES_PER_BATCH = 1e9;
enum { WAIT_NANOSECONDS = 2000000, NANOSECONDS = 1000000000 };

typedef struct {
    WorkerPool *pool;
    pthread_t thread;
    RunGroup group;
    double progress; // under the lock
} Worker;

struct WorkerPool {
    RunSettings settings;
    Instance largest; // the others share its media, if they can
    size_t runs_per_group;
    size_t held; // runs that were added, and not yet collected
    Worker *workers;
    size_t started;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t has_waiting, has_ended;
    size_t *waiting;
    EndedRun *ended;
    size_t waiting_count, ended_count;
    bool closing;
};

static size_t capacity(const WorkerPool *pool) {
    return pool->settings.groups * pool->runs_per_group;
}

// Fills the group, and waits for a run if it is empty. False at the end.
static bool refill(Worker *worker) {
    WorkerPool *pool = worker->pool;
    RunGroup *group = &worker->group;
    pthread_mutex_lock(&pool->lock);
    worker->progress = group_progress(group);
    while (!pool->closing && group->count < pool->runs_per_group &&
           (pool->waiting_count > 0 || group->count == 0)) {
        if (pool->waiting_count == 0) {
            pthread_cond_wait(&pool->has_waiting, &pool->lock);
            continue;
        }
        size_t runs[GROUP_MOST_RUNS];
        const size_t room = pool->runs_per_group - group->count;
        const size_t count = room < pool->waiting_count ? room : pool->waiting_count;
        pool->waiting_count -= count;
        memcpy(runs, pool->waiting, count * sizeof *runs);
        memmove(pool->waiting, pool->waiting + count, pool->waiting_count * sizeof *runs);
        pthread_mutex_unlock(&pool->lock);
        group_add(group, runs, count);
        pthread_mutex_lock(&pool->lock);
    }
    const bool goes_on = !pool->closing;
    pthread_mutex_unlock(&pool->lock);
    return goes_on;
}

static void put_ended(Worker *worker, EndedRun ended) {
    WorkerPool *pool = worker->pool;
    if (pool->settings.setup->study != STUDY_NONE &&
        job_is_interrupted(&pool->settings.setup->hooks)) { // it may lack its other grids
        free(ended.image.bytes);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->ended[pool->ended_count++] = ended;
    worker->progress = group_progress(&worker->group);
    pthread_cond_signal(&pool->has_ended);
    pthread_mutex_unlock(&pool->lock);
}

static void *run_worker(void *context) {
    Worker *worker = context;
    omp_set_num_threads(worker->pool->settings.options.backend.threads);
    locale_t hosts = locale_enter();
    while (refill(worker)) {
        group_advance(&worker->group);
        EndedRun ended_runs[GROUP_MOST_RUNS];
        const size_t count = group_take_ended(&worker->group, ended_runs);
        for (size_t k = 0; k < count; k++) {
            put_ended(worker, ended_runs[k]);
        }
    }
    group_clear(&worker->group);
    locale_leave(hosts, STATUS_OK);
    return NULL;
}

static SimulationOptions own_options(SimulationOptions options, Ranks ranks) {
    BackendOptions *backend = &options.backend;
    backend->device = options.device == DEVICE_CPU ? 0 : ranks_gpu(ranks, backend->device);
    backend->threads = backend->threads > 0 ? backend->threads : (int)ceil(ranks_cores(ranks));
    return options;
}

static void divide_work(WorkerPool *pool, Ranks ranks, size_t runs, Report *report) {
    const Simulation *largest = pool->largest.simulation;
    SimulationOptions *options = &pool->settings.options;
    const double cells = grid_stepped_cell_count(simulation_grid(largest));
    const bool on_gpu = strcmp(simulation_status(largest).device, "gpu") == 0;
    // Each group on the CPU may hold a grid three times as fine, or a coarser one, beside its run.
    const Axis axes = grid_axes(simulation_grid(largest));
    const GridStudy study = on_gpu ? STUDY_NONE : pool->settings.setup->study;
    const double grids = study == STUDY_CONVERGE ? 1 + pow(3, axes) : study == STUDY_NONE ? 1 : 2;
    const double fitting =
        SHARE_OF_MEMORY * simulation_copies_that_fit(largest) / ranks.local_size / grids;
    const double most = fmin(fitting, ceil((double)runs / ranks.size));
    options->device = on_gpu ? DEVICE_GPU : DEVICE_CPU;
    pool->settings.groups = pool->runs_per_group = 1;
    if (on_gpu) {
        pool->runs_per_group =
            (size_t)fmax(fmin(most, fmin(MOST_CELLS_ON_A_GPU / cells, GROUP_MOST_RUNS)), 1);
    } else if (cells <= MOST_CELLS_ON_A_CORE) {
        pool->settings.groups = (size_t)fmax(fmin(most, options->backend.threads), 1);
        options->backend.threads /= (int)pool->settings.groups;
    }
    const double updates = on_gpu ? 100 * UPDATES_PER_BATCH : UPDATES_PER_BATCH;
    pool->settings.batch = BATCH_MULTIPLE * (int64_t)ceil(updates / cells / BATCH_MULTIPLE);
    if (capacity(pool) > 1) {
        report_note(report, "taking %zu runs at once", capacity(pool));
    }
}

// Its warnings are left out, since the check of all values has given them.
static Status try_largest(WorkerPool *pool, Report *report) {
    Report messages = {0};
    const Status status = instance_build(&pool->largest, pool->settings.scenario, simulation_check,
                                         &pool->settings.options, &messages);
    for (size_t k = 0; k < messages.messages.count; k++) {
        if (messages.messages.items[k].severity != SEVERITY_WARNING) {
            report_repeat(report, messages.messages.items[k], "");
        }
    }
    report_free(&messages);
    return status;
}

static Status start_workers(WorkerPool *pool, Report *report) {
    pool->workers = calloc(pool->settings.groups, sizeof *pool->workers);
    pool->waiting = calloc(capacity(pool), sizeof *pool->waiting);
    pool->ended = calloc(capacity(pool), sizeof *pool->ended);
    if (!pool->workers || !pool->waiting || !pool->ended) {
        return report_out_of_memory(report);
    }
    for (; pool->started < pool->settings.groups; pool->started++) {
        Worker *worker = &pool->workers[pool->started];
        worker->pool = pool;
        worker->group.settings = &pool->settings;
        if (pthread_create(&worker->thread, NULL, run_worker, worker) != 0) {
            return report_failure(report, "cannot start a thread; ask for fewer with --threads");
        }
    }
    return STATUS_OK;
}

Status workers_open(const SweepSetup *setup, SweepWork work, WorkerPool **result) {
    Report *report = setup->report;
    WorkerPool *pool = *result = malloc(sizeof *pool);
    if (!pool) {
        return report_out_of_memory(report);
    }
    *pool = (WorkerPool){.settings = {.scenario = setup->scenario,
                                      .options = own_options(setup->options, setup->cluster.ranks),
                                      .setup = setup},
                         .largest.run = work.largest,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .has_waiting = PTHREAD_COND_INITIALIZER,
                         .has_ended = PTHREAD_COND_INITIALIZER};
    pool->settings.options.reserve.encodes_results = true;
    setup->hooks.set_up(setup->hooks.context, true); // the journal holds all that has been done
    const Status tried = try_largest(pool, report);
    setup->hooks.set_up(setup->hooks.context, false);
    TRY(tried);
    divide_work(pool, setup->cluster.ranks, work.runs, report);
    if (!work.shares_geometry) {
        instance_free(&pool->largest);
    }
    pool->settings.options.shared_media = pool->largest.simulation;
    return start_workers(pool, report);
}

void workers_close(WorkerPool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->has_waiting);
    pthread_mutex_unlock(&pool->lock);
    const JobHooks *hooks = &pool->settings.setup->hooks;
    if (hooks->exits && job_is_interrupted(hooks)) {
        return;
    }
    for (size_t k = 0; k < pool->started; k++) {
        pthread_join(pool->workers[k].thread, NULL);
    }
    for (size_t k = 0; k < pool->ended_count; k++) {
        free(pool->ended[k].image.bytes);
    }
    instance_free(&pool->largest);
    free(pool->workers);
    free(pool->waiting);
    free(pool->ended);
    free(pool);
}

bool workers_have_room(const WorkerPool *pool) {
    return pool->held < capacity(pool);
}

bool workers_are_idle(const WorkerPool *pool) {
    return pool->held == 0;
}

void workers_add_run(WorkerPool *pool, size_t run) {
    pool->held++;
    pthread_mutex_lock(&pool->lock);
    pool->waiting[pool->waiting_count++] = run;
    pthread_cond_signal(&pool->has_waiting);
    pthread_mutex_unlock(&pool->lock);
}

bool workers_collect(WorkerPool *pool, bool waits, EndedRun *ended) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + WAIT_NANOSECONDS) / NANOSECONDS;
    until.tv_nsec = (until.tv_nsec + WAIT_NANOSECONDS) % NANOSECONDS;
    pthread_mutex_lock(&pool->lock);
    if (waits && pool->ended_count == 0) {
        pthread_cond_clockwait(&pool->has_ended, &pool->lock, CLOCK_MONOTONIC, &until);
    }
    const bool has_come = pool->ended_count > 0;
    if (has_come) {
        *ended = pool->ended[--pool->ended_count];
        pool->held--;
    }
    pthread_mutex_unlock(&pool->lock);
    return has_come;
}

double workers_progress(WorkerPool *pool) {
    pthread_mutex_lock(&pool->lock);
    double done = (double)pool->ended_count;
    for (size_t k = 0; k < pool->started; k++) {
        done += pool->workers[k].progress;
    }
    pthread_mutex_unlock(&pool->lock);
    return done;
}
