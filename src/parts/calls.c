// How requests reach the parts, and their replies the leader.
#include "parts/internal.h"

void calls_add(Calls *calls, int rank, Request request, Bundle input) {
    request.input_size = input.size;
    calls->pool.failed |= !LIST_PUSH(&calls->list, (Call){rank, request, .input = input.bytes});
}

void calls_free(Calls *calls) {
    LIST_FREE(&calls->list);
    pool_free(&calls->pool);
}

static void collect(Team *team, Call *call, Pool *pool) {
    if (call) {
        call->reply.bytes = team_receive_array(team, call->rank, &call->reply.size, 1, pool);
    }
}

Status calls_make(Parts *parts, Calls *calls, Report *report) {
    Team *team = parts->own.team;
    Call **open = (Call **)pool_allocate(&calls->pool, (size_t)team->size, sizeof(Call *));
    if (calls->pool.failed) {
        return report_out_of_memory(report);
    }
    TRY(team->check(team, report));
    for (size_t k = 0; k < calls->list.count; k++) {
        Call *call = &calls->list.items[k];
        call->request.run = parts->own.run;
        if (call->rank != LEADER) {
            collect(team, open[call->rank], &calls->pool);
            team_send(team, call->rank, &call->request, sizeof call->request);
            team_send(team, call->rank, call->input, call->request.input_size);
            open[call->rank] = call;
        }
    }
    for (size_t k = 0; k < calls->list.count; k++) {
        Call *call = &calls->list.items[k];
        if (call->rank == LEADER) {
            call->reply = subdomain_answer(&parts->own, &call->request, call->input, &calls->pool);
        }
    }
    for (int rank = LEADER + 1; rank < team->size; rank++) {
        collect(team, open[rank], &calls->pool);
    }
    return team->check(team, report);
}

typedef struct Served {
    Subdomain part;
    struct Served *next;
} Served;

static void close_run(Served **link) {
    Served *closed = *link;
    *link = closed->next;
    subdomain_free(&closed->part);
    free(closed);
}

static void answer(Subdomain *part, const Request *request) {
    Pool pool = {0};
    void *input = pool_allocate(&pool, request->input_size, 1);
    if (team_has_memory(part->team, input) &&
        team_receive(part->team, LEADER, input, request->input_size)) {
        const Bundle reply = subdomain_answer(part, request, input, &pool);
        team_send_array(part->team, LEADER, reply.bytes, reply.size, 1);
    }
    pool_free(&pool);
}

// A study, or an edit in the window, has two runs at once.
void parts_serve(Cluster cluster, PartPainter *painter) {
    Served *runs = NULL;
    for (Request request; team_receive(cluster.team, LEADER, &request, sizeof request) &&
                          request.kind != REQUEST_DISMISS;) {
        Served **link = &runs;
        while (*link && (*link)->part.run != request.run) {
            link = &(*link)->next;
        }
        if (!*link && (*link = malloc(sizeof **link))) {
            **link =
                (Served){.part = {request.run, cluster.team, cluster.ranks, .painter = painter}};
        }
        if (!*link) {
            team_has_memory(cluster.team, false);
        } else if (request.kind == REQUEST_CLOSE) {
            close_run(link);
        } else {
            answer(&(*link)->part, &request);
        }
    }
    while (runs) {
        close_run(&runs);
    }
}

static void tell_all(Team *team, Request request) {
    for (int rank = LEADER + 1; rank < team->size; rank++) {
        team_send(team, rank, &request, sizeof request);
    }
}

void parts_dismiss(Team *team) {
    tell_all(team, (Request){.kind = REQUEST_DISMISS});
}

static Ranks ranks_of_thread(const Team *team) {
    return (Ranks){team->rank, team->size, team->rank, team->size, team->size, LEADER};
}

static void serve_on_thread(Team *team, void *parts) {
    parts_serve((Cluster){ranks_of_thread(team), team}, ((const Parts *)parts)->own.painter);
}

Status parts_create(Cluster cluster, int count, PartPainter *painter, Parts **result,
                    Report *report) {
    Parts *parts = calloc(1, sizeof *parts);
    if (!parts) {
        return report_out_of_memory(report);
    }
    parts->own = (Subdomain){(uintptr_t)parts, cluster.team, cluster.ranks, .painter = painter};
    if (!cluster.team) {
        parts->threads = thread_team_start(count, serve_on_thread, parts);
        if (!parts->threads) {
            free(parts);
            return report_failure(
                report, "cannot start %d threads, one for each part; ask for fewer parts", count);
        }
        parts->own.team = thread_team_leader(parts->threads);
        parts->own.ranks = ranks_of_thread(parts->own.team);
    }
    *result = parts;
    return STATUS_OK;
}

void parts_free(Parts *parts) {
    if (!parts) {
        return;
    }
    tell_all(parts->own.team, (Request){REQUEST_CLOSE, .run = parts->own.run});
    subdomain_free(&parts->own);
    LIST_FREE(&parts->voxels);
    for (int rank = 0; parts->maps && rank < parts->split.count; rank++) {
        LIST_FREE(&parts->maps[rank].probes);
        LIST_FREE(&parts->maps[rank].regions);
        LIST_FREE(&parts->maps[rank].coupled);
    }
    if (parts->threads) {
        parts_dismiss(parts->own.team);
        thread_team_free(parts->threads);
    }
    pool_free(&parts->pool);
    free(parts);
}

int parts_count(const Parts *parts) {
    return parts->own.team->size;
}
