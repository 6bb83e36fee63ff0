// One run in several parts, each on a thread or an MPI rank of its own.
//
// The leader holds part 0, and does all that is not stepping or painting. To it the parts are one
// back end over the whole lattice, whose calls become requests to the parts that own the cells. The
// others only answer, and exchange halos among themselves.
#pragma once

#include "parts/subdomain.h"

typedef struct Parts Parts;

// With no team in the cluster, it starts threads for `count` parts. Then, in this order, come
// seats, painting and loading.
Status parts_create(Cluster cluster, int count, PartPainter *painter, Parts **result,
                    Report *report);
void parts_free(Parts *parts);
int parts_count(const Parts *parts);

// One for each part. They last as long as the parts.
Status parts_seat(Parts *parts, SeatWish wish, const Seat **seats, Report *report);
// Hands each part's painter its input. Each bundle is then replaced by the reply, which is the
// pool's.
Status parts_paint(Parts *parts, Bundle *bundles, Pool *pool, Report *report);

typedef struct {
    Split split;
    bool on_gpu, may_take_plain;
    BackendOptions options; // but for the seats' devices and threads
} PartsPlan;

// The problem needs no coefficients and no coupling terms, and must outlive the parts. Destroying
// the back end frees them. The plan's kernels become the plain ones if some part had to take those.
Status parts_load(Parts *parts, const Problem *whole, PartsPlan *plan, Backend **backend,
                  Report *report);

// What a part of parts_load's back end sends in each exchange.
size_t parts_halo_bytes(const Backend *backend, int rank);

// For MPI's other ranks: answers the leader until it dismisses them.
void parts_serve(Cluster cluster, PartPainter *painter);
void parts_dismiss(Team *team);
